"""A check in a scratch copy sees the copy's code, and leaves the real folder alone."""

import subprocess
import sys

import pytest

from didp.system.files import OldFile
from didp.system.processes import run
from didp.system.scratch import scratch_copy
from support.repo import Repo

FINDER = """\
import os, sys, importlib.util
PLACE = {!r}
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "calc" and os.path.exists(PLACE):
            return importlib.util.spec_from_file_location(name, PLACE)
sys.meta_path.append(Finder)
"""


@pytest.fixture
def plain(tmp_path):
    repo = Repo(tmp_path / "project")
    repo.write(".gitignore", ".venv\nnode_modules\n.env\ndist\n")
    repo.git("init", "-q")
    return repo


def printed(repo, line, put_back):
    with scratch_copy(repo.root, put_back) as copy:
        done = run(copy.translate(line), copy.root, environment=copy.environment)
    return done.out.strip() or done.err.strip().splitlines()[-1]


@pytest.mark.parametrize("by_finder", [False, True])
def test_an_editable_install_leads_into_the_copy(plain, by_finder):
    plain.write("src/calc/__init__.py", "age = 'new'\n")
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", plain.root / ".venv"], check=True
    )
    (packages,) = plain.root.glob(".venv/lib/*/site-packages")
    (packages / "finder.py").write_text(FINDER.format(f"{plain.root}/src/calc/__init__.py"))
    (packages / "calc.pth").write_text("import finder\n" if by_finder else f"{plain.root}/src\n")
    line = ".venv/bin/python -c 'import calc; print(calc.age)'"
    assert printed(plain, line, {}) == "new"
    assert printed(plain, line, {"src/calc/__init__.py": OldFile(b"age = 'old'\n")}) == "old"
    assert "No module named 'calc'" in printed(plain, line, {"src/calc/__init__.py": None})


def test_a_workspace_link_leads_into_the_copy(plain):
    plain.write("packages/calc/index.js", "module.exports = 'new'\n")
    plain.write("node_modules/other/index.js", "module.exports = 'other'\n")
    (plain.root / "node_modules/@our").mkdir()
    (plain.root / "node_modules/@our/calc").symlink_to("../../packages/calc")
    line = """node -p 'require("@our/calc") + " " + require("other")'"""
    old = {"packages/calc/index.js": OldFile(b"module.exports = 'old'\n")}
    assert printed(plain, line, old) == "old other"


def test_ignored_files_are_there_and_are_not_written_through(plain):
    plain.write(".env", "secret\n")
    plain.write("dist/built.js", "real\n")
    plain.write("app.py", "real\n")
    line = f"cat .env; echo changed | tee .env dist/built.js {plain.root}/app.py > /dev/null"
    assert printed(plain, line, {}) == "secret"
    assert [plain.read(p) for p in (".env", "dist/built.js", "app.py")] == [
        "secret\n",
        "real\n",
        "real\n",
    ]


def test_large_ignored_data_and_data_named_by_its_full_path_survive(plain):
    for number in range(2100):
        plain.write(f"dist/{number}", "data\n")
    plain.write("rows.db", "rows\n")
    plain.write(".env", f"DB={plain.root}/rows.db\n")
    assert printed(plain, '. ./.env; rm dist/* "$DB"; echo gone', {}) == "gone"
    assert len(list(plain.root.glob("dist/*"))) == 2100 and plain.read("rows.db") == "rows\n"
