"""`component: PATTERN`: a component of the game's own is new or changed, and still there."""

from didp.engine.model.claims import Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs import changed
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import WHOLE, missing_file
from didp.game.proofs.shared import lost_files
from didp.game.runtimes.starter import KIT
from didp.system.problems import Problem

USAGE = Usage('component: "src/ui/**/*.vue"', fewest=1, most=None, store="checklist")


def prove(context: ProofContext, patterns: list[str]) -> list[Finding]:
    files = context.work.tree.content(patterns)
    own = {path: content for path, content in files.items() if not path.startswith(KIT)}
    if not own:
        return [missing_file("the game's screen (src/ui)", "is missing")]
    if lost := lost_files(context):
        return lost
    before = context.work.ledger.baselines.get(patterns[0])
    if before is None or WHOLE in before:
        return changed.prove(context, patterns)
    if touched := sorted(path for path, content in own.items() if before.get(path) != content):
        return [Finding("holds", evidence={"files": touched})]
    message = "the game's screen shows nothing new for this feature"
    fix = "Add or change a .vue file in src/ui/, outside kit/. Then run `didp advance`."
    return [unmet(Problem("file_unchanged", message, fix))]
