"""`record`: write the archive record, and the round's entry in the roadmap."""

import posixpath
from datetime import date
from urllib.parse import quote

from didp.engine.model.events import abandonment
from didp.engine.proofs.files import absence
from didp.engine.storage.project import reading
from didp.iteration.iteration import Iteration
from didp.iteration.proofs.archived import has_roadmap_entry
from didp.system import posix
from didp.system.resources import render
from didp.text.escaping import markdown_text

# What people add below this line survives when the record is written again.
_END = "<!-- didp rewrites what is above this line. Add your own notes below it. -->\n"


def run(work: Iteration, moving: bool) -> None:
    events = work.events()
    abandoned = ending.reason if (ending := abandonment(events)) else None
    path = work.place("{record}")
    if moving or absence(work, path):
        with reading(path):
            before = work.files.read(path) or ""
        spec = work.locked_document("spec")
        passed = {id: vars(event) for id, event in work.ledger.passed.items()}
        text = render(
            "archive.md",
            round=work.round,
            ledger={**vars(work.ledger), "passed": passed},
            phase=work.store.phase(work.round),
            today=date.today(),
            abandoned=abandoned,
            acceptance=spec.acceptance if spec else [],
            tasks=work.tasks(),
            events=[vars(event) for event in events],
        )
        ours, _, notes = before.rpartition(_END)
        if ours not in ("", text):  # somebody may have written above the line all the same
            work.files.keep_aside(path, work.place("{kept}"))
        work.files.write(path, text + _END + notes)
    if "roadmap" in work.round.artifacts:
        _add_roadmap_entry(work, path, "abandoned" if abandoned else "done")


def _add_roadmap_entry(work: Iteration, record: str, outcome: str) -> None:
    roadmap = work.round.artifacts["roadmap"]
    link = quote(posix.relative(record, posixpath.dirname(roadmap) or "."))
    entry = f"- [{work.round.id}]({link}), "
    known = has_roadmap_entry(work)
    text = work.files.read(roadmap) or render("roadmap.md")
    if known:  # it may have been archived with the other outcome
        other = "abandoned" if outcome == "done" else "done"
        work.files.write(roadmap, text.replace(f"{entry}{other}", f"{entry}{outcome}"))
        return
    last_line = text.rstrip().rpartition("\n")[2]
    gap = "\n" if last_line.startswith("- ") else "\n\n"
    goal = f": {markdown_text(work.round.title)}" if work.round.title else ""
    work.files.write(roadmap, f"{text.rstrip()}{gap}{entry}{outcome}{goal}\n")
