"""The start block, and all else that is always in the agent's context, stays small."""

import json

import pytest
import yaml

from didp import __version__
from support.hooks import hook
from support.iteration import PLAN, reach


def test_one_line_when_idle(repo):
    assert hook(repo, "session-start") == "didp: nothing is under way.\n"


@pytest.mark.slow
def test_the_block_keeps_its_size_with_500_tasks_and_200_decisions(repo):
    more = "".join(f"- T{n} {'步骤 ' * 30}\n  - manual: by eye\n" for n in range(3, 501))
    reach(repo, "implementation", plan=PLAN + more, goal="速率 " * 60)
    decided = json.dumps([f"Decision {n}: {'why ' * 60}" for n in range(200)])
    repo.edit("iteration_state.yaml", "decisions: []", f"decisions: {decided}")
    block = hook(repo, "session-start")
    assert len(block.encode()) <= 2000
    assert block.index("implementation") < block.index("T1 Add a") < block.index("Decision 199")
    assert "0 of 500" in block
    assert "The rest is in iteration_state.yaml" in block
    assert block.endswith("Next: .didp/didp resume\n")

    repo.ok("start", "--workflow", "game", "Tide Pools")
    both = hook(repo, "session-start")
    assert len(both.encode()) <= 2000
    assert "resume --workflow game" in both
    assert "resume --workflow iteration" in both


def test_the_rules_and_the_skills_keep_to_their_budgets(repo):
    skills = [path.read_text() for path in repo.root.glob(".claude/skills/*/SKILL.md")]
    heads = [yaml.safe_load(text.split("---\n")[1]) for text in skills]
    rules = repo.read(".claude/rules/didp.md")
    heads = [head for head in heads if not head.get("disable-model-invocation")]  # never listed
    assert len(heads) == 3
    assert len((rules + "".join(h["name"] + h["description"] for h in heads)).encode()) <= 1200
    assert len(rules.encode()) < 300
    assert len(repo.read(".claude/skills/didp/SKILL.md").encode()) < 950


def test_the_plugin_has_the_packages_version(repo):
    plugin = json.loads(repo.read(".claude/skills/didp/.claude-plugin/plugin.json"))
    assert plugin["version"] == __version__
