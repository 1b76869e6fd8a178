"""Any sequence of verbs, edits and deletions keeps the protocol's invariants.

DIDP_SEQUENCES=300 runs that many sequences, with a new seed.
"""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from support.iteration import (
    PHASES,
    PLAN,
    SPEC,
    application,
    do_first_task,
    do_second_task,
    reach,
)

pytestmark = pytest.mark.slow

STATE = "iteration_state.yaml"
WHY = ("--reason", "why")
VERBS = [
    *[(verb,) for verb in ("advance", "resume", "approve", "restore", "recover", "validate")],
    *[(verb, *WHY) for verb in ("replan", "amend", "abandon")],
    *[("task", "done", task) for task in ("T1", "T2")],
    *[("task", action, "T1", *WHY) for action in ("reopen", "drop")],
    ("start", "Another"),
    ("note", "decision", "a: b #c"),
    ("recover", "--fresh"),
]
OWN = ("journal.jsonl", "lock.json", "spec.md", "implementation_plan.md", "archive.md")
FILES = st.sampled_from([STATE, "limiter.py", "docs/roadmap.md", *(f"specs/*/{n}" for n in OWN)])
LONG_RUN = int(os.environ.get("DIDP_SEQUENCES", "0"))


class Protocol(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.repo = None  # made by `begin`
        self.approved = set()  # the iterations for which a person has said yes

    def teardown(self):
        shutil.rmtree(self.folder)

    def run(self, *command):
        ran = self.repo.run(*command, "--json")  # a traceback ends the test here
        assert ran.status in (0, 1, 3), ran.text
        assert ran.json["next"] and all(problem["fix"] for problem in ran.json["problems"])
        return ran

    def places(self, pattern):
        return sorted(self.repo.root.glob(pattern))[-1:]

    @initialize(phase=st.sampled_from(PHASES), git=st.booleans())
    def begin(self, phase, git):
        self.repo = application(self.folder / "project", git=git)
        reach(self.repo, min(phase, "merge", key=PHASES.index))
        if PHASES.index(phase) > PHASES.index("spec_lock"):
            self.approved.add(self.repo.state["iteration"]["id"])

    @rule(command=st.sampled_from(VERBS))
    def verb(self, command):
        journals = {path: path.read_bytes() for path in self.repo.root.glob("specs/*/*.jsonl")}
        ran = self.run(*command)
        if command == ("approve",) and ran.status == 0:
            self.approved.add(ran.json["id"])
        if command[0] != "recover":
            assert all(path.read_bytes().startswith(data) for path, data in journals.items())

    @rule()
    def do_the_work(self):
        for folder in self.repo.root.glob("specs/ITER-*"):
            (folder / "spec.md").write_text(SPEC)
            (folder / "implementation_plan.md").write_text(PLAN)
        do_first_task(self.repo)
        do_second_task(self.repo)
        self.run("advance")

    @rule()
    def commit(self):
        if (self.repo.root / ".git").exists():
            self.repo.commit()

    @rule(pattern=FILES)
    def delete(self, pattern):
        for place in self.places(pattern):
            place.unlink()

    @rule(pattern=FILES, percent=st.integers(0, 99), lost=st.sampled_from([1, 40, 10**6]))
    def lose_bytes(self, pattern, percent, lost):
        for place in self.places(pattern):
            data = place.read_bytes()
            at = len(data) * percent // 100
            place.write_bytes(data[:at] + data[at + lost :])

    @rule(phase=st.sampled_from(PHASES))
    def set_the_phase_by_hand(self, phase):
        for place in self.places(STATE):
            place.write_text(re.sub(r"(?m)^  name: .*", f"  name: {phase}", place.read_text()))

    @rule()
    def take_the_way_out(self):
        """After `recover`, at most `restore` and `resume` stand before work that can go on."""
        self.run("recover")
        found = self.run("resume").json
        assert found.get("route") not in (None, "recover"), json.dumps(found)
        if found["next"].endswith("restore"):
            assert self.run("restore").status == 0
        assert self.run("recover").json["recovered"] == []

    @invariant()
    def status_changes_nothing_and_no_gate_is_passed_without_a_yes(self):
        before = self.repo.contents()
        found = self.run("status").json
        assert self.repo.contents() == before
        gate = {row["id"]: row for row in found.get("checkpoints", ())}.get("spec_lock")
        if gate and gate["claimed"] and gate["proof"] == "holds":
            assert found["id"] in self.approved


TestProtocol = Protocol.TestCase
TestProtocol.settings = settings(
    max_examples=LONG_RUN or 12,
    stateful_step_count=25 if LONG_RUN else 15,
    derandomize=not LONG_RUN,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
