"""`listed: acceptance | tasks`: the spec or the plan has such items, and each can be read."""

from didp.core.claims import HOLDS, Finding
from didp.core.workflow import Usage
from didp.proofs._files import flaw
from didp.proofs._trial import Trial

USAGE = Usage(
    "listed: acceptance", fewest=1, most=2, choices=("acceptance", "tasks"), documents=True
)
_LISTS = {
    "acceptance": ("{spec}", "Acceptance", "- A1 What a user can observe"),
    "tasks": ("{plan}", "Tasks", "- T1 What to do"),
}


def prove(trial: Trial, names: list[str]) -> list[Finding]:
    findings = []
    for name in names:
        place, title, example = _LISTS[name]
        path = trial.work.place(place)
        document = trial.work.project.document(path)
        if document is None or not any(heading.filled for heading in document.sections(title)):
            continue  # the proof `section` says so
        findings += [flaw(path, each.line, each.cause, each.fix) for each in document.flaws]
        if not getattr(document, name) and not document.flaws:
            cause, line = f"the section {title} has no items", document.sections(title)[0].line
            findings.append(
                flaw(path, line, cause, f"List them like `{example}`.", "section_empty")
            )
    return findings or [HOLDS]
