"""`action: PATTERN`: the rules changed, and the engine has each new action that was named."""

import re

from didp.engine.model.claims import Finding, unmet
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file
from didp.engine.proofs.of_files import changed
from didp.game.proofs import typecheck
from didp.game.proofs.changes import without_comments
from didp.game.proofs.shared import checked, new_action
from didp.game.runtimes import runtime_for
from didp.proving.verdict import Outcome
from didp.system.problems import Problem

ACTIONS = "src/rules/actions.ts"
_ANY_ACTION = re.compile(r"\bAction\b[^\n]*\.create\b|\bexport\s")


def new_actions(context: ProofContext) -> list[str]:
    """Return the names that `didp answer action` was given."""
    return (new_action(context) or "").replace(",", " ").split()


def prove(context: ProofContext, patterns: list[str]) -> list[Finding]:
    work, names = context.work, new_actions(context)
    actions = work.place(ACTIONS)
    if why := absence(work, actions):
        return [missing_file(actions, why)]
    code = without_comments(work.files.read_bytes(actions) or b"")
    absent = [
        name for name in names if not re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", code)
    ]
    if absent or not (names or _ANY_ACTION.search(code)):
        what = f"the action `{absent[0]}` is not" if absent else "there is no action"
        fix = "Write it, or give its real name with `didp answer action NAME`."
        problem = Problem("action_missing", f"{what} in {actions}", fix)
        return [unmet(problem, applies_to_adopted=True)]
    findings = changed(context, patterns)
    if names and all(finding.passes for finding in findings):
        findings.append(_registered(context, names))
    return findings


def _registered(context: ProofContext, names: list[str]) -> Finding:
    runtime = runtime_for(context.work.project.root)
    found = checked(
        context,
        "the rules",
        f"list the actions, on {runtime.name} {runtime.version()}",
        lambda: Outcome(data={"actions": runtime.run("actions", timeout_seconds=120)["actions"]}),
    )
    if found.fails_by("command") and _is_a_type_error(context):
        return Finding("unchecked")  # one fault is one repair, and the type check words it best
    if found.verdict != "holds":
        return found
    absent = [name for name in names if name not in found.evidence["actions"]]
    if not absent:
        return found
    message = f"the action `{absent[0]}` is written, but the game does not offer it"
    fix = f"Register it, as {runtime.reference} shows. Then run `didp advance`."
    return unmet(Problem("action_unregistered", message, fix), applies_to_adopted=True)


def _is_a_type_error(context: ProofContext) -> bool:
    claimed = map(context.work.checkpoint, context.work.round.claimed)
    is_claimed = any(name == "typecheck" for point in claimed for name, _ in point.proof_uses())
    return is_claimed and any(f.fails_by("command") for f in typecheck.prove(context, []))
