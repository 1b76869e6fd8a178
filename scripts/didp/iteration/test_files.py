"""Which changed files are tests, and what has happened to the tests in them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from didp.engine.model.writes import is_test
from didp.engine.proofs.shell_line import scripts_run_by
from didp.engine.replay.past import Past
from didp.iteration.changes import work_files
from didp.iteration.iteration import Iteration
from didp.system.globs import compile_globs
from didp.system.problems import Refused
from didp.text.decoding import FormatError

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
        return bool(
            (self.is_hollow and not old.is_hollow)
            or (lost_its_assertions and calls_nothing)
            or (
                _MAY_SKIP.search(self.head + self.body)
                and not _MAY_SKIP.search(old.head + old.body)
            )
        )


def tests_in(text: str) -> dict[str, Test]:
    """By name, with a number after a name that comes again."""
    found: dict[str, Test] = {}
    for match in _TEST.finditer(text):
        name = match["python"] or match["go"] or match["js"] or match["rust"] or match["java"]
        if (match["rust"] or match["java"]) and "test" not in match["marks"].lower():
            continue
        # The rest of the signature is the first line, also where the body began on that line.
        body = re.sub(
            r"(?s)\A(.*?(?:\)[^\n(]*?:(?=\s)|(?:=>|\)[^\n(){]*)\s*\{|=>))",
            _as_one_line,
            match["body"],
            count=1,
        )
        lines = (" ".join(line.split()) for line in _REMARKS.sub("", body).split("\n"))
        test = Test(name, match["marks"] + (match["call"] or ""), "\n".join(filter(None, lines)))
        found[name if name not in found else f"{name} ({len(found)})"] = test
    return found


def _as_one_line(signature: re.Match[str]) -> str:
    return " ".join(signature[0].split()) + "\n"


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
    scripts = {script for _, line in commands_of(work) for script in scripts_run_by(line)}
    return [
        path
        for path in work_files(work, past)
        if is_test(path)
        or path in scripts
        or listed.match(path)
        or _SET_UP.search(path)
        or _changes_the_runner(work, past, path)
    ]


def commands_of(work: Iteration) -> Iterator[tuple[str, str]]:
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
        lines = " ".join(line for _, line in commands_of(work))
        return _runner_settings(texts[0], lines) != _runner_settings(texts[1], lines)
    part = _CARGO_SWITCH if name == "Cargo.toml" else _PYTEST_SECTION
    old, new = ("".join(part.findall(text)).split() for text in texts)
    return old != new


def _runner_settings(manifest: str, commands: str) -> object:
    """The scripts that the commands run, also through other scripts, and the runners' own keys."""
    scripts = scripts_in(manifest)
    reached: dict[str, str] = {}
    words = {*commands.split(), *(name for name in scripts if "test" in name)}
    while new := {name: scripts[name] for name in words if name in scripts and name not in reached}:
        reached |= new
        words = set(re.findall(r"[\w:-]+", " ".join(new.values())))
    with suppress(ValueError, AttributeError):
        return reached, [json.loads(manifest).get(key) for key in _RUNNER_KEYS]
    return None


def scripts_in(manifest: str) -> dict[str, str]:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return {name: str(line) for name, line in json.loads(manifest)["scripts"].items()}
    return {}
