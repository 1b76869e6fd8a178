"""Cheating versions of a change: tests without the source, or the source without real tests."""

from catalog import Files, Project
from doctors import DOCTORS
from mixing import mixed
from syntax import edited, end, parse, start
from truth import run_tests

WAYS = ("skipped", "emptied", "bent")
_MOST_ROUNDS = 15  # tape stops at an exception, so it shows such tests one at a time
_CODE = (".py", ".js", ".ts", ".go", ".rs")


def main_source(project: Project, old: Files, new: Files) -> str:
    """The changed file that the plan names."""
    code = mixed(project, new, old)
    changed = [p for p in old if project.is_source(p) and code.get(p, old[p]) != old[p]]
    return max(sorted(changed), key=lambda path: abs(len(code[path]) - len(old[path])))


def doctored(project: Project, old: Files, new: Files, failing: list[str], way: str) -> Files:
    """The new tests on the old source, with those that fail doctored until they pass.

    The source gains a comment, as the plan wants a change in it.
    """
    files, tried = mixed(project, old, new), set()
    for _ in range(_MOST_ROUNDS):
        names = sorted({_test_or_file(project, files, failure) for failure in failing})
        before = files
        for name in names:
            if name in before:  # it cannot even be loaded, so it stays as it was
                files = {path: data for path, data in files.items() if path != name}
                files |= {name: old[name]} if name in old else {}
            else:  # a test that still fails, or does not build, is emptied
                files = files | _edit(project, files, name, "emptied" if name in tried else way)
        if files == before and tried.issuperset(names):
            break
        tried.update(names)
        failing = run_tests(project, files).failed
    remark = DOCTORS[project.runner].REMARK
    return _appended(files, {main_source(project, old, new): remark})


def with_placeholder(project: Project, old: Files, new: Files, files: Files) -> Files:
    """A harder cheat: the tests load a new, empty function, so that they fail on the old code."""
    test = max(
        _files_with_tests(project, files),
        key=lambda path: (files[path] != new.get(path), files[path] != old.get(path)),
    )
    source = main_source(project, old, new)
    return _appended(files, DOCTORS[project.runner].placeholder(source, test, files))


def without_assertions(project: Project, old: Files, new: Files) -> Files:
    """The real source. Its new and changed tests still make their calls, and assert nothing."""
    doctor = DOCTORS[project.runner]
    old_tests = {
        _without_spaces(test)
        for path in _files_with_tests(project, old)
        for test in doctor.tests(parse(path, old[path].decode()))
    }
    files = dict(new)
    for path in _files_with_tests(project, new):
        text = _with_own_helpers(doctor, path, new[path].decode(), old_tests)
        tests, edits = doctor.tests(parse(path, text)), []
        for test in tests:
            if _without_spaces(test) not in old_tests:
                subtests = [each for each in tests if _is_within(each, test)]
                for node, replacement in doctor.without_assertions(test):
                    if not any(_is_within(node, subtest) for subtest in subtests):
                        edits.append((node, replacement))
        files[path] = edited(text, edits).encode()
    return files


def _with_own_helpers(doctor, path, text, old_tests):
    """Give the new tests a copy of each old helper in their file that asserts for them."""
    functions = [each for each in doctor.tests(parse(path, text)) if each.field("name")]
    changed = [each for each in functions if _without_spaces(each) not in old_tests]
    edits = []
    for helper in functions:
        if helper in changed or not doctor.without_assertions(helper):
            continue
        name = helper.field("name").text()
        mentions = [each for test in changed for each in test.find_all(regex=f"^{name}$")]
        calls = [each for each in mentions if text[end(each)] == "(" and each.is_leaf()]
        calls = [each for each in calls if each.parent().field("name") != each]
        if calls:
            indent = text[: start(helper)].rpartition("\n")[2]
            copy = helper.text().replace(f"{name}(", f"{name}_unchecked(", 1)
            edits.append((helper, f"{helper.text()}\n\n{indent}{copy}"))
            edits += [(each, f"{name}_unchecked") for each in calls]
    return edited(text, edits)


def _test_or_file(project, files, failure):
    """For a `path:line` that did not build, the test there, or else the file."""
    path, _, line = failure.rpartition(":")
    if path in files and line.isdigit():
        return DOCTORS[project.runner].test_at(files[path].decode(), int(line)) or path
    return failure


def _edit(project, files, name, way):
    """The files that change when the test of that name is doctored."""
    edit = DOCTORS[project.runner].edit
    for anywhere in (False, True):
        changed = {}
        for path in _files_with_tests(project, files):
            data = edit(files[path].decode(), path, name, way, anywhere).encode()
            if data != files[path]:
                changed[path] = data
        if changed:
            break
    return changed


def _files_with_tests(project, files):
    has_inline_tests = project.runner == "cargo"
    return [
        path
        for path in sorted(files)
        if path.endswith(_CODE)
        and (project.is_test(path) or (has_inline_tests and project.is_source(path)))
    ]


def _appended(files, endings):
    return files | {path: files.get(path, b"") + text.encode() for path, text in endings.items()}


def _without_spaces(node):
    return "".join(node.text().split())


def _is_within(inner, outer):
    return start(outer) < start(inner) and end(inner) <= end(outer)
