"""Imports point down and form no circle, the engine knows no domain, and its model does no I/O."""

import ast
import re
from graphlib import CycleError, TopologicalSorter

import pytest

from didp.engine.registry import load, registry
from support.template import ROOT

PACKAGE = ROOT / "scripts/didp"
# Each package and top-level module imports only those that stand after it.
TOP_TO_BOTTOM = [
    *("__main__", "launch", "cli", "hooks", "commands", "run", "install", "hosting"),
    *("game", "review", "report", "promises", "importing", "prove", "checklist", "iteration"),
    *("call", "views", "engine", "migrations", "domains", "proving"),
    *("unpack", "system", "text", "__init__"),
]
# The domains that each may build on.
DOMAINS = {"iteration": set(), "checklist": set(), "game": {"checklist"}}
DOMAIN_WORDS = re.compile(r"(?i)(?<![a-z])(iteration|game|checklist|designer|playtest|bots)")
PURE_MODULES = {
    *("collections", "dataclasses", "difflib", "hashlib", "itertools", "json", "math", "re"),
    *("statistics", "typing", "typing_extensions", "unicodedata"),
}
PURE_PARTS = (
    "didp.engine.model.",
    "didp.proving.terms.",
    "didp.proving.verdict.",
    "didp.proving.paths.",
    "didp.domains.",
    "didp.migrations.",
    "didp.system.globs.",
    "didp.system.problems.",
    "didp.text.naming.",
)


def imports_in(source):
    """The dotted name of all that is imported, in functions and under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"line {node.lineno} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def file_defining(name, files):
    """The file that a name such as `didp.engine.kind.Kind` comes from."""
    parts = name.split(".")[1:]
    while parts:
        stem = "/".join(parts)
        for file in (f"{stem}.py", f"{stem}/__init__.py"):
            if file in files:
                return file
        parts.pop()
    return "__init__.py"


def import_graph(sources):
    """For each file, the files of didp that it imports."""
    graph = {}
    for file, source in sources.items():
        own = [name for name in imports_in(source) if name.split(".")[0] == "didp"]
        graph[file] = {file_defining(name, sources) for name in own}
    return graph


def layer_of(file):
    return file.split("/")[0].removesuffix(".py")


def upward_imports(graph):
    place = TOP_TO_BOTTOM.index
    return [
        (file, imported)
        for file in graph
        for imported in sorted(graph[file])
        if place(layer_of(imported)) < place(layer_of(file))
    ]


def circle_in(graph):
    """The files of one circle of imports. Empty if there is none."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


@pytest.fixture(scope="module")
def sources():
    paths = PACKAGE.rglob("*.py")
    return {path.relative_to(PACKAGE).as_posix(): path.read_text() for path in paths}


@pytest.fixture(scope="module")
def graph(sources):
    return import_graph(sources)


def test_each_package_has_one_place_in_the_order(sources):
    assert sorted(TOP_TO_BOTTOM) == sorted({layer_of(file) for file in sources})


def test_imports_point_down(graph):
    assert upward_imports(graph) == []


def test_no_files_import_each_other_in_a_circle(graph):
    assert circle_in(graph) == set()


WAYS_TO_IMPORT = [
    "import didp.{package}.{module}",
    "from didp.{package} import {module}",
    "from didp.{package}.{module} import thing",
    "def late():\n    from didp.{package}.{module} import thing",
    "if TYPE_CHECKING:\n    from didp.{package}.{module} import Thing",
]


@pytest.mark.parametrize("way", WAYS_TO_IMPORT)
@pytest.mark.parametrize(
    ("lower", "upper"),
    [
        ("views", "report"),
        ("promises", "game"),
        ("iteration", "commands"),
        ("proving", "engine"),
        ("proving", "iteration"),
        ("proving", "game"),
        ("text", "system"),
    ],
)
def test_an_import_that_points_up_is_found(lower, upper, way):
    up = {f"{lower}/a.py": way.format(package=upper, module="b"), f"{upper}/b.py": ""}
    down = {f"{lower}/a.py": "", f"{upper}/b.py": way.format(package=lower, module="a")}
    assert upward_imports(import_graph(up)) == [(f"{lower}/a.py", f"{upper}/b.py")]
    assert upward_imports(import_graph(down)) == []


@pytest.mark.parametrize("way", WAYS_TO_IMPORT)
def test_a_circle_is_found(way):
    chain = {
        "engine/a.py": "from didp.engine.b import thing",
        "engine/b.py": "from didp.engine.c import thing",
        "engine/c.py": "",
    }
    closed = chain | {"engine/c.py": way.format(package="engine", module="a")}
    assert circle_in(import_graph(chain)) == set()
    assert circle_in(import_graph(closed)) == set(chain)


def test_no_domain_reaches_into_another(graph):
    for file, imported in graph.items():
        if (own := layer_of(file)) in DOMAINS:
            reached = {layer_of(other) for other in imported} & set(DOMAINS)
            assert reached <= {own, *DOMAINS[own]}, file


@pytest.mark.slow
def test_no_private_name_is_imported(sources):
    rows = [(file, name) for file, source in sources.items() for name in imports_in(source)]
    own = [(file, name) for file, name in rows if name.startswith("didp.")]
    assert [(file, name) for file, name in own if "._" in name and name != "didp.__version__"] == []


def test_the_engine_names_no_domain():
    lines = (
        f"{path.relative_to(PACKAGE)}: {line}"
        for path in (PACKAGE / "engine").rglob("*.py")
        for line in path.read_text().splitlines()
    )
    assert [line for line in lines if DOMAIN_WORDS.search(line)] == []


def test_no_proof_reads_strict():
    proofs = [*PACKAGE.glob("*/proofs/*.py"), PACKAGE / "promises/kept.py"]
    proofs.append(PACKAGE / "importing/clarified.py")
    assert [path for path in proofs if re.search(r"\.strict\b", path.read_text())] == []


def test_every_entry_of_the_registry_leads_to_code():
    entries = [entry for table in registry() for entry in table.values()]
    assert len(entries) > 60
    codes = (getattr(found, "run", getattr(found, "apply", found)) for found in map(load, entries))
    assert all(map(callable, codes))


def test_events_are_defined_where_a_new_process_knows_them_before_it_reads_a_journal():
    """Otherwise the line becomes a plain Event, which no test that runs in this process sees."""
    event = re.compile(r'^class \w+\(.*, name="', re.MULTILINE)
    homes = {path.name for path in PACKAGE.rglob("*.py") if event.search(path.read_text())}
    assert homes == {"events.py", "ledger.py", "registry.py"}


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("engine/model/*.py")), ids=lambda p: p.name)
def test_the_model_does_no_input_or_output(path):
    imported = (name for name in imports_in(path.read_text()) if not name.startswith(PURE_PARTS))
    assert {name.split(".")[0] for name in imported} <= PURE_MODULES
    names = {
        node.id for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Name)
    }
    assert names.isdisjoint({"open", "print", "input", "exec", "eval", "__import__"})
