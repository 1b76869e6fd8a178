"""`section: [FILE, HEADING...]`: each of these sections of a Markdown file says something."""

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import flaw, missing_file

USAGE = Usage("section: [NOTES.md, Heading]", fewest=2, most=None)


def prove(context: ProofContext, arguments: list[str]) -> list[Finding]:
    path, *titles = arguments
    document = context.work.project.document(path)
    if document is None:
        return [missing_file(path, "is missing")]
    findings = []
    for title in titles:
        found = document.sections(title)
        if not found:
            cause, fix = f"there is no section {title}", f"Add `## {title}` and fill it in."
            findings.append(flaw(path, None, cause, fix, "section_missing"))
        elif not any(heading.filled for heading in found):
            cause = f"the section {title} is not filled in"
            findings.append(flaw(path, found[0].line, cause, "Write it.", "section_empty"))
    return findings or [HOLDS]
