"""What a released didp stored is read in the present shape."""

import json
import shutil
from dataclasses import dataclass, field

import pytest

from didp.engine.model.config import Config
from didp.engine.session import Request, read
from didp.engine.storage.project import Project
from didp.engine.storage.workflows import parse_workflow
from didp.proving.checks import Checks
from support.iteration import CONFIG, reach
from support.repo import Repo, codes
from support.template import ROOT

FORMATS = ROOT / "tests/formats"
CONFIG_PATH = ".didp/config.yaml"


def opened(folder, tmp_path):
    repo = Repo.install(tmp_path / "project", git=False)
    shutil.copytree(FORMATS / folder, repo.root, dirs_exist_ok=True)
    return repo


def read_round(repo):
    return read(Request(repo.root), Checks("none")).work


def add_to_config(repo, line):
    repo.write(CONFIG_PATH, f"{repo.read(CONFIG_PATH)}{line}\n")


@pytest.mark.parametrize(
    ("folder", "defaults"), [("released/1/iteration", "strict: false"), ("0.2/iteration", "")]
)
def test_a_config_has_the_digest_that_a_release_stored(folder, defaults, tmp_path):
    repo = opened(folder, tmp_path)
    stored = json.loads(repo.read(f"{repo.folder}/lock.json"))["files"]["config"]
    config = Project(repo.root).parse_config(stored["text"] + defaults, "config")
    assert config.digest == stored["digest"]


def test_a_new_key_changes_the_digest_only_once_it_is_set(monkeypatch):
    @dataclass(frozen=True)
    class Later(Config):
        more: list[str] = field(default_factory=list)

    before = Config(checks={"test": "true"}).digest
    monkeypatch.setattr("didp.engine.model.config.Config", Later)
    assert Later(checks={"test": "true"}).digest == before
    assert Later(checks={"test": "true"}, more=["x"]).digest != before


def test_a_released_round_may_spell_out_its_default_and_not_change_it(tmp_path):
    repo = opened("released/1/iteration", tmp_path)
    add_to_config(repo, "strict: false")
    assert repo.ok("validate", "--fresh")["problems"] == []
    repo.edit(CONFIG_PATH, "strict: false", "strict: true")
    assert codes(repo.refused("validate")) == ["lock_broken"]


def test_a_new_round_is_strict_once_the_key_is_taken_out(repo):
    add_to_config(repo, "strict: false")
    repo.ok("start", "--workflow", "quick", "Mend it")
    repo.write(CONFIG_PATH, CONFIG)
    assert repo.events()[0]["strict"] is False
    assert read_round(repo).strict


def test_a_recovered_round_does_not_pass_for_a_released_one(repo):
    reach(repo, "planning").delete(f"{repo.folder}/journal.jsonl")
    repo.ok("recover")
    assert read_round(repo).strict


def test_the_actions_of_0_1_are_read_under_their_present_names():
    workflow = parse_workflow(
        "name: old\nfirst: [work]\nabandon: [room]\n"
        "checkpoints:\n  work: {title: Work, enter: [room, answers], leave: [way_back]}\n"
    )
    work = workflow.checkpoints["work"]
    assert (workflow.abandon, work.enter, work.leave) == (
        ["require_empty_folder"],
        ["require_empty_folder", "answers"],
        ["snapshot_before_feature"],
    )
