"""The bots' findings lead into the next round, and the report tells the whole game."""

import pytest

from support import game

pytestmark = pytest.mark.slow


@pytest.mark.slow
def test_a_finding_is_offered_until_the_rules_change_and_the_game_is_reported(tmp_path):
    repo = game.at_first_code(tmp_path / "game")
    repo.edit("src/rules/game.ts", "players, () => 0)", "players, (p) => (p === '0' ? 30 : 0))")
    for _ in range(3):
        repo.ok("advance")
    repo.ok("simulate", "--games", 30)
    assert "Player 1 has an advantage" in repo.ok("resume")["notices"][-1]
    repo.edit("src/rules/game.ts", "? 30", "? 0")
    resumed = repo.ok("resume")
    assert resumed["route"] == "continue"
    assert "advantage" not in resumed["notices"][-1]

    repo.ok("note", "works", "Selling feels good")
    repo.ok("start", "Fair start")
    repo.ok("answer", "opening", "Everyone starts at zero")

    report = repo.ok("report")
    assert [(phase["title"], phase["status"]) for phase in report["phases"]] == [
        ("Initial Generation", "proven"),
        ("Fair start", "open"),
    ]
    assert report["notes"]["Decisions"] == ["Fair start, opening: Everyone starts at zero"]
    assert report["notes"]["What worked in playtests"] == ["Selling feels good"]
    repo.ok("undo")
    report = repo.ok("report")
    assert [phase["title"] for phase in report["phases"]] == ["Initial Generation"]
    assert "Tried and removed: Fair start" in [moment["text"] for moment in report["moments"]]


def test_the_report_says_first_that_the_bots_crash(tmp_path):
    repo = game.playable(tmp_path / "game")
    repo.edit("src/rules/game.ts", "players, () => 0)", "players, () => JSON.parse('{'))")
    repo.run("validate")
    report = repo.ok("report")
    assert "bots" in report["alerts"][0]
    assert report["phases"][0]["status"] == "fails"
