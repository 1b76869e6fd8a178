"""`component: PATTERN`: a component of the game's own is new or changed, and still there."""

from didp.core.claims import Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.engines.starter import KIT
from didp.proofs import changed
from didp.proofs._files import WHOLE, missing_file
from didp.proofs._game import lost_files
from didp.proofs._trial import Trial

USAGE = Usage('component: "src/ui/**/*.vue"', fewest=1, most=None, store="checklist")


def prove(trial: Trial, patterns: list[str]) -> list[Finding]:
    files = trial.work.tree.content(patterns)
    own = {path: content for path, content in files.items() if not path.startswith(KIT)}
    if not own:
        return [missing_file("the game's screen (src/ui)", "is missing")]
    if lost := lost_files(trial):
        return lost
    before = trial.work.ledger.baselines.get(patterns[0])
    if before is None or WHOLE in before:
        return changed.prove(trial, patterns)
    if touched := sorted(path for path, content in own.items() if before.get(path) != content):
        return [Finding("holds", evidence={"files": touched})]
    message = "the game's screen shows nothing new for this feature"
    fix = "Add or change a .vue file in src/ui/, outside kit/. Then run `didp advance`."
    return [unmet(Problem("file_unchanged", message, fix))]
