"""`section: [FILE, HEADING...]`: each of these sections of a Markdown file says something."""

from didp.core.claims import HOLDS, Finding
from didp.core.workflow import Usage
from didp.proofs._files import flaw, missing_file
from didp.proofs._trial import Trial

USAGE = Usage("section: [NOTES.md, Heading]", fewest=2, most=None)


def prove(trial: Trial, arguments: list[str]) -> list[Finding]:
    path, *titles = arguments
    document = trial.work.project.document(path)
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
