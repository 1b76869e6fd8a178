"""`exists: PATH...`: each file is there and not empty. A pattern needs one such file."""

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file

USAGE = Usage("exists: CHANGELOG.md", fewest=1, most=None)


def prove(context: ProofContext, paths: list[str]) -> list[Finding]:
    absent = {path: absence(context.work, path) for path in paths}
    return [missing_file(path, why) if why else HOLDS for path, why in absent.items()]
