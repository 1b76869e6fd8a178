"""What the host lets a device do, and what becomes of a game when the host starts again."""

import json
import stat
from contextlib import closing

import pytest
from playwright.sync_api import expect

from didp.hosting.host import Hosting
from support import game
from support.browser import chromium, open_page
from support.hosting import LOOPBACK, Device, HostedRepo, eventually, fetch
from support.repo import codes
from support.table import button

pytestmark = pytest.mark.slow

# Everybody may throw a hand at once, and only a holder of the joker may also call.
RULES = """import { ActivePlayers, actionsFor, defineGame } from '../engine'
const POINTS = 1
const action = actionsFor<any>()
const hand = (name: string) => action({
  when: ({ G, player }) => !G.thrown[player],
  label: name,
  play({ G, player }) { G.thrown[player] = name; G.points += POINTS },
})
const trip = action({ label: 'Trip', play({ G }) { throw new Error(`Joker at ${G.joker}`) } })
const call = action({
  when: ({ G, player }) => G.joker === player, label: 'Call', play({ G }) { G.called = true },
})
const open = action({
  label: 'Open', play({ events }) { events.setActivePlayers({ all: 'calling' }) },
})
export const game = defineGame({
  minPlayers: 2, maxPlayers: 3, howToPlay: [],
  setup: () => ({ thrown: {}, points: 0, joker: '1' }),
  view: (G: any, player) => ({ mine: G.thrown[player!], joker: G.joker === player }),
  flow: {
    moves: { rock: hand('rock'), paper: hand('paper'), trip, open },
    turn: { activePlayers: ActivePlayers.ALL, stages: { calling: { moves: { call } } } },
    endIf: ({ G }) => G.called ? { winners: [G.joker], state: G } as any : undefined,
  },
})
"""
NOT_POSSIBLE = "Your move was not made, because it is not possible now."
TUNNEL = """#!/bin/sh
echo "$@" >> "$0.calls"
echo 'INF Requesting new quick Tunnel on trycloudflare.com...' >&2
if [ -e "$0.offline" ]; then
  echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel"' >&2
  sleep 0.2; exit 1
fi
echo "INF |  https://stand-in-$$.trycloudflare.com  |" >&2
exec sleep 600
"""


def throwing_game(folder):
    repo = HostedRepo(game.at_first_code(folder).root)
    repo.write("src/rules/index.ts", RULES)
    repo.write("src/ui/GameTable.vue", "<template><p>No table</p></template>")
    return repo


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    repo = throwing_game(tmp_path_factory.mktemp("running"))
    yield repo, repo.host("--players", 3)
    repo.ok("host", "--stop")


@pytest.fixture
def table(running):
    """The designer's device and each seat's, in a new game with new links."""
    designer = Device(running[1]["url"])
    for seat in "012":
        designer.ask("relink", {"seat": seat})
        designer.ask("kind", {"seat": seat, "bot": False})
    designer.ask("restart", {"game": designer.state["game"]})
    devices = [designer, *map(Device, designer.state["links"])]
    yield devices
    for device in devices:
        device.close()


@pytest.fixture
def repo(tmp_path):
    repo = throwing_game(tmp_path / "game")
    yield repo
    repo.ok("host", "--stop")


def test_only_the_page_is_served_and_only_to_a_link(running, table):
    repo, hosted = running
    link = table[0].state["links"][0]
    origin, _, key = link.partition("/play/")
    assert fetch(link)[0] == fetch(f"{link}?from=chat")[0] == fetch(hosted["url"])[0] == 200
    others = ["/", "/play/", f"/play/{'0' * 32}", f"/host/{key}", f"/play/{key}/../../game.json"]
    others += ["/game.json", "/src/rules/index.ts", "/.didp/saves/hosted.json"]
    assert {fetch(origin + path)[0] for path in others} == {fetch(link, "POST")[0]} == {404}
    with pytest.raises(ConnectionRefusedError):
        Device(f"{origin}/play/{'0' * 32}")

    assert "only this computer can reach the game" in hosted["done"]
    assert stat.S_IMODE((repo.root / ".didp/saves").stat().st_mode) == 0o700
    repo.git("init", "-q")
    assert ".didp/saves" not in repo.git("status", "--short", "--untracked-files=all")


def test_a_move_is_taken_once_from_its_own_seat_and_only_if_legal(running, table):
    designer, ann, ben, _ = table
    rock = ann.move("rock")
    for wrong in ({"action": 99}, {"choice": 1}, {"turn": 9}, {"made": 1}):
        assert ann.ask("move", rock | wrong) == NOT_POSSIBLE
    assert "another game has begun" in ann.ask("move", rock | {"game": "x"})
    assert "the rules have changed" in ann.ask("move", rock | {"rulesVersion": "x"})
    for game_id in (rock["game"], "../../game", None):
        assert "not saved" in ann.ask("words", {"game": game_id, "words": "Early"})
    assert ann.state["announcement"] == "The designer has begun a new game."
    for kind, message in [("move", None), ("name", {"name": 7}), ("name", {"name": "blue "})]:
        assert ann.ask(kind, message)
    assert ann.ask("kind", {"seat": "1", "bot": True}) == "A player cannot do that."
    assert ann.ask("again", {"game": rock["game"]})
    assert designer.ask("move", rock | {"seat": "0"})
    assert running[0].saved()["moves"] == []

    assert ben.ask("move", rock | {"player": "0", "seat": "0"}) is None
    assert ben.ask("move", rock) is None
    assert running[0].saved()["moves"] == [{"player": "1", "name": "rock"}]
    assert ben.ask("move", rock | {"made": 1}) == NOT_POSSIBLE
    designer.ask("restart", {"game": rock["game"]})
    assert ben.ask("move", rock) is None, "it was made, in the game before"
    assert "not made" in ann.ask("move", rock)
    assert running[0].saved()["moves"] == []


def test_no_secret_shows_in_a_log_a_wait_an_error_or_the_result(running, table):
    designer, ann, ben, cleo = table
    ann.ask("move", ann.move("paper"))
    assert ann.state["sight"]["news"] == ["Red: paper"]
    cleo.wait_for(lambda state: state["moves"] == 1)
    assert cleo.state["sight"]["news"] == ["Red made a move."]

    ann.ask("move", ann.move("trip"))
    assert (ann.state["snag"], ann.state["moves"]) == (True, 1)
    [path] = running[0].ok("playtest", "--records")["reports"]
    shown = running[0].ok("replay", path)
    assert (shown["steps"][-1]["label"], shown["steps"][-1]["error"]) == ("Trip", "Joker at 1")
    assert running[0].ok("playtest", "--records")["reports"] == []

    # Only Blue can answer. To Red, Green might too, and the other way round.
    ann.ask("move", ann.move("open"))
    assert (ann.state["snag"], ann.state["sight"]["active"]) == (False, ["1", "2"])
    ben.wait_for(lambda state: state["moves"] == 2)
    assert ben.state["sight"]["question"] == "Call?"
    ben.ask("move", ben.move("call"))
    for device in table:
        device.wait_for(lambda state: state["moves"] == 3)
        assert not any("Joker at" in text or "thrown" in text for text in device.received)
    assert cleo.state["sight"]["outcome"]["winners"] == ["1"]
    assert "sight" not in designer.state


def test_oversized_and_flooding_messages_end_only_their_own_connection(running, table):
    designer, ann, ben, cleo = table
    for _ in range(2):
        assert ann.ask("report", {"id": "once", "remark": "語" * 10_000}) is None
    reports = (running[0].root / ".didp/saves/reports").glob("*.json")
    assert sum("語" in path.read_text() for path in reports) == 1
    with pytest.raises(ConnectionError):
        ann.ask("name", {"name": "x" * 100_000})
    with pytest.raises(ConnectionError):
        for _ in range(2000):
            ben.ask("nonsense", {})
    assert cleo.ask("move", cleo.move("rock")) is None
    designer.wait_for(lambda state: state["moves"] == 1)


def test_the_designers_page_has_the_links_and_gives_a_seat_to_a_bot(running, table):
    _, ann, ben, cleo = table
    links = table[0].state["links"]
    ann.ask("name", {"name": "<b>Ann</b>"})
    ann.ask("move", ann.move("open"))
    with chromium() as browser, open_page(browser, running[1]["url"]) as page:
        expect(page.get_by_role("link")).to_have_text(links)
        code = page.get_by_role("img", name="QR code for <b>Ann</b>")
        assert code.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

        button(page, "New game").click()
        button(page, "Play on").click()
        button(page, "Replace this link").last.click()
        with pytest.raises(ConnectionError):
            cleo.wait_for(lambda _: False)
        assert fetch(links[2])[0] == 404
        expect(page.get_by_text("not connected")).to_have_count(1)

        page.get_by_label("Seat 2 is played by").select_option(label="Bot")
        expect(page.get_by_role("status")).to_contain_text("The game is over")
    ben.wait_for(lambda state: state["moves"] == 2)
    assert (ben.state["sight"]["me"], ben.state["sight"]["view"]) == (None, {"joker": False})
    assert ben.state["seats"][1]["name"] == "Blue Bot"


def test_a_game_in_progress_is_not_replaced_unless_the_designer_says_so(repo):
    first = repo.host()
    with closing(Device(first["seats"][0]["url"])) as ann:
        ann.ask("move", ann.move("rock"))
        assert "hosted already" in repo.host()["done"]
        assert codes(repo.refused("host", *LOOPBACK, "--players", 3)) == ["game_in_progress"]
        repo.edit("src/rules/index.ts", "POINTS = 1", "POINTS = 2")
        refused = repo.run("host", *LOOPBACK, "--json").json
        assert codes(refused["problems"]) == ["table_differs"]
        assert refused["next"].endswith("didp host --bind 127.0.0.1 --no-open --anyway")
        assert " or " not in refused["ask"]
        assert ann.ask("name", {"name": "Ann"}) is None, "the host is still running"

    assert "under the new rules. The players are told." in repo.host("--anyway")["done"]
    assert json.loads(repo.saved()["fingerprint"])[0]["points"] == 2

    again = repo.host("--new", "--players", 3)
    assert again["seats"][0] == first["seats"][0] | {"name": "Ann"}
    [aside] = (repo.root / ".didp/saves").glob("set-aside-*.json")
    assert [len(json.loads(aside.read_text())["save"]["moves"]), repo.saved()["moves"]] == [1, []]

    assert "has ended" in repo.ok("host", "--stop")["done"]
    with pytest.raises(ConnectionRefusedError):
        Device(again["url"])
    repo.write(".didp/saves/hosted.json", "{")
    assert "damaged" in repo.refused("host", *LOOPBACK)[0]["message"]
    assert repo.read(".didp/saves/hosted.json") == "{"


def test_a_tunnel_lives_as_long_as_the_host_and_no_longer(repo, tmp_path, monkeypatch):
    program = tmp_path / "bin" / "cloudflared"
    program.parent.mkdir()
    program.write_text(TUNNEL)
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    tunnel = Hosting(repo.root).tunnel.process

    first = repo.host("--public")
    assert first["seats"][0]["url"].startswith("https://stand-in-")
    assert "Anyone on the internet who has a seat's link" in first["done"]
    assert first["url"].startswith(f"http://127.0.0.1:{first['port']}/host/")
    assert repo.host("--public", "--new")["seats"] == first["seats"]
    calls = program.with_suffix(".calls").read_text().splitlines()
    assert calls == [f"tunnel --url http://127.0.0.1:{first['port']} --no-autoupdate"]

    assert tunnel.is_running()
    repo.kill_host()
    eventually(lambda: not tunnel.is_running())

    program.with_suffix(".offline").touch()
    [problem] = repo.refused("host", *LOOPBACK, "--public")
    assert (problem["code"], "failed to request" in problem["detail"]) == ("tunnel_failed", True)
    assert repo.ok("host", "--stop")["done"] == "No game was being hosted."


def test_what_cannot_be_hosted_is_explained(repo, monkeypatch):
    assert "2 to 3 players, not 9" in repo.refused("host", *LOOPBACK, "--players", 9)[0]["message"]
    assert repo.run("host", "--bind", "my laptop").status == 2
    with monkeypatch.context() as patch:
        patch.setattr("didp.hosting.tunnel.shutil", type("Bare", (), {"which": lambda _: None}))
        assert codes(repo.refused("host", *LOOPBACK, "--public")) == ["cloudflared_missing"]
    repo.delete(".didp/starter.jsonl")
    repo.delete("src/shell/sight.ts")
    assert repo.run("host", *LOOPBACK).text.splitlines()[-1] == "Next: .didp/didp update-game"
