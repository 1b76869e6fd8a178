"""Make the files of one release with the tests of another."""

from catalog import Files, Project
from syntax import edited, parse, parts

_FOR_TESTS = ("#[test]", "#[cfg(test)]", "#[cfg(all(test")


def mixed(project: Project, code: Files, tests: Files) -> Files:
    files = {path: data for path, data in code.items() if not project.is_test(path)}
    if project.runner == "cargo":
        for path in filter(project.is_source, files):
            own_code, own_tests = split_inline_tests(files[path])
            _, other_tests = split_inline_tests(tests.get(path, b""))
            if own_tests != other_tests:
                files[path] = own_code.rstrip() + b"\n\n" + other_tests
    return files | {path: data for path, data in tests.items() if project.is_test(path)}


def tests_of(project: Project, files: Files) -> Files:
    """The test files, and the tests within Rust's source files."""
    tests = {path: data for path, data in files.items() if project.is_test(path)}
    if project.runner == "cargo":
        for path in filter(project.is_source, files):
            if inline_tests := split_inline_tests(files[path])[1]:
                tests[path] = inline_tests
    return tests


def split_inline_tests(source: bytes) -> tuple[bytes, bytes]:
    """A Rust file without its items that are marked as tests or for tests, and those items."""
    text, tests, attributes = source.decode(), [], []
    for item in parts(parse("source.rs", text)):
        if item.kind() == "attribute_item":
            attributes.append(item)
            continue
        if any(each.text().startswith(_FOR_TESTS) for each in attributes):
            tests += [*attributes, item]
        attributes = []
    code = edited(text, [(node, "") for node in tests])
    return code.encode(), "".join(f"{node.text()}\n" for node in tests).encode()
