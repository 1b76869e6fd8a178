"""The BoardSmith adapter, against a stand-in that answers in the forms seen from the engine."""

import json
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from didp.game.playtest import playtest, stop_playtest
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
# Like the engine, its server reads the rules once.
PROGRAM = """
const { readFileSync } = require('node:fs')
if (process.argv[2] === 'dev') {
  const rules = readFileSync('src/rules/index.ts')
  const port = process.argv[process.argv.indexOf('--port') + 1]
  require('node:http').createServer((_, reply) => reply.end(rules)).listen(port, '127.0.0.1')
} else {
  console.log('chatter\\n' + readFileSync('games.json'))
  process.exit(1)
}
"""
TYPING = {
    **GAMES[1],
    "seed": "1-3-2",
    "error": "action 'christen' requires text input 'name', which the simulator cannot generate",
}


def report(runtime, games):
    write_files(runtime.root, {"games.json": json.dumps(games, indent=2)})


@pytest.fixture
def runtime(tmp_path):
    files = {"package.json": '{"version": "0.0.1"}', "bin/boardsmith.js": PROGRAM}
    write_files(tmp_path / "node_modules/boardsmith", files)
    write_files(tmp_path, {"boardsmith.json": "{}", "src/rules/index.ts": RULES})
    (tmp_path / "node_modules/esbuild").symlink_to(installed_packages() / "esbuild")
    return runtime_for(tmp_path)


def test_its_report_takes_the_runners_form(runtime):
    report(runtime, [*GAMES, TYPING])
    run = runtime.run("simulate", games=3)
    assert (run["actions"], run["players"]) == (["fly"], 3)
    assert [(g["outcome"], g["winners"]) for g in run["games"]] == [
        ("finished", [1]),
        ("stuck", []),
    ]
    assert run["games"][1]["fault"]["message"] == "No wind"


def test_typed_text_is_the_bots_limit_and_no_fault(runtime):
    report(runtime, [GAMES[0], TYPING])
    with pytest.raises(Refused, match=r"`christen`.* 1 of 2 games.* no fault in the rules"):
        runtime.run("simulate", games=2)


def test_the_rules_are_found_where_the_settings_say(runtime):
    (runtime.root / "src/rules").rename(runtime.root / "logic")
    write_files(runtime.root, {"boardsmith.json": '{"paths": {"rules": "./logic/"}}'})
    assert runtime.run("actions")["actions"] == ["fly"]


def test_a_second_playtest_serves_the_new_rules(runtime):
    def served():
        url, _ = playtest(runtime.root, port, open_browser=False)
        with build_opener(ProxyHandler({})).open(url) as reply:
            return url, reply.read().decode()

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    try:
        url, rules = served()
        assert rules == RULES
        server = (runtime.root / ".didp/cache/playtest.json").read_bytes()
        write_files(runtime.root, {"src/ui/Table.vue": "new"})
        served()
        assert (runtime.root / ".didp/cache/playtest.json").read_bytes() == server
        write_files(runtime.root, {"src/rules/index.ts": RULES + "// new"})
        assert served() == (url, RULES + "// new")
    finally:
        stop_playtest(runtime.root)


def test_rules_that_throw_give_no_stack_trace(runtime):
    write_files(runtime.root, {"src/rules/index.ts": "throw new Error('torn kite')"})
    with pytest.raises(Refused, match=r"could not be loaded: torn kite$"):
        runtime.run("actions")


def test_a_missing_engine_is_not_fetched(runtime):
    (runtime.root / "node_modules/boardsmith/package.json").unlink()
    with pytest.raises(ToolMissing, match="BoardSmith is not installed"):
        runtime.run("actions")
