"""`didp recover` on an iteration's state and journal."""

import json
import shutil

import pytest

from support.iteration import application, do_first_task, reach
from support.repo import Repo, codes

STATE = "iteration_state.yaml"
DAMAGE = {
    "empty": lambda data: b"",
    "cut early": lambda data: data[:110],
    "cut in the notes": lambda data: data[: data.index(b"Use a bucket")],
    "garbled": lambda data: b"\xff\x00\xfe" + data[::-1],
    "conflicted": lambda data: b"<<<<<<< HEAD\n" + data,
    "unknown workflow": lambda data: data.replace(b"workflow: iteration", b"workflow: itera"),
    "missing": lambda data: None,
}


@pytest.fixture(scope="module")
def half_done(tmp_path_factory):
    repo = application(tmp_path_factory.mktemp("half") / "project")
    reach(repo, "implementation")
    do_first_task(repo)
    repo.ok("task", "done", "T1")
    repo.ok("note", "decision", "Use a bucket: $1 #x")
    return repo


@pytest.fixture
def repo(half_done, tmp_path):
    return Repo(shutil.copytree(half_done.root, tmp_path / "project"))


def damage(repo, path, how):
    place = repo.root / path
    data = DAMAGE[how](place.read_bytes())
    place.unlink() if data is None else place.write_bytes(data)
    return data


def sources(answer):
    return {each["file"].rpartition("/")[2]: each["source"] for each in answer["recovered"]}


@pytest.mark.parametrize("how", DAMAGE)
def test_the_journal_brings_the_state_back_and_the_damaged_file_is_kept(repo, how):
    before = repo.state
    damaged = damage(repo, STATE, how)
    answer = repo.ok("recover")
    assert repo.state == before
    assert sources(answer) == {STATE: "journal"}
    kept = [(repo.root / path).read_bytes() for path in answer["kept"]]
    assert kept == ([] if damaged is None else [damaged])
    assert repo.position("resume") == ("resume", "implementation", "T2")


def test_a_sound_project_is_left_alone(repo):
    before = repo.contents()
    assert repo.ok("recover")["recovered"] == []
    assert repo.contents() == before


def test_without_git_the_state_is_rebuilt_in_the_installed_layout(repo):
    before = repo.state
    shutil.rmtree(repo.root / ".git")
    repo.delete(STATE)
    repo.ok("recover")
    assert repo.state == before


def test_comments_come_back_from_git_also_when_the_damage_was_committed(repo):
    repo.write(STATE, repo.read(STATE) + "# ours\nticket: X-1\n")
    repo.commit()
    before = repo.read(STATE)
    repo.write(STATE, "")
    repo.commit()
    repo.ok("recover")
    assert repo.read(STATE) == before


@pytest.mark.parametrize("tail", [b'{"event": "no', b"\0\0\0\0", b'{"summary": "\xe4\xb8', b"[]\n"])
def test_a_torn_journal_keeps_every_whole_line(repo, tail):
    journal = repo.root / repo.folder / "journal.jsonl"
    whole = journal.read_bytes()
    journal.write_bytes(whole + tail)
    assert repo.position()[0] == "recover"
    assert "line" in repo.ok("recover")["lost"][0]
    assert journal.read_bytes().startswith(whole)
    assert repo.position("resume") == ("resume", "implementation", "T2")


def test_a_journal_that_is_cut_inside_a_letter_keeps_its_other_letters(repo):
    repo.ok("note", "risk", "Café")
    journal = repo.root / repo.folder / "journal.jsonl"
    whole = journal.read_bytes()
    journal.write_bytes(whole + '{"summary": "é'.encode()[:-1])
    repo.ok("recover")
    assert journal.read_bytes().startswith(whole)


def test_a_missing_journal_comes_from_git(repo):
    repo.commit()
    events = repo.events()
    repo.delete(f"{repo.folder}/journal.jsonl")
    assert sources(repo.ok("recover")) == {"journal.jsonl": "git"}
    assert repo.events()[:-1] == events
    assert repo.position("resume") == ("resume", "implementation", "T2")


@pytest.mark.slow
@pytest.mark.parametrize("also", [[], [STATE], ["lock.json"], [STATE, "lock.json"]])
def test_an_approval_that_went_with_the_journal_is_asked_for_again(repo, also):
    folder = repo.folder
    for name in ["journal.jsonl", *also]:
        repo.delete(name if name == STATE else f"{folder}/{name}")
    repo.ok("recover")
    assert repo.position("resume") == ("wait", "spec_lock", None)
    assert codes(repo.refused("advance")) == ["approval_required"]
    assert reach(repo, "testing").folder == folder


def test_a_forged_copy_of_the_lock_is_no_approval(repo):
    journal, spec = f"{repo.folder}/journal.jsonl", repo.spec
    lines = repo.read(journal).splitlines(keepends=True)
    repo.ok("amend", "--reason", "to get a lock on other words")
    repo.edit(spec, "100 requests", "999 requests")
    repo.ok("approve")
    torn = [line[:20] + "\n" if json.loads(line)["event"] == "lock" else line for line in lines]
    repo.write(journal, "".join(torn))
    repo.ok("recover")
    assert codes(repo.refused("advance")) == ["approval_required"]


def test_a_wish_to_approve_each_step_outlives_the_damage(repo):
    repo.edit(STATE, "auto_advance: true", "auto_advance: false")
    damage(repo, STATE, "conflicted")
    repo.ok("recover")
    assert repo.state["phase"]["auto_advance"] is False


def test_the_documents_give_the_goal_back_as_it_was_typed(tmp_path):
    repo, goal = application(tmp_path / "project"), "Fix `__init__` & the #1 bug"
    repo.ok("start", goal)
    repo.delete(f"{repo.folder}/journal.jsonl")
    damage(repo, STATE, "missing")
    repo.ok("recover")
    assert repo.state["iteration"]["goal"] == goal


@pytest.mark.parametrize("flags", [[], ["--fresh"]])
@pytest.mark.parametrize("file", ["state", "journal"])
def test_a_newer_format_is_refused(repo, file, flags):
    if file == "state":
        repo.edit(STATE, "format: 1", "format: 2\nnew: [")
    else:
        repo.edit(f"{repo.folder}/journal.jsonl", '"format": 1', '"format": 2')
    before = repo.contents()
    assert codes(repo.refused("recover", *flags)) == ["newer_format"]
    assert repo.contents() == before


@pytest.mark.parametrize("with_git", [True, False])
def test_the_right_one_of_many_iterations_is_picked(repo, with_git):
    if not with_git:
        shutil.rmtree(repo.root / ".git")
    repo.ok("abandon", "--reason", "wrong idea")
    repo.delete(STATE)
    assert repo.ok("recover")["route"] == "start"
    for goal in ("Zebra", "Apple"):
        repo.ok("start", goal)
        if with_git and goal == "Zebra":
            repo.commit()
        repo.write(STATE, "")
        assert repo.ok("recover")["goal"] == goal
        repo.ok("abandon", "--reason", "next")


def test_a_newer_iteration_that_a_merge_brought_is_not_picked(repo):
    repo.commit()
    mine = repo.state
    repo.git("switch", "-qc", "other", "HEAD~")
    theirs = repo.ok("start", "Later")["id"]
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("checkout", "other", "--", f"specs/{theirs}")
    repo.commit()
    repo.delete(STATE)
    repo.ok("recover")
    assert repo.state == mine
    assert repo.ok("recover", "--id", theirs)["goal"] == "Later"
    assert codes(repo.refused("recover", "--id", "../x")) == ["unknown_id"]


@pytest.mark.parametrize("how", ["garbled", None])
def test_a_fresh_start_deletes_nothing_and_stays_fresh(repo, how):
    if how:
        damage(repo, STATE, how)
    before = repo.contents()
    assert repo.ok("recover", "--fresh")["route"] == "start"
    after = repo.contents().values()
    assert all(any(now.startswith(data) for now in after) for data in before.values())
    repo.delete(STATE)
    assert repo.ok("recover")["route"] == "start"
    assert repo.ok("start", "Again")["at"] == "planning"


def test_an_id_that_was_blanked_in_mid_iteration_comes_back(repo):
    id = reach(repo, "implementation").state["iteration"]["id"]
    repo.edit(STATE, f"id: {id}", "id: null")
    assert repo.ok("recover")["id"] == id
