"""`listed: acceptance | tasks`: the spec or the plan has such items, and each can be read."""

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import flaw

USAGE = Usage(
    "listed: acceptance", fewest=1, most=2, choices=("acceptance", "tasks"), documents=True
)
_LISTS = {
    "acceptance": ("{spec}", "Acceptance", "- A1 What a user can observe"),
    "tasks": ("{plan}", "Tasks", "- T1 What to do"),
}


def prove(context: ProofContext, names: list[str]) -> list[Finding]:
    findings = []
    for name in names:
        place, title, example = _LISTS[name]
        path = context.work.place(place)
        document = context.work.project.document(path)
        if document is None or not any(heading.filled for heading in document.sections(title)):
            continue  # the proof `section` says so
        findings += [flaw(path, each.line, each.cause, each.fix) for each in document.flaws]
        if not getattr(document, name) and not document.flaws:
            cause, line = f"the section {title} has no items", document.sections(title)[0].line
            findings.append(
                flaw(path, line, cause, f"List them like `{example}`.", "section_empty")
            )
    return findings or [HOLDS]
