import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from didp.install.installation import (
    RECORDS,
    USERS_OWN,
    checksum,
    files_in,
    installed_checksums,
)
from support.faults import kill_after_change_of
from support.iteration import add_application, reach
from support.repo import Repo, codes, messages
from support.template import BUNDLE, ROOT, copier_copy, rendered_template, template_repository

CONTRACT, PROMPT = "docs/workflow_contract.md", "prompts/bootstrap_prompt_minimal.txt"
ANSWERS, STATE = ".copier-answers.didp.yml", "iteration_state.yaml"
STEPS = ".claude/skills/quick-fix/steps"


def append(repo, path, text):
    repo.write(path, repo.read(path) + text)


def prepend(repo, path, text):
    repo.write(path, text + repo.read(path))


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    """The template's repository, one commit later."""
    source = Repo(template_repository()).clone(tmp_path_factory.mktemp("newer") / "didp")
    append(source, f"scaffold/{CONTRACT}", "A new last rule.\n")
    append(source, "templates/idle_state.yaml.j2", "# new\n")
    append(source, "scaffold/.didp/config.yaml", "# new\n")
    append(source, "scaffold/.didp/.ignore", "new\n")
    append(source, "skill/quick-fix/steps/verify.md", "New words.\n")
    source.edit("scripts/didp/views/reply.py", 'f"Next: ', 'f"Next, newly: ')
    source.write("skill/quick-fix/steps/added.md", "Added.\n")
    rows = json.loads(source.read("manifest.yml"))
    rows = [row for row in rows if not re.search("didp/steps/(amend|repair)", row["s"])]
    added = {"s": "skill/quick-fix/steps/added.md", "d": f"{STEPS}/added.md", "part": "skill"}
    source.write("manifest.yml", json.dumps([*rows, added]))
    source.commit("A newer didp")
    return source.root


def full_install(root, **options):
    """With the helpers' files in place, although commands run in this process."""
    return Repo(Repo.install(root, launcher=True, **options).root)


def test_the_checksums_cover_every_installed_file():
    files = files_in(rendered_template())
    ours = {p: checksum(data) for p, data in files.items() if p not in (*USERS_OWN, *RECORDS)}
    assert installed_checksums(rendered_template()) == ours


def test_copier_is_pinned_as_in_the_tests():
    (pin,) = re.findall(r"^copier==.*", (ROOT / "requirements-dev.txt").read_text(), re.MULTILINE)
    assert pin in (ROOT / "scaffold/.didp/copier.lock").read_text().split()


@pytest.mark.slow
def test_the_launcher_updates_itself_in_a_dirty_subfolder_in_mid_iteration(tmp_path, newer):
    top = Repo(tmp_path / "mono")
    app = Repo.install(top.root / "apps/a", launcher=True, git=False)
    other = Repo.install(top.root / "apps/b", git=False)
    add_application(app)
    top.git("init", "-q", "-b", "main")
    top.commit()
    reach(Repo(app.root), "implementation")
    prepend(app, CONTRACT, "Our own first rule.\n\n")
    append(app, ".claude/skills/didp/steps/amend.md", "Ours.\n")
    app.delete(PROMPT)
    app.write(".copier-answers.yml", "_src_path: another template\n")
    app.edit(ANSWERS, str(template_repository()), str(newer))
    before, other_before = app.contents(), other.contents()

    done = app.ok("update", cwd="docs")

    after = app.contents()
    assert [after[path] for path in USERS_OWN] == [before[path] for path in USERS_OWN]
    assert after[CONTRACT] == before[CONTRACT] + b"A new last rule.\n"
    assert after[".copier-answers.yml"] == before[".copier-answers.yml"]
    assert done["merged"] == [CONTRACT]
    assert done["removed"] == [".claude/skills/didp/steps/repair.md"]
    assert app.read(".claude/skills/didp/steps/amend.md").endswith("Ours.\n")
    assert codes(done["problems"]) == ["edit_kept"]
    assert f"{STEPS}/added.md" in after and PROMPT not in after
    assert other.contents() == other_before
    assert top.git("diff", "--cached", "--name-only") == ""
    assert Repo(newer).git("rev-parse", "--short", "HEAD").strip() in app.read(ANSWERS)
    assert "Next, newly:" in app.run("status").out
    assert app.position() == ("resume", "implementation", "T1")


@pytest.mark.slow
def test_an_update_that_is_killed_half_way_is_finished_by_the_next_command(installed, newer):
    repo = reach(Repo(installed.root), "planning")
    kill_after_change_of(repo, ("update", "--from", newer), CONTRACT)
    assert "Next, newly" not in repo.read(BUNDLE)

    ran = installed.run("status")

    assert "Next, newly:" in ran.out and "finished an update" in ran.err
    present = {path: checksum(data) for path, data in repo.contents().items()}
    assert installed_checksums(repo.root).items() <= present.items()


@pytest.mark.slow
def test_a_conflict_exits_non_zero_and_loses_neither_text(tmp_path, newer):
    repo = full_install(tmp_path / "no git", git=False)
    append(repo, CONTRACT, "Our last rule.\n")
    append(repo, ".didp/.ignore", "ours\n")
    prepend(repo, f"{STEPS}/verify.md", "Ours.\n\n")
    step = repo.root / STEPS / "verify.md"
    step.write_bytes(step.read_bytes().replace(b"\n", b"\r\n"))
    repo.delete(STATE)

    problems = repo.refused("update", "--from", newer)

    assert codes(problems) == ["update_conflict", "update_conflict", "state_missing"]
    lines = repo.read(CONTRACT).splitlines()
    assert lines[problems[1]["line"] - 1 :][:2] == ["<<<<<<< before updating", "Our last rule."]
    assert "A new last rule." in lines and "marker lines" in problems[1]["fix"]
    assert repo.read(".didp/.ignore").endswith("\nnew\n")
    assert repo.read(problems[0]["message"].split()[-1]).endswith("ours\n")
    assert step.read_bytes().startswith(b"Ours.\r\n") and step.read_bytes().endswith(b"words.\r\n")
    assert not (repo.root / STATE).exists() and not (repo.root / ".git").exists()
    assert "left a conflict" in messages(repo.refused("update"))


@pytest.mark.slow
def test_a_project_from_a_wheel_updates_without_a_commit_to_go_by(tmp_path, newer):
    def wheel(source, name):
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / name]
        subprocess.run(build, cwd=source, check=True, capture_output=True)
        return next((tmp_path / name).glob("*.whl"))

    shutil.unpack_archive(wheel(template_repository(), "old"), tmp_path / "site", "zip")
    repo = Repo(tmp_path / "project")
    init = [sys.executable, "-m", "didp", "init", repo.root]
    subprocess.run(init, cwd=tmp_path / "site", env={"PATH": ""}, check=True, capture_output=True)
    assert "_commit" not in repo.read(ANSWERS)
    prepend(repo, CONTRACT, "Our own first rule.\n\n")
    edited = repo.read(CONTRACT)

    assert repo.ok("update", "--from", wheel(newer, "new"))["merged"] == [CONTRACT]
    assert repo.read(CONTRACT) == edited + "A new last rule.\n"
    assert os.access(repo.root / ".didp/didp", os.X_OK)


@pytest.mark.slow
def test_init_again_neither_resets_a_lost_state_nor_replaces_an_edit(tmp_path):
    repo = full_install(tmp_path / "project", git=False)
    repo.delete(STATE)
    assert repo.ok("init")["written"] == []
    append(repo, CONTRACT, "Ours.\n")
    assert codes(repo.refused("init")) == ["installed"]


@pytest.mark.slow
def test_a_dry_run_or_a_wrong_source_changes_nothing(tmp_path, newer):
    repo = full_install(tmp_path / "project")
    before = repo.contents()
    assert CONTRACT in repo.ok("update", "--dry-run", "--from", newer)["changed"]
    assert codes(repo.refused("update", "--from", "docs")) == ["no_template"]
    assert codes(repo.refused("update", "--ref", "no-such-branch")) == ["copier_failed"]
    assert repo.contents() == before
    repo.write(".didp/lib/didp/__init__.py", '__version__ = "999.0"\n')
    assert codes(repo.refused("update")) == ["downgrade"]


@pytest.mark.slow
def test_another_copier_template_and_plain_copier_update_keep_working(tmp_path, newer):
    theirs = Repo(tmp_path / "theirs")
    theirs.write("copier.yml", "name: {default: shop}\n")
    theirs.write("{{_copier_conf.answers_file}}.jinja", "{{ _copier_answers | to_nice_yaml }}")
    theirs.write("about.txt.jinja", "{{ name }} one\n")
    theirs.git("init", "-q")
    theirs.commit()
    copier_copy(theirs.root, tmp_path / "project", "--defaults")
    repo = full_install(tmp_path / "project")
    theirs.write("about.txt.jinja", "{{ name }} two\n")
    theirs.commit()
    repo.edit(ANSWERS, str(template_repository()), str(newer))
    repo.delete(STATE)
    config = repo.read(".didp/config.yaml")

    for options in ([], ["--answers-file", ANSWERS]):
        repo.commit()
        update = ["copier", "update", "--defaults", *options]
        done = subprocess.run(update, cwd=repo.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    assert repo.read("about.txt") == "shop two\n"
    assert repo.read(CONTRACT).endswith("A new last rule.\n")
    assert repo.read(".didp/config.yaml") == config and not (repo.root / STATE).exists()


@pytest.mark.parametrize("typed", ["../didp", "."])
def test_a_relative_source_that_leads_nowhere_in_this_clone_is_unknown(repo, typed):
    repo.edit(ANSWERS, str(template_repository()), typed)
    (problem,) = repo.refused("update")
    assert "source of didp is unknown" in problem["message"] and "--from" in problem["fix"]
