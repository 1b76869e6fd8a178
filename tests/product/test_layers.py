"""Imports point one way, the engine knows no domain, and its model does no input or output."""

import ast
import re

import pytest

from didp.engine.registry import load, registry
from support.template import ROOT

PACKAGE = ROOT / "scripts/didp"
TOP_TO_BOTTOM = [
    {"__main__", "launch"},
    {"cli"},
    # A package's commands print through views, and the shared commands call into the packages.
    {path.name for path in PACKAGE.iterdir() if path.is_dir()} - {"engine", "system", "text"},
    {"engine"},
    {"migrations"},
    {"system", "text", "unpack"},
    {"__init__", "domains"},
]
DEPTH = {name: depth for depth, names in enumerate(TOP_TO_BOTTOM) for name in names}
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
)
PURE_PARTS += tuple(f"didp.system.{name}." for name in ("globs", "naming", "problems"))


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports():
    for path in PACKAGE.rglob("*.py"):
        for name in imports_of(path):
            if name.startswith("didp.") and name != "didp.__version__":
                yield path.relative_to(PACKAGE), layer_of(path), name


@pytest.mark.slow
def test_imports_point_down():
    rows = own_imports()
    assert [(p, n) for p, layer, n in rows if DEPTH[n.split(".")[1]] < DEPTH[layer]] == []


@pytest.mark.slow
def test_no_domain_reaches_into_another():
    rows = ((p, layer, n.split(".")[1]) for p, layer, n in own_imports() if layer in DOMAINS)
    assert [p for p, own, to in rows if to in DOMAINS and to not in {own, *DOMAINS[own]}] == []


@pytest.mark.slow
def test_no_private_name_is_imported():
    assert [(path, name) for path, _, name in own_imports() if "._" in name] == []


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
    imported = (name for name in imports_of(path) if not name.startswith(PURE_PARTS))
    assert {name.split(".")[0] for name in imported} <= PURE_MODULES
    names = {
        node.id for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Name)
    }
    assert names.isdisjoint({"open", "print", "input", "exec", "eval", "__import__"})
