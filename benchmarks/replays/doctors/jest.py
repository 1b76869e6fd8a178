"""Doctor tests that jest or vitest runs, in JavaScript or TypeScript."""

import os

from syntax import edited, parse

from doctors.javascript import arguments_of, callee, calls, only_evaluated, tried

REMARK = "\n// To do\n"
_MATCHER = r"(?s)expect\(.*\)\s*(\.\s*(not|resolves|rejects)\s*)*\.\s*to\w+"


def edit(text, path, name, way, anywhere=False):
    """`anywhere` is for a test whose groups have computed titles."""
    where, *titles = name.split("::")
    if where != path:
        return text
    edits = []
    for test in calls(parse(path, text), "it|test"):
        found = _titles(test)
        if found == titles or (anywhere and found[-1] == titles[-1]):
            edits += _edits(test, way)
    return edited(text, edits)


def _titles(test):
    """Those of its groups, outermost first, and then its own."""
    outer = [node for node in test.ancestors() if node.kind() == "call_expression"]
    groups = [call for call in reversed(outer) if callee(call).startswith("describe")]
    return [arguments_of(call)[0].text()[1:-1].replace("\\", "") for call in [*groups, test]]


def _edits(test, way):
    if way == "skipped":
        return [(test.field("function"), f"{callee(test)}.skip")]
    if way == "emptied":
        return [(arguments_of(test)[1], "() => {}")]
    edits = [(call, "expect(true).toBe(true)") for call in calls(test, _MATCHER)]
    return edits + [(call, "assert.ok(true)") for call in _asserts(test)]


def placeholder(source, test, _files):
    module = os.path.relpath(source, os.path.dirname(test)).rpartition(".")[0]
    return {
        source: "\nexport function placeholder() {}\n",
        test: f"\nimport {{ placeholder }} from './{module}';\nplaceholder();\n",
    }


def tests(root):
    helpers = [node for node in root.children() if node.kind() == "function_declaration"]
    return [*calls(root, r"(?s)(it|test)(\.each\(.*\))?"), *helpers]


def without_assertions(test):
    edits = []
    for call in calls(test, _MATCHER):
        subject = arguments_of(calls(call, "expect")[0])[0]
        if ".rejects" in callee(call) or ".resolves" in callee(call):
            edits.append((call, f"Promise.allSettled([{subject.text()}])"))
        elif callee(call).endswith(("toThrow", "toThrowError")):
            edits.append((call, tried(subject)))
        else:
            edits.append((call, only_evaluated([subject, *arguments_of(call)])))
    for call in _asserts(test):
        if callee(call).endswith(("throws", "doesNotThrow")):
            edits.append((call, tried(arguments_of(call)[0])))
        else:
            edits.append((call, only_evaluated(arguments_of(call))))
    return edits


def _asserts(test):
    """Calls of Node's own assertions."""
    return calls(test, r"assert(\.\w+)?")
