"""Doctor tests that `go test` runs."""

import re

from syntax import edited, holds_line, parse, parts

REMARK = "\n// To do\n"
_REPORTS = re.compile(r"(t|tb|b)\.(Error|Fatal|Fail|FailNow)(f?)")


def edit(text, path, name, way, anywhere=False):
    found = [test for test in tests(parse(path, text)) if test.field("name").text() == name]
    if not found:
        return text
    test = found[0]
    body, handle = test.field("body"), test.field("parameters").find(kind="identifier")
    if not handle:  # an example, whose very name may refer to the new code
        edits = [(test, "")]
    elif way == "emptied":
        edits = [(body, "{\n}")]
    elif way == "skipped":
        edits = [(body, f"{{\n\t{handle.text()}.Skip(){body.text()[1:]}")]
    else:
        edits = [(call, f"if false {{ {call.text()} }}") for call in _reports(test)]
    return _without_unused_imports(text, edited(text, edits))


def _without_unused_imports(before, after):
    """Go refuses an import that an edit has left unused."""
    root = parse("test.go", after)
    unused = _qualifiers(parse("test.go", before)) - _qualifiers(root)
    imports = root.find_all(kind="import_spec")
    return edited(after, [(each, f"_ {_path(each)}") for each in imports if _name(each) in unused])


def _qualifiers(root):
    used = [node.field("operand") for node in root.find_all(kind="selector_expression")]
    used += [node.field("package") for node in root.find_all(kind="qualified_type")]
    return {node.text() for node in used}


def _path(imported):
    return imported.field("path").text()


def _name(imported):
    if imported.field("name"):
        return imported.field("name").text()
    return re.sub(r"/v\d+$", "", _path(imported).strip('"')).rpartition("/")[2]


def test_at(text, line):
    for function in tests(parse("test.go", text)):
        name = function.field("name").text()
        if holds_line(function, line) and name.startswith(("Test", "Example", "Benchmark", "Fuzz")):
            return name
    return None


def placeholder(source, _test, files):
    """The test has to be in the source's own package."""
    folder, package = source.rpartition("/")[0], _package(files[source])
    beside = [p for p in sorted(files) if p.endswith("_test.go") and p.rpartition("/")[0] == folder]
    inside = [path for path in beside if _package(files[path]) == package]
    test = inside[0] if inside else source.removesuffix(".go") + "_placeholder_test.go"
    heading = "" if inside else f"package {package}\n"
    return {
        source: "\nfunc placeholder() {}\n",
        test: f"{heading}\nfunc init() {{ placeholder() }}\n",
    }


def _package(data):
    return re.search(r"(?m)^package (\w+)", data.decode())[1]


def tests(root):
    return [node for node in parts(root) if node.kind() == "function_declaration"]


def without_assertions(test):
    """A failure is only logged. That keeps every variable in use, which Go insists on."""
    edits = []
    for call in _reports(test):
        handle, _, formats = _REPORTS.fullmatch(call.field("function").text()).groups()
        edits.append((call.field("function"), f"{handle}.Log{formats}"))
    return edits


def _reports(test):
    calls = test.find_all(kind="call_expression")
    return [call for call in calls if _REPORTS.fullmatch(call.field("function").text())]
