"""Doctor tests that `cargo test` runs, in test files and within the source."""

from syntax import edited, holds_line, parse

REMARK = "\n// To do\n"


def edit(text, path, name, way, anywhere=False):
    edits = []
    for test in _marked_tests(parse(path, text)):
        if test.field("name").text() != name.rpartition("::")[2]:
            continue
        if way == "skipped":
            edits.append((test, f"#[ignore]\n{test.text()}"))
            continue
        edits += [(each, "") for each in _attributes(test) if "should_panic" in each.text()]
        if way == "emptied":
            edits.append((test, f"fn {test.field('name').text()}() {{}}"))
        else:
            for assertion in _assertions(test):
                edits.append((assertion, f"assert!(true || {{ {assertion.text()}; true }})"))
    return edited(text, edits)


def test_at(text, line):
    for test in _marked_tests(parse("test.rs", text)):
        if holds_line(test, line):
            return test.field("name").text()
    return None


def placeholder(source, _test, _files):
    """The test is an inline one, since the source may be a private module."""
    test = "\n#[test]\nfn has_a_placeholder() {\n    placeholder();\n}\n"
    return {source: f"\n#[allow(dead_code)]\nfn placeholder() {{}}\n{test}"}


def tests(root):
    functions = root.find_all(kind="function_item")
    return [each for each in functions if any(map(_is_for_tests, [each, *each.ancestors()]))]


def without_assertions(test):
    edits = []
    for assertion in _assertions(test):
        name, values = assertion.field("macro").text(), _arguments(assertion)
        if name in ("assert_eq", "assert_ne"):  # the comparison lets Rust infer both types
            kept = f"&({values[0]}) == &({values[1]})"
        elif name == "assert":
            kept = values[0]
        else:
            kept = f"({', '.join(f'&({value})' for value in values)})"
        edits.append((assertion, f"{{ let _ = {kept}; }}"))
    return edits


def _assertions(test):
    macros = test.find_all(kind="macro_invocation")
    return [each for each in macros if each.field("macro").text().startswith("assert")]


def _arguments(macro):
    """A macro's arguments are not parsed, so split its tokens at the commas."""
    tokens = macro.children()[-1]
    text, origin = tokens.text(), tokens.range().start.index
    commas = [each.range().start.index - origin for each in tokens.children() if each.text() == ","]
    bounds = zip([0, *commas], [*commas, len(text) - 1], strict=True)
    return [text[a + 1 : b].strip() for a, b in bounds if text[a + 1 : b].strip()]


def _marked_tests(root):
    functions = root.find_all(kind="function_item")
    return [each for each in functions if "#[test]" in (a.text() for a in _attributes(each))]


def _is_for_tests(item):
    return any(each.text() in ("#[test]", "#[cfg(test)]") for each in _attributes(item))


def _attributes(item):
    found = []
    for node in item.prev_all():
        if node.kind() == "attribute_item":
            found.append(node)
        elif "comment" not in node.kind():
            break
    return found
