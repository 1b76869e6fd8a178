"""The launcher runs what the bundle holds now, whatever has become of the caches."""

import os
import shutil
import subprocess

import pytest

from support.interview import interview
from support.node import link_packages
from support.repo import codes
from support.template import BUNDLE, bundled

LAUNCH = "scripts/didp/launch.py"
SAYS = '["scripts/didp/launch.py", "def launch(home): print(\'%s\')"]\n'


@pytest.fixture
def tiny(installed, tmp_path, monkeypatch):
    """A bundle that only prints a word, and a user's cache of its own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    installed.write(BUNDLE, SAYS % "one")
    return installed


def test_a_checkout_is_noticed_even_with_the_same_size_and_date(tiny):
    assert tiny.run().out == "one\n"
    before = os.stat(tiny.root / BUNDLE)
    tiny.write(BUNDLE, SAYS % "two")
    os.utime(tiny.root / BUNDLE, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tiny.run().out == "two\n"


@pytest.mark.parametrize("writable", [True, False])
@pytest.mark.parametrize(
    "lost", [["cache"], ["project/.didp/cache"], ["cache", "project/.didp/cache"]]
)
def test_either_cache_or_both_may_be_gone_or_unwritable(tiny, tmp_path, lost, writable):
    tiny.run()
    for name in lost:
        shutil.rmtree(tmp_path / name)
        if not writable:
            (tmp_path / name).touch()  # not even root can write under a file
    assert [tiny.run().text, tiny.run().text] == ["one\n"] * 2


def test_first_runs_side_by_side_share_one_compiled_copy(tiny, tmp_path):
    runs = [subprocess.Popen([tiny.root / ".didp/didp"], stdout=subprocess.PIPE) for _ in range(6)]
    assert [run.communicate()[0] for run in runs] == [b"one\n"] * 6
    (folder,) = (tmp_path / "cache/didp").iterdir()
    assert list(folder.rglob("launch.*.pyc"))


def test_a_committed_cache_is_not_run(tiny, tmp_path):
    (tmp_path / "cache").touch()
    tiny.run()
    (unpacked,) = tiny.root.glob(f".didp/cache/code-*/{LAUNCH}")
    unpacked.write_text("def launch(home): print('planted')")
    assert tiny.run().out == "planted\n"
    tiny.git("add", "--force", ".didp/cache")
    tiny.commit()
    assert tiny.clone(tmp_path / "clone").run().out == "one\n"


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD\n", "[1, 2]\n"])
def test_a_damaged_bundle_is_named_with_its_fix(tiny, text):
    tiny.write(BUNDLE, text)
    ran = tiny.run("status")
    assert ran.status == 1
    assert "git restore .didp" in ran.err and "Traceback" not in ran.err


@pytest.mark.slow
def test_a_template_that_was_taken_out_and_edited_wins(installed):
    assert "spec.md.j2" in installed.ok("template")["templates"]
    assert codes(installed.refused("template", "../didp")) == ["no_template"]
    path = installed.ok("template", "spec.md.j2")["path"]
    assert installed.read(path) == bundled(installed.root)["templates/spec.md.j2"]
    installed.write(path, "# Ours: {{ goal }}\n")
    installed.ok("template", "spec.md.j2")
    installed.ok("start", "Rate limiting")
    assert installed.read(installed.spec) == "# Ours: Rate limiting\n"


@pytest.mark.slow
def test_so_does_a_file_of_the_starter(installed):
    path = installed.ok("template", "starter/src/main.ts")["path"]
    assert path == ".didp/templates/starter/src/main.ts.tpl"
    installed.write(path, "// ours\n")
    link_packages(installed.root)
    interview(installed).ok("advance")
    assert installed.read("src/main.ts") == "// ours\n"
    assert (installed.root / "src/rules/game.ts").exists()
