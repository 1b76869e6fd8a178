"""`own_rules: PATTERN`: the game has rules, and they are not the untouched starter's."""

from didp.engine.model.claims import Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs import changed
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file
from didp.game.proofs.shared import lost_files
from didp.game.runtimes.starter import is_untouched
from didp.system.problems import Problem

USAGE = Usage('own_rules: "src/rules/*.ts"', fewest=1, most=None, store="checklist")
_USUAL = [f"src/rules/{name}.ts" for name in ("game", "elements", "actions", "flow", "index")]


def prove(context: ProofContext, patterns: list[str]) -> list[Finding]:
    work = context.work
    if absence(work, patterns[0]):
        return [missing_file("the code of the rules (src/rules)", "is missing")]
    if lost := lost_files(context):
        return lost
    if is_untouched(work.files):
        message = "the rules are still those of the sample game"
        fix = "Turn src/rules/ into the designer's game, then run `didp advance`."
        return [unmet(Problem("starter_untouched", message, fix), applies_to_adopted=True)]
    present = [path for path in _USUAL if not absence(work, path)]
    return [Finding("holds", evidence={"files": present}), *changed.prove(context, patterns)]
