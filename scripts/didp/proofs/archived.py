"""`archived`: the archive record exists, and the roadmap has the round's entry."""

import re

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._files import absence
from didp.proofs._trial import Trial
from didp.stores.project import reading
from didp.stores.work import Work

USAGE = Usage(store="iteration")
_FIX = "Run `didp resume`, which writes it again."


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    record, roadmap = work.place("{record}"), work.round.artifacts.get("roadmap")
    findings = []
    if why := absence(work, record):
        findings.append(unmet(Problem("file_missing", f"{record} {why}", _FIX, record)))
    if roadmap and not has_roadmap_entry(work):
        message = f"{roadmap} has no entry for {work.round.id}"
        findings.append(unmet(Problem("entry_missing", message, _FIX, roadmap)))
    return findings or [HOLDS]


def has_roadmap_entry(work: Work) -> bool:
    with reading(roadmap := work.round.artifacts["roadmap"]):
        text = work.files.read(roadmap) or ""
    return re.search(rf"{re.escape(work.round.id)}(?![\w-])", text) is not None
