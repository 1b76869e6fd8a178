"""`start`: begin a round."""

from dataclasses import replace

from didp.engine.advance import pass_checkpoint
from didp.engine.answer import save_answer
from didp.engine.assess import assess
from didp.engine.model.route import decide
from didp.engine.model.workflow import COMPLETE, Workflow
from didp.engine.proofs.files import baselines
from didp.engine.proposals import propose_checks
from didp.engine.session import Session, Slot
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.project import CONFIG_PATH
from didp.engine.transitions import arrive, problems_of
from didp.system.problems import Problem, Refused, WrongUsage, refusal
from didp.text.escaping import clip

_COMPARING = ("changed", "component")  # the proofs that need a baseline


def start(session: Session, title: str, id: str | None) -> str:
    slot = session.slot
    if slot.error:
        raise slot.error
    workflow, last = session.workflow_to_start(slot), slot.work
    if last:
        _require_finished(session, slot, last, workflow)
    fixed_title = None if last and workflow.repeat else workflow.first_title
    if not title and not fixed_title:
        fix = "Say what the work is: `didp start '<goal>'`."
        raise WrongUsage(Problem("no_title", "there is no title", fix))
    config = session.project.config

    round = slot.store.new_round(workflow, last.round if last else None, fixed_title or title, id)
    work = LoadedRound(slot.store, round, is_new=True)
    slot.work, slot.workflow = work, workflow
    arrive(
        work,
        "start",
        f"Started: {round.title}",
        moving=True,
        workflow=workflow.name,
        title=round.title,
        base_branch=session.project.git.guess_base_branch() if slot.store.linear else None,
        baselines=baselines(work, _watched(work)) or None,
    )
    if title and fixed_title:
        save_answer(work, "name", title)
    if work.checkpoint_with(proof="checks") and not config.checks:
        work.notices.append(propose_checks(session.project.root))
    work.notices += _git_notices(work)
    return f"Started {round.id}." if slot.store.linear else f"Started: {clip(round.title, 300)}"


def _require_finished(session: Session, slot: Slot, last: LoadedRound, wanted: Workflow) -> None:
    if slot.under_way:
        message = f"{last.round.title or last.round.id} is still under way"
        fix = f"Finish it first: `didp resume --workflow {last.workflow.name}`."
        if slot.store.linear:
            fix += (
                f" The state is per branch, so {wanted.name} work that cannot wait belongs on its "
                "own branch or worktree, made from the base branch."
            )
        raise refusal("under_way", message, fix)
    assessment = assess(last, session.checks)
    if decide(assessment).route != "continue":
        unfinished = Problem("not_complete", "the last round no longer holds", "Run `didp resume`.")
        reasons = (replace(p, fix=unfinished.fix) for p in problems_of(assessment.claims))
        raise Refused(unfinished, *reasons)
    if last.current:  # it has been merged, and that is not written down yet
        pass_checkpoint(last, last.current, [])
    elif slot.store.linear and last.unjournalled():
        last.record("close", "Kept what the state said last", to=COMPLETE, quiet=True)
    session.touched.append(last)


def _git_notices(work: LoadedRound) -> list[str]:
    """What would otherwise come to light only at the merge, or in a clone."""
    git, notices = work.project.git, []
    if git.present and work.checkpoint_with(proof="merged") and git.branch != work.base_branch:
        base = work.base_branch
        said = f"It is complete once merged into {base}. If that is wrong, set" if base else "Set"
        notices.append(f"{said} `base_branch` in {CONFIG_PATH}.")
    records = [work.store.path, work.journal.path, *work.round.artifacts.values()]
    if ignored := git.ignored(records):
        notices.append(f"Git ignores {', '.join(ignored)}, which a clone needs. Mend .gitignore.")
    return notices


def _watched(work: LoadedRound) -> list[str]:
    uses = (use for id in work.sequence for use in work.checkpoint(id).proof_uses())
    changed = [pattern for name, patterns in uses if name in _COMPARING for pattern in patterns]
    return [work.place(pattern) for pattern in (*changed, *work.workflow.watch)]
