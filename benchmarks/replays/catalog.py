"""The projects: where their releases come from, which files are tests, and what runs them."""

from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

CHANGES = Path(__file__).with_name("changes.txt")
IGNORED = (
    "__pycache__/\n.pytest_cache/\n*.egg-info/\n.coverage\nnode_modules\n/target\nCargo.lock\n"
)

Files = dict[str, bytes]


@dataclass(frozen=True)
class Project:
    name: str
    registry: str
    runner: str
    command: str
    source: tuple[str, ...]  # patterns for the paths of its code; a star also matches a slash
    tests: tuple[str, ...]  # the same for its tests
    is_editable: bool = False
    packages: tuple[str, ...] = ()  # what npm installs for it
    built: tuple[str, ...] = ()  # patterns for what a release holds and its repository does not
    settings: Files = field(default_factory=dict)  # files that the runner needs
    last_with_tests: str = ""  # the releases after this one ship no tests

    def is_test(self, path):
        return _matches(path, self.tests)

    def is_source(self, path):
        return _matches(path, self.source) and not self.is_test(path)

    def is_built(self, path):
        return _matches(path, self.built)


@dataclass(frozen=True)
class Change:
    project: Project
    old: str
    new: str

    def __str__(self):
        return f"{self.project.name} {self.old} {self.new}"


def _matches(path, patterns):
    return any(fnmatch(path, pattern) for pattern in patterns)


def _with_pytest(name, source, tests, options="", is_editable=False):
    command = f"python -m pytest -q {options}{tests}"
    return Project(name, "PyPI", "pytest", command, (source,), (f"{tests}/*",), is_editable)


def _with_tape(name, source, *packages):
    command = "node_modules/.bin/tape 'test/*.js'"
    packages = ("tape@5.9.0", *packages)
    return Project(name, "npm", "tape", command, source, ("test/*",), packages=packages)


_BABEL_7 = b'{"presets": [["@babel/preset-env", {"targets": {"node": "current"}}]]}\n'
NAMED = [
    _with_pytest("cachetools", "src/*.py", "tests", is_editable=True),
    _with_pytest("h11", "h11/*.py", "h11/tests"),
    _with_pytest("parse", "parse*.py", "tests", "--no-cov "),
    _with_pytest("pathspec", "pathspec/*.py", "tests"),
    _with_tape("fastq", ("queue.js",), "reusify@1.1.0"),
    _with_tape("minimist", ("index.js",)),
    _with_tape("shell-quote", ("index.js", "parse.js", "quote.js")),
    Project(
        "@tanstack/form-core",
        "npm",
        "vitest",
        "node_modules/.bin/vitest run",
        source=("src/*.ts",),
        tests=("src/tests/*",),
        packages=("vitest@3.2.4", "vite@6.3.5", "@tanstack/store@0.4.1"),
        built=("dist/*",),
        last_with_tests="0.23.3",
    ),
    Project(
        "jsx-ast-utils",
        "npm",
        "jest",
        "node_modules/.bin/jest __tests__/src",
        source=("src/*.js",),
        tests=("__tests__/*",),
        packages=(
            "jest@29.7.0",
            "@babel/preset-env@7.26.9",
            "flow-parser@0.126.1",
            "array-includes@3.1.8",
            "array.prototype.flat@1.3.3",
            "object.assign@4.1.7",
            "object.entries@1.1.8",
            "object.fromentries@2.0.8",
            "object.values@1.2.1",
        ),
        built=("lib/*",),
        settings={".babelrc": _BABEL_7},  # its own is for Babel 6, which jest no longer takes
    ),
]


def project_called(name: str) -> Project:
    """One of NAMED, or any of Debian's libraries for Go and Rust."""
    if name.startswith("golang-"):
        tests = ("*_test.go", "testdata/*", "*/testdata/*")
        return Project(name, "Debian", "go", "go test ./...", ("*.go",), tests)
    if name.startswith("librust-"):
        # Doctests are left out, since each is compiled and linked by itself.
        command = "cargo test --offline --tests"
        tests = ("tests/*", "src/test.rs", "src/tests.rs", "src/tests/*")
        built = (".cargo-checksum.json", ".cargo_vcs_info.json", "Cargo.lock")
        return Project(name, "Debian", "cargo", command, ("src/*.rs",), tests, built=built)
    return next(project for project in NAMED if project.name == name)


def listed_changes(words=()) -> list[Change]:
    """The changes of changes.txt; with `words`, those whose line holds one of them."""
    changes = []
    for line in CHANGES.read_text().splitlines():
        if not words or any(word in line for word in words):
            name, old, new = line.split()
            changes.append(Change(project_called(name), old, new))
    return changes
