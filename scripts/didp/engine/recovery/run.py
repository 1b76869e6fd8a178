"""The order of a recovery, all of it one transaction."""

from didp.checklist.store import ChecklistStore
from didp.engine.proofs.check_runner import Checks
from didp.engine.recovery.conflicts import resolve_conflicts
from didp.engine.recovery.report import RecoveryReport
from didp.engine.session import Request, Session, changing
from didp.engine.storage.project import Project
from didp.game.recovery import has_game, recover_game, start_game_afresh
from didp.iteration.recovery.rebuild import recover_iteration, start_afresh
from didp.iteration.store import IterationStore
from didp.system import transaction
from didp.system.problems import DidpError


def recover(request: Request, *, fresh: bool, id: str | None) -> RecoveryReport:
    with changing(request.root) as project:
        report = RecoveryReport(project)
        stores = {workflow.store for workflow in project.workflows.values()}
        if not stores:
            project.workflow("iteration")  # says why no workflow could be loaded
        if not fresh:
            resolve_conflicts(report)
            if "iteration" in stores:
                recover_iteration(report, id)
            if "checklist" in stores:
                recover_game(report)
        elif _store_to_clear(request, project) == "checklist":
            start_game_afresh(report)
        else:
            start_afresh(report)
        transaction.commit(project.files)
    rebuilt = [path for path in report.unresolved if path in report.kept]
    report.unresolved = [path for path in report.unresolved if path not in rebuilt]
    if settled := [*report.resolved, *rebuilt]:
        project.git.do("update-index", "--add", "--remove", "--", *settled)
    return report


def _store_to_clear(request: Request, project: Project) -> str:
    """Only one: the one that is named, else the damaged one, else the one that is under way."""
    if request.workflow:
        return project.workflow(request.workflow).store
    try:
        IterationStore(project).read()
    except DidpError:
        if not has_game(ChecklistStore(project)):
            return "iteration"
    session = Session(request, project, Checks("none"))
    damaged = [slot for slot in session.slots.values() if slot.error]
    return (damaged[0] if len(damaged) == 1 else session.slot).workflow.store
