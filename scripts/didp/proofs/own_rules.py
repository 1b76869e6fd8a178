"""`own_rules: PATTERN`: the game has rules, and they are not the untouched starter's."""

from didp.core.claims import Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.engines.starter import is_untouched
from didp.proofs import changed
from didp.proofs._files import absence, missing_file
from didp.proofs._game import lost_files
from didp.proofs._trial import Trial

USAGE = Usage('own_rules: "src/rules/*.ts"', fewest=1, most=None, store="checklist")
_USUAL = [f"src/rules/{name}.ts" for name in ("game", "elements", "actions", "flow", "index")]


def prove(trial: Trial, patterns: list[str]) -> list[Finding]:
    work = trial.work
    if absence(work, patterns[0]):
        return [missing_file("the code of the rules (src/rules)", "is missing")]
    if lost := lost_files(trial):
        return lost
    if is_untouched(work.files):
        message = "the rules are still those of the sample game"
        fix = "Turn src/rules/ into the designer's game, then run `didp advance`."
        return [unmet(Problem("starter_untouched", message, fix), firm=True)]
    present = [path for path in _USUAL if not absence(work, path)]
    return [Finding("holds", evidence={"files": present}), *changed.prove(trial, patterns)]
