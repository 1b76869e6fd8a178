"""`action: PATTERN`: the rules changed, and the engine has the new action, if one was named."""

import re

from didp.core.claims import Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.engines import engine_for
from didp.proofs import changed, typecheck
from didp.proofs._checks import Outcome
from didp.proofs._files import absence, missing_file
from didp.proofs._game import checked, new_action
from didp.proofs._trial import Trial

USAGE = Usage('action: "src/rules/*.ts"', fewest=1, most=None, store="checklist")
ACTIONS = "src/rules/actions.ts"
_ANY_ACTION = re.compile(r"\bAction\b[^\n]*\.create\b|\bexport\s")
_COMMENT = re.compile(r"/\*.*?\*/|(?<!:)//[^\n]*", re.DOTALL)


def prove(trial: Trial, patterns: list[str]) -> list[Finding]:
    work, name = trial.work, new_action(trial)
    if why := absence(work, ACTIONS):
        return [missing_file(ACTIONS, why)]
    code = _COMMENT.sub("", (work.files.read_bytes(ACTIONS) or b"").decode(errors="replace"))
    if not re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])" if name else _ANY_ACTION, code):
        what = f"the action `{name}` is not" if name else "there is no action"
        fix = "Write it, or give its real name with `didp answer action NAME`."
        return [unmet(Problem("action_missing", f"{what} in {ACTIONS}", fix), firm=True)]
    findings = changed.prove(trial, patterns)
    if name and all(finding.passes for finding in findings):
        findings.append(_registered(trial, name))
    return findings


def _registered(trial: Trial, name: str) -> Finding:
    engine = engine_for(trial.work.project.root)
    found = checked(
        trial,
        "the rules",
        f"list the actions, on {engine.name} {engine.version()}",
        lambda: Outcome(data={"actions": engine.run("actions", timeout_seconds=120)["actions"]}),
    )
    if found.fails_by("command") and _is_a_type_error(trial):
        return Finding("unchecked")  # one fault is one repair, and the type check words it best
    if found.verdict != "holds" or name in found.evidence["actions"]:
        return found
    message = f"the action `{name}` is written, but the game does not offer it"
    fix = f"Register it, as {engine.reference} shows. Then run `didp advance`."
    return unmet(Problem("action_unregistered", message, fix), firm=True)


def _is_a_type_error(trial: Trial) -> bool:
    is_claimed = trial.work.checkpoint_with(proof="typecheck") in trial.work.round.claimed
    return is_claimed and any(f.fails_by("command") for f in typecheck.prove(trial, []))
