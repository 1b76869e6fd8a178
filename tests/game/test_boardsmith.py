"""The BoardSmith adapter, against a stand-in that answers in the forms seen from the engine."""

import json

import pytest

from didp.game.runtimes import runtime_for
from didp.game.runtimes.node import ToolMissing
from didp.system.problems import Refused
from support.node import installed_packages, write_files

pytestmark = pytest.mark.slow
RULES = """
class Kites { getActionNames(): string[] { return ['fly'] } }
export const gameDefinition = { gameClass: Kites, minPlayers: 3, maxPlayers: 4 }
"""
GAMES = [
    {"index": 0, "seed": "1-3-0", "status": "complete", "turns": 9, "winner": [2]},
    {
        "index": 1,
        "seed": "1-3-1",
        "status": "stuck",
        "turns": 2,
        "winner": None,
        "error": "No wind",
    },
]
PROGRAM = (
    f"console.log('chatter\\n' + JSON.stringify({json.dumps(GAMES)}, null, 2)); process.exit(1)"
)


@pytest.fixture
def runtime(tmp_path):
    files = {"package.json": '{"version": "0.0.1"}', "bin/boardsmith.js": PROGRAM}
    write_files(tmp_path / "node_modules/boardsmith", files)
    write_files(tmp_path, {"boardsmith.json": "{}", "src/rules/index.ts": RULES})
    (tmp_path / "node_modules/esbuild").symlink_to(installed_packages() / "esbuild")
    return runtime_for(tmp_path)


def test_its_report_takes_the_runners_form(runtime):
    run = runtime.run("simulate", games=2)
    assert (run["actions"], run["players"]) == (["fly"], 3)
    assert [(g["outcome"], g["winners"]) for g in run["games"]] == [
        ("finished", [1]),
        ("stuck", []),
    ]
    assert run["games"][1]["fault"]["message"] == "No wind"


def test_rules_that_throw_give_no_stack_trace(runtime):
    write_files(runtime.root, {"src/rules/index.ts": "throw new Error('torn kite')"})
    with pytest.raises(Refused, match=r"could not be loaded: torn kite$"):
        runtime.run("actions")


def test_a_missing_engine_is_not_fetched(runtime):
    (runtime.root / "node_modules/boardsmith/package.json").unlink()
    with pytest.raises(ToolMissing, match="BoardSmith is not installed"):
        runtime.run("actions")
