"""The install tells a project with Biome what to exclude, and that is enough."""

import json
import re
import subprocess

import pytest

from didp.install.biome import advice_on_biome
from support.iteration import reach
from support.repo import Repo
from support.tools import biome


def patterns_in(advice):
    return json.loads(re.search(r"\[.*\]", advice)[0])


@pytest.mark.slow
def test_with_what_init_names_biome_stays_green_through_an_iteration(repo, tmp_path):
    def passes(*arguments):
        return subprocess.run([biome(), *arguments], cwd=repo.root).returncode == 0

    new = Repo(tmp_path / "new")
    new.write("biome.json", "{}\n")
    (advice,) = new.ok("init")["notes"]

    reach(repo, "complete").write("biome.json", "{}\n")
    assert not passes("check")
    assert advice in repo.run("doctor").out
    repo.write("biome.json", json.dumps({"files": {"includes": patterns_in(advice)}}))
    assert passes("format", "--write", "biome.json") and passes("check")
    assert advice_on_biome(repo.root) is None
    repo.write("specs/own.js", "debugger\n")
    assert not passes("check")


def test_the_advice_fits_where_the_config_is(tmp_path):
    top = Repo(tmp_path)
    top.git("init", "-q")
    top.write("web/package.json", "{}")
    assert advice_on_biome(tmp_path / "web") is None
    top.write("web/package.json", '{"devDependencies": {"@biomejs/biome": "2"}}')
    assert "!.didp" in patterns_in(advice_on_biome(tmp_path / "web"))
    top.write("biome.jsonc", "{}")
    advice = advice_on_biome(tmp_path / "web")
    assert "../biome.jsonc" in advice and "!web/.didp" in patterns_in(advice)
