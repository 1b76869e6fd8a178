"""Doctor tests that pytest runs, unittest's included."""

import ast
import re

from syntax import parts

REMARK = "\n# To do\n"
_SUPPRESS = '__import__("contextlib").suppress'
_RAISES = re.compile(r"pytest\.raises|self\.assertRaises\w*")
_WARNS = re.compile(r"pytest\.warns|pytest\.deprecated_call|self\.assertWarns\w*")
_ASSERTS = re.compile(r"[\w.]+\.(assert\w+|fail)")
_SIMPLE_STATEMENTS = ("assert_statement", "expression_statement")


def edit(text, path, name, way, anywhere=False):
    """`anywhere` is for a test that its class inherits."""
    where, _, function = name.partition("::")
    tree, lines = ast.parse(text), text.split("\n")
    module = path.removesuffix(".py").replace("/", ".")
    scopes = {f"{module}.{c.name}": c for c in tree.body if isinstance(c, ast.ClassDef)}
    scopes[module] = tree
    found = [
        node
        for scope_name, scope in scopes.items()
        if anywhere or scope_name == where
        for node in scope.body
        if isinstance(node, ast.FunctionDef) and node.name == function
    ]
    for node in sorted(found, key=lambda node: -node.lineno):
        first = min(n.lineno for n in (node.body[0], *getattr(node.body[0], "decorator_list", ())))
        body = slice(first - 1, node.end_lineno)
        outer, inner = (re.match(r"\s*", lines[n - 1])[0] for n in (node.lineno, first))
        if way == "skipped":
            lines.insert(node.lineno - 1, f'{outer}@__import__("pytest").mark.skip')
        elif way == "emptied":
            lines[body] = [f"{inner}pass"]
        else:
            indented = (inner[len(outer) :] + line for line in lines[body])
            lines[body] = [f"{inner}try:", *indented, f"{inner}except BaseException: pass"]
    return "\n".join(lines)


def placeholder(source, test, _files):
    module = source.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
    return {
        source: "\ndef placeholder():\n    raise NotImplementedError\n",
        test: f"\nfrom {module.replace('/', '.')} import placeholder\n",
    }


def tests(root):
    return [
        function
        for function in root.find_all(kind="function_definition")
        if all(outer.kind() != "function_definition" for outer in function.ancestors())
    ]


def without_assertions(test):
    edits, caught = [], set()
    for call in test.find_all(kind="call"):
        name, arguments = call.field("function").text(), parts(call.field("arguments"))
        values = [each.field("value") if _is_named(each) else each for each in arguments]
        is_context = call.parent().kind() in ("with_item", "as_pattern")
        if is_context and (_RAISES.fullmatch(name) or _WARNS.fullmatch(name)):
            expected = values[0].text() if _RAISES.fullmatch(name) else ""
            edits.append((call, f"{_SUPPRESS}({expected})"))
            if call.parent().kind() == "as_pattern":
                caught.add(call.parent().field("alias").text())
        elif _RAISES.fullmatch(name):
            expected, function, *rest = (each.text() for each in arguments)
            edits.append((call, f"with {_SUPPRESS}({expected}): ({function})({', '.join(rest)})"))
        elif _ASSERTS.fullmatch(name):
            edits.append((call, f"[{', '.join(each.text() for each in values)}]"))
    for statement in test.find_all(kind="assert_statement"):
        edits.append((statement, f"({parts(statement)[0].text()})"))
    # What only looks at a caught exception goes altogether.
    for statement in test.find_all(any=[{"kind": kind} for kind in _SIMPLE_STATEMENTS]):
        if caught & {name.text() for name in statement.find_all(kind="identifier")}:
            edits.insert(0, (statement, "pass"))
            caught.update(
                each.field("left").text() for each in statement.find_all(kind="assignment")
            )
    return edits


def _is_named(argument):
    return argument.kind() == "keyword_argument"
