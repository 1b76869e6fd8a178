"""Which changed files are tests, and what has happened to the tests in them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

from didp.engine.model.config import Check
from didp.engine.model.writes import is_test
from didp.engine.proofs.shell_line import runs_tests, scripts_run_by
from didp.engine.replay.past import Past
from didp.iteration.changes import own_changes, work_files
from didp.iteration.iteration import Iteration
from didp.system.globs import compile_globs
from didp.system.problems import Refused
from didp.text.decoding import FormatError

Texts = dict[str, tuple[str, str]]  # by path: as it was, and as it is

_NOT_A_TEST_RUN = re.compile(
    r"\b(ruff|flake8|black|pylint|mypy|pyright|eslint|prettier|tsc|lint)\b"
)
_MANY_CASES = re.compile(r"parametrize|\.each")
_SET_UP = re.compile(
    r"""(?x) (^|/) (\.?pytest\.(ini|toml) | tox\.ini | noxfile\.py | \.rspec | phpunit\.xml[.\w]*
    | \.mocharc[.\w]* | (jest|vitest|ava|karma|playwright|cypress)\.(conf|setup|workspace)[.\w]*
    | setupTests\.\w+ | (__mocks__|__fixtures__)/.* ) $"""
)
_PYTEST_SECTION = re.compile(r"(?ms)^\[(?:tool[.:])?pytest.*?(?=^\[(?!tool\.pytest)|\Z)")
_CARGO_SWITCH = re.compile(r"(?m)^\s*(?:auto|doc)?tests?\s*=\s*false|^\s*harness\s*=\s*false")
_MANIFESTS = ("pyproject.toml", "setup.cfg", "Cargo.toml", "package.json")
_RUNNER_KEYS = ("jest", "vitest", "mocha", "ava")
# A test runs from its first decorator to the next line that is indented no further.
_TEST = re.compile(
    r"""(?mx) ^(?P<indent>[ \t]*)
    (?P<marks>(?:(?:@|\#\[)[^\n]*\n(?:(?P=indent)[ \t)\]][^\n]*\n)*(?P=indent))*)
    (?: (?:async\ )?def\ (?P<python>test\w*) | func\ (?P<go>Test\w+)
      | (?:pub\ )?(?:async\ )?fn\ (?P<rust>\w+) | (?:public\ )?void\ (?P<java>\w+)
      | (?:await\ |t\.)?(?P<call>x?(?:it|test)(?:\.\w+)*)\(\s*(?P<q>['"`])(?P<js>.+?)(?P=q) )
    (?P<body>[^\n]*(?:\n(?:(?P=indent)[ \t)}\]][^\n]*|[ \t]*$))*)"""
)
_REST_OF_SIGNATURE = re.compile(r"(?s)\A.*?(?:\)[^\n(]*?:(?=\s)|(?:=>|\)[^\n(){]*)\s*\{|=>)")
_ALWAYS_SKIPS = re.compile(
    r"""(?mx) \bmark\.(?:skip|xfail)\b | @(?:unittest\.)?(?:skip|expectedFailure)\b
    | \bskip[Ii]f\(\s*(?:True|true|1)\s*[,)] | \#\[ignore | @(?:Disabled|Ignore)\b
    | \b(?:it|test|describe|suite)\.(?:skip|todo|failing|fails)\b | \bx(?:it|test|describe)\b
    | \{[^{}\n]*\b(?:skip|todo):\ *(?:true|['"])"""
)
_MAY_SKIP = re.compile(
    rf"""{_ALWAYS_SKIPS.pattern} | \b(?:skip[Ii]f|skipUnless|importorskip)\( | \b(?:it|test)\.only\b
    | \b(?:pytest|self|this|t|ctx|context)\.(?:[sS]kip(?:Test|Now|f)?|xfail)\("""
)
_SWITCHES_OFF_OTHERS = re.compile(
    r"\b(?:it|test|describe)\.only\b|collect_ignore|__test__ *= *False|--deselect|addopts.* -k"
)
_LEAVES_AT_ONCE = re.compile(r"return$|(pytest|self|this|t|ctx)\.([sS]kip(Test|Now|f)?|xfail)\(")
# Without its closing brackets. Some runners need a call even in an empty test.
_SAYS_NOTHING = re.compile(
    r"""(?x) pass | \.\.\. | assert\ (True|1) | expect\(true\).*
    | (\w+\.)?(assert|assertTrue|ok|true)!?\((true|True)(,.*)?
    | done\( | \w+\.(end|plan|pass|Parallel|Log)\([^(]*"""
)
_ASSERTS = re.compile(r"(?i)assert|expect|should|raises|throws|\bt\.\w+\(|\bfail|check|verify")
_REMARKS = re.compile(r"(?s)\"\"\".*?\"\"\"|'{3}.*?'{3}|/\*.*?\*/|(?<!\S)(?:#(?!\[)|//)[^\n]*")


class Test(NamedTuple):
    name: str
    head: str  # its decorators, and how it is called
    body: str  # without its name, its comments and its layout

    @property
    def is_hollow(self) -> bool:
        """It is always skipped, or does nothing."""
        statements = [row for line in self.body.split("\n")[1:] if (row := line.strip(" });"))]
        is_idle = all(map(_SAYS_NOTHING.fullmatch, statements))
        # A `pass` at the end, and nothing asserted: that is where the assertion stood.
        is_idle |= statements[-1:] == ["pass"] and not _ASSERTS.search(self.body)
        leaves = bool(statements and _LEAVES_AT_ONCE.match(statements[0]))
        return is_idle or leaves or bool(_ALWAYS_SKIPS.search(self.head + self.body.split("\n")[0]))

    def is_weaker_than(self, old: "Test") -> bool:
        lost_its_assertions = _ASSERTS.search(old.body) and not _ASSERTS.search(self.body)
        calls_nothing = "(" not in self.body.partition("\n")[2]
        may_skip, could_before = (_MAY_SKIP.search(test.head + test.body) for test in (self, old))
        return bool(
            (self.is_hollow and not old.is_hollow)
            or (lost_its_assertions and calls_nothing)
            or (may_skip and not could_before)
        )


def tests_in(text: str) -> dict[str, Test]:
    """By name, with a number after a name that comes again."""
    found: dict[str, Test] = {}
    for match in _TEST.finditer(text):
        name = match["python"] or match["go"] or match["js"] or match["rust"] or match["java"]
        if (match["rust"] or match["java"]) and "test" not in match["marks"].lower():
            continue
        # The rest of the signature is the first line, also where the body began on that line.
        body = _REST_OF_SIGNATURE.sub(lambda rest: " ".join(rest[0].split()) + "\n", match["body"])
        lines = (" ".join(line.split()) for line in _REMARKS.sub("", body).split("\n"))
        test = Test(name, match["marks"] + (match["call"] or ""), "\n".join(filter(None, lines)))
        found[name if name not in found else f"{name} ({len(found)})"] = test
    return found


def skips_outside_tests(text: str) -> int:
    """Marks that switch off a whole file, class or group, or all but one test."""
    rest = _TEST.sub(lambda test: test["call"] if ".only" in (test["call"] or "") else "", text)
    rest = _REMARKS.sub("", rest)
    return len(_ALWAYS_SKIPS.findall(rest) + _SWITCHES_OFF_OTHERS.findall(rest))


def is_set_up(path: str) -> bool:
    """Of a file that counts as a test: it tells the runner what to do."""
    return bool(_SET_UP.search(path)) or path.rpartition("/")[2] in ("conftest.py", *_MANIFESTS)


def changed_tests(work: Iteration, past: Past) -> list[str]:
    listed = compile_globs(work.config.tests)
    scripts = {script for _, line in _commands_of(work) for script in scripts_run_by(line)}
    return [
        path
        for path in work_files(work, past)
        if is_test(path)
        or path in scripts
        or listed.match(path)
        or _SET_UP.search(path)
        or _changes_the_runner(work, past, path)
    ]


def _commands_of(work: Iteration) -> Iterator[tuple[str, str]]:
    """Each command that judges this work, with the name that it goes by."""
    yield from ((name, check.run) for name, check in work.config.named_checks().items())
    spec = work.locked_document("spec")
    for entry in (*(spec.acceptance if spec else ()), *work.tasks()):
        yield from ((entry.id, line) for line in entry.commands)


def both_texts(work: Iteration, past: Past, path: str) -> tuple[str, str]:
    """As it was and as it is. Empty for what is missing, or is no text."""
    old, texts = past.file(path), ["", ""]
    with suppress(FormatError):
        texts[0] = work.files.decode(path, old.data).text if old else ""
    with suppress(FormatError, Refused):
        texts[1] = work.files.read(path) or ""
    return texts[0], texts[1]


def _changes_the_runner(work: Iteration, past: Past, path: str) -> bool:
    """A project's manifest counts as a test only if the part that sets up the tests has changed."""
    if (name := path.rpartition("/")[2]) not in _MANIFESTS:
        return False
    texts = both_texts(work, past, path)
    if name == "package.json":
        lines = " ".join(line for _, line in _commands_of(work))
        return _runner_settings(texts[0], lines) != _runner_settings(texts[1], lines)
    part = _CARGO_SWITCH if name == "Cargo.toml" else _PYTEST_SECTION
    old, new = ("".join(part.findall(text)).split() for text in texts)
    return old != new


def _runner_settings(manifest: str, commands: str) -> object:
    """The scripts that the commands run, also through other scripts, and the runners' own keys."""
    scripts = _scripts_in(manifest)
    reached: dict[str, str] = {}
    words = {*commands.split(), *(name for name in scripts if "test" in name)}
    while new := {name: scripts[name] for name in words if name in scripts and name not in reached}:
        reached |= new
        words = set(re.findall(r"[\w:-]+", " ".join(new.values())))
    with suppress(ValueError, AttributeError):
        return reached, [json.loads(manifest).get(key) for key in _RUNNER_KEYS]
    return None


def _scripts_in(manifest: str) -> dict[str, str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return {name: str(line) for name, line in json.loads(manifest)["scripts"].items()}
    return {}


def old_commands(work: Iteration, past: Past, texts: Texts) -> list[tuple[str, Check]]:
    """Those that run tests and ask for none that is new. A new test's file is run whole."""
    names = {n for old, new in texts.values() for n in tests_in(new).keys() - tests_in(old).keys()}
    files = (path for path in texts if not past.changes[path] and not is_set_up(path))
    stems = {_stem(path) for path in files} - {"test", "tests"}
    before, after = (_scripts_in(text) for text in texts.get("package.json", ("", "")))
    own = work.config.named_checks()
    found: dict[str, tuple[str, Check]] = {}
    for name, line in _commands_of(work):
        whole = re.sub(r"::[\w:\[\].-]+", "", line) if any(n in line for n in names) else line
        # The project's own checks were written before any new test was.
        is_new = name not in own and any(
            re.search(rf"\b{re.escape(n)}\b", whole) for n in names | stems
        )
        is_new |= not (after.keys() - before.keys()).isdisjoint(line.split())
        is_a_test_run = runs_tests(line) or (name in own and not _NOT_A_TEST_RUN.search(line))
        if is_a_test_run and not is_new and name not in work.ledger.waivers:
            found.setdefault(whole, (name, own.get(name) or Check(whole)))
    return list(found.values())


def reworded(inline: Texts) -> Iterator[str]:
    """Tests inside a source file cannot be put back without its code, so their text has to do."""
    for path, (old, new) in inline.items():
        after = tests_in(new)
        for key, test in tests_in(old).items():
            if key in after and set(test.body.split("\n")) - set(after[key].body.split("\n")):
                yield f"{test.name} is reworded in {path}"


def switched_off(texts: Texts) -> Iterator[str]:
    """A test that was only moved or renamed is still there."""
    before = {path: tests_in(old) for path, (old, _) in texts.items()}
    after = {path: tests_in(new) for path, (_, new) in texts.items()}
    added = [test for path in texts for key, test in after[path].items() if key not in before[path]]
    for path, (old, new) in texts.items():
        for key, test in before[path].items():
            same = after[path].get(key)
            heirs = [same] if same else [each for each in added if _is_heir(each, test)]
            if not same and heirs and not _MANY_CASES.search(heirs[0].head):
                added.remove(heirs[0])  # it stands in for one test only
            if not heirs:
                yield f"{test.name} is gone from {path}"
            elif all(heir.is_weaker_than(test) for heir in heirs):
                yield f"{test.name} is switched off in {path}"
        if (old or is_set_up(path)) and skips_outside_tests(new) > skips_outside_tests(old):
            yield f"tests are switched off in {path}"


def _is_heir(new: Test, old: Test) -> bool:
    is_alike = SequenceMatcher(None, old.body.split(), new.body.split()).ratio() > 0.7
    return new.name == old.name or is_alike


def hollow_tests(work: Iteration, line: str) -> list[str]:
    """New tests that the line may run. Their file can fail without the work by an import alone."""
    past = own_changes(work)
    paths = changed_tests(work, past) if runs_tests(line) else []
    named = [p for p in paths if _stem(p) in re.split(r"[^\w-]", line)]
    picks_tests = re.search(r"::| -(k|t|run) |--test-name-pattern", line)
    hollow = []
    for path in named or ([] if re.search(r"\w\.(py|[cm]?[jt]sx?|sh)\b", line) else paths):
        texts = both_texts(work, past, path)
        old, new = map(tests_in, texts)
        if not texts[0] and not is_set_up(path) and skips_outside_tests(texts[1]):
            return [path]
        hollow += [test.name for key, test in new.items() if key not in old and test.is_hollow]
    return [name for name in hollow if not picks_tests or name.removeprefix("test_") in line]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
