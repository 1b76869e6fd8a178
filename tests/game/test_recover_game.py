"""`didp recover` on a game's STATE.md, PROJECT.md and journal."""

import pytest

from support.interview import JOURNAL, interview


@pytest.fixture
def game(repo):
    return interview(repo)


@pytest.mark.parametrize("cut", [None, 0, 60, -150])
def test_the_journal_brings_the_state_back(game, cut):
    before = game.read("STATE.md")
    game.delete("STATE.md") if cut is None else game.write("STATE.md", before[:cut])
    assert [each["source"] for each in game.ok("recover")["recovered"]] == ["journal"]
    assert game.read("STATE.md").splitlines()[1:] == before.splitlines()[1:]
    sound = game.contents()
    assert game.ok("recover")["recovered"] == []
    assert game.contents() == sound


def test_with_no_journal_only_what_the_files_prove_is_ticked(game):
    game.delete(JOURNAL)
    game.write("STATE.md", "# Design State\n**Status:** Complete\n- [x] Ready for playtest\n")
    answer = game.ok("recover")
    assert [each["source"] for each in answer["recovered"]] == ["artifacts"]
    assert (answer["route"], answer["at"]) == ("resume", "code_generated")


def test_with_no_journal_the_last_feature_of_the_design_is_the_phase(game):
    feature = "\n## Feature: Trade 2\\*3\n- **Cost:** one\n"
    game.write("PROJECT.md", game.read("PROJECT.md") + feature)
    game.delete(JOURNAL)
    game.delete("STATE.md")
    answer = game.ok("recover")
    assert (answer["route"], answer["phase"]) == ("resume", "2 - Trade 2*3")


@pytest.mark.parametrize("committed", [True, False])
def test_an_unreadable_design_is_rebuilt_with_every_answer(game, committed):
    game.write("PROJECT.md", game.read("PROJECT.md") + "\n## Art\nWatercolour\n")
    if committed:
        game.commit()
    game.ok("answer", "win", "Fewest shells")
    game.ok("note", "idea", "Crabs")
    answers = game.ok("status")["answers"]
    (game.root / "PROJECT.md").write_bytes(b"\0\xff")
    assert game.position()[0] == "recover"
    assert game.ok("recover")["answers"] == answers
    assert "Crabs" in game.read("PROJECT.md")
    assert ("Watercolour" in game.read("PROJECT.md")) == committed


def test_a_torn_journal_is_mended(game):
    position = game.position()
    game.write(JOURNAL, game.read(JOURNAL) + '{"event": "ans')
    assert game.position()[0] == "recover"
    game.ok("recover")
    assert game.position() == position


def test_a_fresh_interview_keeps_the_old_game_and_spares_the_iteration(game):
    game.ok("start", "--workflow", "iteration", "Something else")
    game.write("STATE.md", "")
    before = game.contents()
    game.ok("recover", "--fresh")
    assert set(before.values()) <= set(game.contents().values())
    assert game.state["phase"]["name"] == "planning"
    assert game.ok("start", "--workflow", "game")["answers"] == {}


def test_a_strangers_files_are_left_alone(repo):
    repo.write("STATE.md", "# Texas\n")
    before = repo.contents()
    for flags in ([], ["--fresh"], ["--fresh", "--workflow", "game"]):
        repo.ok("recover", *flags)
    assert repo.contents() == before
