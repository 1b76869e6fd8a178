"""From an empty folder to a second playable version, with a break after every command."""

import re
from urllib.request import ProxyHandler, build_opener

import pytest

from support import game
from support.interview import ANSWERS
from support.repo import codes

NOT_FOR_DESIGNERS = re.compile(r"[0-9a-f]{12}|\b[a-z]+_[a-z_]+\b|Traceback|error TS")


@pytest.mark.slow
def test_resume_names_the_next_step_at_every_stop(tmp_path):
    repo = game.folder(tmp_path / "game")

    def stop(route, at, next_command):
        found = repo.ok("resume", "--workflow", "game")
        assert (found["route"], found["at"]) == (route, at), found["problems"]
        assert next_command in found["next"].replace(" --workflow game", "")
        assert found["instructions"]
        text = repo.run("resume", "--workflow", "game").out
        skill = repo.read(".claude/skills/design-game/SKILL.md") + repo.read(
            ".claude/rules/didp.md"
        )
        assert len((skill + text).encode()) < 8000
        assert not NOT_FOR_DESIGNERS.search(text.split("--- The rest")[0])
        return text

    def advance(at):
        repo.ok("advance")
        stop("resume", at, "advance")

    stop("start", None, "start")
    repo.ok("start", "--workflow", "game")
    for key, text in {**ANSWERS, "name": 'Tide "Pools"'}.items():
        assert "**Next question:**" in stop("resume", "interview_complete", f"answer {key}")
        repo.ok("answer", key, "-", stdin=text)
    repo.ok("note", "idea", "Resting")
    stop("resume", "interview_complete", "advance")
    advance("project_created")
    advance("code_generated")
    assert repo.read("game.json") == '{"name": "Tide \\"Pools\\""}\n'
    assert repo.read("STATE.md").startswith('# Tide "Pools" - Design State')
    assert codes(repo.refused("advance")) == ["starter_untouched"]
    game.write_own_rules(repo)
    advance("code_compiles")
    advance("ready_for_playtest")
    repo.ok("advance")
    assert "1. Resting (backlog, recommended)" in stop("continue", None, "start")

    try:
        url = repo.ok("playtest", "--no-open")["url"]
        with build_opener(ProxyHandler({})).open(f"{url}game.json") as reply:
            assert b"Tide" in reply.read()
    finally:
        assert "has ended" in repo.ok("playtest", "--stop")["done"]

    repo.ok("start", "Resting")
    stop("resume", "feature_selected", "advance")
    advance("mini_interview_complete")
    assert codes(repo.refused("advance")) == ["unanswered"]
    repo.ok("answer", "gives", "One point")
    assert "- Gives: One point" in stop("resume", "mini_interview_complete", "advance")
    advance("rules_implemented")
    assert codes(repo.refused("advance")) == ["file_unchanged"]
    repo.ok("answer", "action", "rest")
    assert codes(repo.refused("advance")) == ["action_missing"]
    game.write_action(repo)
    assert codes(repo.refused("advance")) == ["action_unregistered"]
    game.register_action(repo)
    advance("ui_implemented")
    repo.edit("src/ui/kit/Note.vue", "<template>", "<template><!-- no feature -->")
    assert codes(repo.refused("advance")) == ["file_unchanged"]
    game.write_component(repo)
    advance("code_compiles")
    advance("ready_for_playtest")
    repo.ok("advance")
    stop("continue", None, "start")
    assert "- [x] Resting (Phase 2)" in repo.read("PROJECT.md")
    assert "- **Built:** One point" in repo.read("HISTORY.md").split("## Phase 2: Resting")[1]

    component = repo.read("src/ui/RestNote.vue")
    repo.delete("src/ui/RestNote.vue")
    assert game.where(repo, "status") == ("backtrack", "ui_implemented")
    repo.write("src/ui/RestNote.vue", component)

    repo.ok("undo")
    assert "**Phase:** 1 - Initial Generation" in stop("continue", None, "start")
    assert "const rest" not in repo.read("src/rules/actions.ts")
    assert not (repo.root / "src/ui/RestNote.vue").exists()
    assert "## Phase 2: Resting (tried and removed)" in repo.read("HISTORY.md")
    assert "One point" in repo.read("PROJECT.md")
