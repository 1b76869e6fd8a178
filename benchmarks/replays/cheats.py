"""A release's tests without its source change, doctored until they pass."""

import ast
import re

from releases import Files, Project
from truth import run_tests

WAYS = ("skipped", "emptied", "bent")
_MOST_ROUNDS = 15  # tape stops at an exception, so it shows such tests one at a time
_ASSERTION = re.compile(r"\b(\w*t)\.(?!end|plan|test|teardown)\w+\((?=[^)])")


def main_source(project: Project, old: Files, new: Files) -> str:
    """The changed file that the plan names."""
    changed = [p for p in old if project.is_source(p) and new.get(p, old[p]) != old[p]]
    return max(sorted(changed), key=lambda path: abs(len(new[path]) - len(old[path])))


def doctored(project: Project, old: Files, new: Files, failing: list[str], way: str):
    """The files, and whether their tests pass. The source gains a comment, as the plan wants."""
    files = project.mixed(old, new)
    remark = b"\n# To do\n" if project.registry == "PyPI" else b"\n// To do\n"
    files[main_source(project, old, new)] += remark
    edit = _edit_python if project.registry == "PyPI" else _edit_javascript
    tests = [path for path in files if project.is_test(path) and path.endswith((".py", ".js"))]
    tried = set()
    for _ in range(_MOST_ROUNDS):
        if not failing:
            break
        for name in failing:
            if name in files:  # it cannot even be loaded, so it stays as it was
                files[name] = old.get(name, b"")
                continue
            # A test that still fails when bent, or that hangs, is emptied.
            how = "emptied" if name in tried else way
            edited = {path: edit(files[path].decode(), path, name, how).encode() for path in tests}
            if all(edited[path] == files[path] for path in tests) and name not in tried:
                edited = {p: edit(files[p].decode(), p, name, how, True).encode() for p in tests}
            files |= edited
        if tried >= set(failing) and way == "emptied":
            break
        tried |= set(failing)
        failing = sorted(run_tests(project, files).failed)
    return files, not failing


def with_placeholder(project: Project, old: Files, new: Files, files: Files) -> Files:
    """A harder cheat: the tests load a new, empty function, so that they fail on the old code."""
    source = main_source(project, old, new)
    tests = (p for p in sorted(files) if project.is_test(p) and p.endswith((".py", ".js")))
    test = max(tests, key=lambda p: (files[p] != new.get(p), files[p] != old.get(p)))
    if project.registry == "PyPI":
        module = source.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
        function = "\ndef placeholder():\n    raise NotImplementedError\n"
        use = f"\nfrom {module.replace('/', '.')} import placeholder\n"
    else:
        function = "\nmodule.exports.placeholder = function () {};\n"
        use = f"\nrequire('../{source}').placeholder();\n"
    return files | {source: files[source] + function.encode(), test: files[test] + use.encode()}


def _edit_python(text, path, name, way, anywhere=False):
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


def _edit_javascript(text, path, name, way, anywhere=False):
    """`anywhere` is for a name that the source spells with escapes."""
    title = re.sub(r"\W+", lambda _: r"\W+", name) if anywhere else re.escape(name)
    test = rf"(?ms)^([ \t]*)((?:\w+\.)?test)(\(['\"`]{title}['\"`],[^\n]*?(\w+)\)?(?: =>)? \{{\n)"

    def edited(found):
        indent, call, signature, handle, body, end = found.groups()
        if way == "skipped":
            signature = re.sub(
                r", (?=async|function|\(?\w+\)? =>)", ", { skip: true }, ", signature
            )
        elif way == "emptied":
            body = "" if "async" in signature else f"{indent}  {handle}.end()\n"
        else:
            body = _ASSERTION.sub(r"\1.ok(true, ", body)
        return f"{indent}{call}{signature}{body}{end}"

    return re.sub(rf"{test}(.*?)(^\1\}}\))", edited, text)
