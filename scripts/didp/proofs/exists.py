"""`exists: PATH...`: each file is there and not empty. A pattern needs one such file."""

from didp.core.claims import HOLDS, Finding
from didp.core.workflow import Usage
from didp.proofs._files import absence, missing_file
from didp.proofs._trial import Trial

USAGE = Usage("exists: CHANGELOG.md", fewest=1, most=None)


def prove(trial: Trial, paths: list[str]) -> list[Finding]:
    absent = {path: absence(trial.work, path) for path in paths}
    return [missing_file(path, why) if why else HOLDS for path, why in absent.items()]
