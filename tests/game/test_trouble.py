"""Each thing that can go wrong for a designer gets a plain sentence and a way on."""

import json
import socket
import zipfile

import pytest

from support import game
from support.interview import interview
from support.repo import codes, messages


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


@pytest.mark.parametrize(("node", "said"), [(None, "does not have it"), ("v22.11.0", "too old")])
def test_node_is_explained_before_the_interview(tmp_path, monkeypatch, node, said):
    repo = game.folder(tmp_path / "game")
    if node:
        program(tmp_path / "bin", "node", f"echo {node}")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    text = repo.run("resume", "--workflow", "game").out
    assert said in text
    assert "nodejs.org" in text
    assert game.where(interview(repo)) == ("resume", "project_created")


@pytest.mark.slow
def test_a_failed_install_is_tried_again_and_overwrites_nothing(tmp_path, monkeypatch):
    repo = interview(game.folder(tmp_path / "game"))
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "empty"))
    assert "could not be downloaded" in repo.run("advance").out
    game.write_own_rules(repo)
    repo.delete("src/ui/GoodCard.vue")
    before = repo.contents()
    assert "could not be downloaded" in repo.run("resume").out
    assert repo.contents() == before


@pytest.mark.parametrize(
    ("path", "code"), [("package.json", "foreign_project"), ("STATE.md", "foreign_file")]
)
def test_another_project_is_left_alone(tmp_path, path, code):
    repo = game.folder(tmp_path / "game")
    repo.write(path, "{}\n")
    before = repo.contents()
    assert codes(repo.refused("start", "--workflow", "game")) == [code]
    assert repo.contents() == before


@pytest.mark.slow
def test_a_port_in_use_is_passed_over(tmp_path):
    repo = game.at_first_code(tmp_path / "game")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        try:
            first = repo.ok("playtest", "--no-open", "--port", port)
            assert repo.ok("playtest", "--no-open")["url"] == first["url"]
        finally:
            repo.ok("playtest", "--stop")
    assert f":{port}/" not in first["url"]
    assert "Another program" in first["done"]
    assert repo.ok("playtest", "--stop")["done"] == "No playtest was running."


@pytest.mark.slow
def test_a_check_that_covers_nothing_is_no_pass_and_no_attempt(tmp_path):
    repo = game.at_first_code(tmp_path / "game")
    game.write_own_rules(repo)
    repo.ok("advance")
    repo.write("tsconfig.json", '{"files": [], "references": []}')
    assert codes(repo.refused("advance")) == ["nothing_checked"]
    assert "check_failed" not in [event["event"] for event in repo.events()]


@pytest.mark.slow
def test_bots_catch_a_dead_end_and_a_simpler_rule_is_a_way_out(tmp_path):
    repo = game.at_first_code(tmp_path / "game")
    repo.edit("src/rules/flow.ts", "{ take, draw, sell }", "{ take, draw }")
    repo.ok("advance")
    repo.ok("advance")
    assert "got stuck" in messages(repo.refused("advance"))
    assert codes(repo.refused("advance", "--not-needed", "a tweak")) == ["not_optional"]
    assert repo.ok("answer", "turns", "Anyone may pass")["at"] == "code_generated"
    assert codes(repo.refused("advance")) == ["file_unchanged"]


@pytest.mark.slow
def test_a_repair_tells_of_a_new_engine_and_hides_the_errors(finished):
    finished.write("node_modules/boardgame.io/package.json", '{"version": "0.51.0"}')
    finished.write("src/rules/actions.ts", "export const fly: string = 1\n")
    block, rest = finished.run("resume").out.split("--- The rest")
    assert "being fixed first" in block
    assert "from 0.50.2 to 0.51.0" in block
    assert "TS2322" in rest
    assert "TS2322" not in block


@pytest.mark.slow
def test_undo_leads_out_of_a_stuck_tweak_and_loses_nothing(finished):
    assert codes(finished.refused("undo")) == ["nothing_to_undo"]
    finished.ok("start", "Higher kites")
    finished.ok("advance")
    for _ in range(3):
        finished.ok("advance", "--not-needed", "a tweak")
    finished.ok("note", "idea", "Night flying")
    for attempt in range(4):
        finished.write("src/rules/actions.ts", f"export const fly: string = {attempt}\n")
        assert codes(finished.refused("advance")) == ["type_errors"]
    found = finished.ok("resume")
    assert (found["route"], found["next"]) == ("wait", ".didp/didp undo")

    finished.ok("undo")
    assert game.where(finished) == ("continue", None)
    assert finished.read("src/rules/actions.ts") == "export const fly = 1\n"
    assert "Night flying" in finished.read("PROJECT.md")
    aside = next(event["aside"] for event in finished.events() if event["event"] == "undo")
    with zipfile.ZipFile(finished.root / aside) as archive:
        assert archive.read("src/rules/actions.ts") == b"export const fly: string = 3\n"


@pytest.mark.slow
def test_more_than_four_rules_are_more_than_one_feature(finished):
    finished.ok("start", "Storms")
    finished.ok("advance")
    found = [finished.ok("answer", f"rule{n}", f"Rule {n}") for n in range(5)]
    assert [codes(each["problems"]) for each in found[3:]] == [[], ["feature_too_big"]]


@pytest.mark.slow
def test_an_unused_action_is_a_warning_and_undo_mends_a_later_break(tmp_path):
    repo = game.at_first_code(tmp_path / "game")
    game.write_own_rules(repo)
    game.write_action(repo)
    repo.edit("src/rules/actions.ts", "label: 'Rest',", "label: 'Rest',\n  when: () => false,")
    game.register_action(repo)
    repo.ok("answer", "action", "rest")
    repo.ok("advance")
    repo.ok("advance")
    found = repo.ok("advance")
    assert (found["route"], codes(found["problems"])) == ("continue", ["action_unused"])

    playable = repo.read("src/rules/flow.ts")
    repo.write("src/rules/flow.ts", "broken")
    repo.ok("undo")
    assert repo.read("src/rules/flow.ts") == playable


@pytest.mark.slow
def test_undo_steps_back_through_each_playable_version(tmp_path):
    repo = game.playable(tmp_path / "game")
    first = repo.read("src/rules/game.ts")
    repo.ok("answer", "win", "Fewest shells")
    assert repo.ok("undo")["answers"]["win"] == "Most shells"
    assert game.where(repo) == ("continue", None)

    repo.ok("answer", "win", "Fewest shells")
    repo.edit("src/rules/game.ts", "maxPlayers: 3", "maxPlayers: 2")
    game.finish_phase(repo)
    repo.ok("undo")
    assert (repo.read("src/rules/game.ts"), game.where(repo)) == (first, ("continue", None))
    assert codes(repo.refused("undo")) == ["nothing_to_undo"]

    repo.delete("STATE.md")
    repo.delete(".didp/game.jsonl")
    assert repo.ok("recover")["at"] == "ready_for_playtest"


@pytest.mark.slow
def test_undo_keeps_the_designs_layout_and_what_was_written_by_hand(finished):
    finished.ok("start", "Storms")
    finished.ok("answer", "components", "A deck")
    finished.edit("PROJECT.md", "The wind drops", "The wind drops\n\nOr night falls.")
    finished.ok("undo")
    assert "### Components\n- **Cards:** Gusts\n" in finished.read("PROJECT.md")
    assert "Or night falls." in finished.read("PROJECT.md")


@pytest.mark.slow
@pytest.mark.parametrize("then", [["resume"], ["note", "idea", "Gulls"]])
def test_an_emptied_design_comes_back_whole_and_unticks_nothing(finished, then):
    for command in (["start", "Storms"], ["advance"], ["answer", "when", "At dusk"], ["advance"]):
        finished.ok(*command)
    finished.write("PROJECT.md", "")
    finished.ok(*then)
    assert game.where(finished) == ("resume", "rules_implemented")
    assert "Tangled lines" in finished.read("PROJECT.md")


@pytest.mark.slow
def test_a_first_simpler_rule_gets_new_attempts(finished):
    for attempt in range(4):
        finished.write("src/rules/actions.ts", f"export const fly: string = {attempt}\n")
        finished.ok("resume")
    assert game.where(finished, "status") == ("wait", "code_compiles")
    assert finished.ok("answer", "win", "The highest kite")["route"] == "repair"


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"compilerOptions": {"noCheck": True}}, {"include": ["src/rules/*.ts"]}]
)
def test_a_check_that_skips_some_of_the_rules_is_no_pass(finished, options):
    finished.write("src/rules/deep/score.ts", "export const score: string = 1\n")
    finished.write(
        "tsconfig.json", json.dumps(json.loads(finished.read("tsconfig.json")) | options)
    )
    assert codes(finished.refused("validate")) == ["nothing_checked"]


@pytest.mark.slow
def test_the_designer_chooses_how_to_recover_and_a_fresh_start_can_begin(finished):
    finished.write("package.json", "{}\n")
    finished.write("STATE.md", "")
    assert finished.run("resume").out.splitlines()[-1].startswith("Next (person): ")
    finished.ok("recover", "--fresh")
    assert finished.ok("start", "--workflow", "game")["at"] == "interview_complete"
    assert codes(finished.refused("answer", "turns", "TBD")) == ["no_answer"]


@pytest.mark.slow
def test_options_rank_fixes_then_the_backlog_then_new_ideas(finished):
    findings = [{"text": "Games run long", "fault": False}, {"text": "A dead end", "fault": True}]
    finished.write(".didp/balance/findings.json", json.dumps({"findings": findings}))
    for kind, text in [("idea", "Gulls"), ("fix", "Slow"), ("fix", "Dull"), ("works", "dull")]:
        finished.ok("note", kind, text)
    assert finished.ok("resume")["notices"][-1].splitlines()[1:] == [
        "1. Slow (fix, recommended)",
        "2. A dead end (fix)",
        "3. Tangled lines (backlog)",
        "4. Storms (captured Phase 1) (backlog)",
        "5. Gulls (new idea)",
        "6. Games run long (from the bots)",
        "Fixes come first, then the ideas that have waited longest.",
    ]
    assert "- **Needs fixing:** Slow" in finished.read("HISTORY.md")
