import re
from dataclasses import fields

import pytest

from didp.engine.model.workflow import Checkpoint, Question, Workflow, Writes
from didp.engine.plugins import known
from support.manual import blocks, follow
from support.repo import codes
from support.template import ROOT
from support.tools import skill_faults

FOLDER = ".claude/skills/audit"
FILE = f"{FOLDER}/workflow.yaml"
PLAIN = """\
name: audit
first: [work, verify]
checkpoints:
  work:
    title: Work
    proofs:
      - exists: app.py
  verify:
    title: Verify
"""


@pytest.fixture
def own(repo):
    repo.ok("workflow", "new", "audit")
    return repo


def test_a_new_workflow_runs_as_it_is(own):
    assert own.ok("workflow", "check")["problems"] == []
    assert own.position("resume", "--workflow", "audit") == ("start", None, None)
    own.ok("start", "--workflow", "audit", "Licences")
    own.write("audit.txt", "Fine.\n")
    own.ok("advance")
    assert own.ok("advance")["route"] == "continue"


@pytest.mark.slow
def test_its_skill_is_made_like_the_quick_fix(own):
    def outline(text):
        return re.findall(r"^[\w-]+:(?= )|^!`.*|^allowed-tools.*|^\$ARGUMENTS", text, re.MULTILINE)

    quick = own.read(".claude/skills/quick-fix/SKILL.md").replace(
        "--workflow quick", "--workflow audit"
    )
    assert outline(own.read(f"{FOLDER}/SKILL.md")) == outline(quick)
    assert not [e for e in skill_faults(own.root / FOLDER) if "argument-hint" not in e]


@pytest.mark.parametrize("name", ["../out", "Audit", "a b", "quick", "didp", "audit", "x" * 65])
def test_a_bad_or_taken_name_writes_nothing(own, name):
    before = own.contents()
    assert own.run("workflow", "new", name).status in (1, 2)
    assert own.contents() == before


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("exists:", "exist:", "unknown_proof", 7),
        ("title: Work", "title: Work\n    enter: [recrod]", "unknown_chore", 6),
        ("title: Work", "title: Work\n    enter: [spec]", "needs_documents", 6),
        ("exists: app.py", "section", "bad_arguments", 7),
        ("exists: app.py", "committed: yes", "bad_arguments", 7),
        ("exists: app.py", "checks: lint", "unknown_check", 6),
        ("exists: app.py", "merged", "dead_end", 6),
        ("app.py", '"{dri}/a.md"', "unknown_placeholder", 7),
        ("app.py", '"{spec}"', "unknown_placeholder", 7),
        ("verify]", "verify, work]", "repeated_checkpoint", 2),
        ("[work,", "[complete, work,", "bad_order", 2),
        ("verify]", "verify, ship]", "unknown_phase", 2),
        ("title: Work", "title: Work\n    back: verify", "bad_order", 6),
        ("checkpoints:", "repeat: [work]\ncheckpoints:", "wrong_store", 3),
        ("checkpoints:", "store: checklist\ncheckpoints:", "store_taken", 3),
        ("checkpoints:", "default: true\ncheckpoints:", "duplicate_default", 3),
        ("name: audit", "name: quick", "duplicate_workflow", 1),
        ("proofs:", "profs:", "unknown_key", 6),
    ],
)
def test_check_names_the_line_of_a_mistake_and_running_it_is_no_crash(own, old, new, code, line):
    own.write(FILE, PLAIN.replace(old, new))
    (problem,) = own.refused("workflow", "check", "audit")
    assert (problem["code"], problem["file"], problem["line"]) == (code, FILE, line)
    assert own.ok("status", "--workflow", "game")["route"] == "start"
    for command in (["start", "It"], ["resume"], ["advance"]):
        assert own.run(*command, "--workflow", "audit").status in (0, 1)


def test_check_lists_all_mistakes_and_leaves_a_shells_braces_alone(own):
    own.write(FILE, PLAIN.replace("exists: app.py", "nope\n      - command: awk '{print}' ${HOME}"))
    own.delete(f"{FOLDER}/steps/verify.md")
    own.write(f"{FOLDER}/steps/work.md", "Read\n{dirs}/notes.md\n")
    found = [(p["code"], p["line"]) for p in own.refused("workflow", "check", "audit")]
    assert found == [("unknown_proof", 7), ("step_missing", 9), ("unknown_placeholder", 2)]


@pytest.mark.slow
@pytest.mark.parametrize("documents", ["true", "false"])
def test_no_use_of_a_proof_or_an_action_gives_a_traceback(own, documents):
    own.write(FILE, f"documents: {documents}\n{PLAIN}")
    own.ok("start", "--workflow", "audit", "It")
    uses = [f"{p}{given}" for p in known("proof") for given in ("", ": ../x", ": [docs, '[']")]
    for use in uses:
        own.write(FILE, f"documents: {documents}\n{PLAIN.replace('exists: app.py', use)}")
        assert own.run("validate").status in (0, 1), use
    for action in known("action"):
        own.write(FILE, f"documents: {documents}\nabandon: [{action}]\n{PLAIN}")
        if own.run("abandon", "--reason", "Test").status == 0:
            own.ok("start", "--workflow", "audit", "It")
    assert not list(own.root.glob("{*"))


def test_show_draws_the_order_the_gates_and_the_way_back(own):
    own.write(FILE, PLAIN.replace("Verify", "'Say \"<end>\"'\n    back: work\napprovals: [work]"))
    own.write(".didp/config.yaml", "")
    assert own.run("workflow", "show", "audit").out.split("\n    ") == [
        "flowchart TD",
        'begin(["start"])',
        'c1["Work<br>exists"]',
        'c2["Say #34;#60;end#62;#34;"]',
        'done(["complete"])',
        "begin --> c1",
        "c1 -->|a person approves| c2",
        "c2 --> done",
        "c2 -.->|replan| c1\n",
    ]
    assert "done -->|next round|" in own.ok("workflow", "show", "design-game")["mermaid"]
    assert codes(own.refused("workflow", "show", "nothing")) == ["unknown_workflow"]


def test_the_reference_has_every_key_proof_and_action():
    listed = re.findall(r"(?:(?<=`)|(?<=`writes\.))\w+", (ROOT / "docs/workflows.md").read_text())
    keys = [f.name for kind in (Workflow, Checkpoint, Question, Writes) for f in fields(kind)]
    assert {*keys, *known("proof"), *known("action")} - set(listed) == set()


@pytest.mark.slow
def test_the_manual_builds_a_release_checklist(installed):
    follow(installed, blocks("docs/workflows.md"))
    assert installed.position("status", "--workflow", "release") == ("continue", None, None)
    (drawn,) = [text for _, kind, text in blocks("docs/workflows.md") if kind == "mermaid"]
    assert installed.read("docs/release.mmd") == drawn
