"""Imports point one way, and the core touches nothing outside itself."""

import ast

import pytest

from support.template import ROOT

PACKAGE = ROOT / "scripts/didp"
TOP_TO_BOTTOM = [
    {"__main__"},
    {"launch"},
    {"cli"},
    {"commands", "hooks"},
    {"views"},
    {"operations"},
    {"setups"},
    {"chores"},
    {"proofs"},
    {"engines"},
    {"stores"},
    {"system"},
    {"formats"},
    {"core"},
    {"__init__"},
]
DEPTH = {name: depth for depth, names in enumerate(TOP_TO_BOTTOM) for name in names}
PURE_MODULES = {
    *("collections", "dataclasses", "difflib", "hashlib", "itertools", "json", "math", "re"),
    *("statistics", "typing", "unicodedata"),
}


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        for name in imports_of(path)
        if name.startswith("didp.") and name != "didp.__version__"
        if DEPTH[name.split(".")[1]] < DEPTH[layer_of(path)]
    ]
    assert upward == []


@pytest.mark.parametrize("path", sorted((PACKAGE / "core").glob("*.py")), ids=lambda p: p.name)
def test_the_core_does_no_input_or_output(path):
    assert {name.split(".")[0] for name in imports_of(path)} <= {"didp", *PURE_MODULES}
    names = {
        node.id for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Name)
    }
    assert names.isdisjoint({"open", "print", "input", "exec", "eval", "__import__"})
