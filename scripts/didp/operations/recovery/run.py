"""The order of a recovery, all of it one transaction."""

from didp.core.problems import DidpError
from didp.operations.recovery.account import Account
from didp.operations.recovery.conflicts import resolve_conflicts
from didp.operations.recovery.game import has_game, recover_game, start_game_afresh
from didp.operations.recovery.iteration import recover_iteration, start_afresh
from didp.operations.session import Request, Session, changing
from didp.proofs._checks import Checks
from didp.stores.checklist import ChecklistStore
from didp.stores.iteration import IterationStore
from didp.stores.project import Project
from didp.system import transaction


def recover(request: Request, *, fresh: bool, id: str | None) -> Account:
    with changing(request.root) as project:
        account = Account(project)
        stores = {workflow.store for workflow in project.workflows.values()}
        if not stores:
            project.workflow("iteration")  # says why no workflow could be loaded
        if not fresh:
            resolve_conflicts(account)
            if "iteration" in stores:
                recover_iteration(account, id)
            if "checklist" in stores:
                recover_game(account)
        elif _store_to_clear(request, project) == "checklist":
            start_game_afresh(account)
        else:
            start_afresh(account)
        transaction.commit(project.files)
    rebuilt = [path for path in account.unresolved if path in account.kept]
    account.unresolved = [path for path in account.unresolved if path not in rebuilt]
    if settled := [*account.resolved, *rebuilt]:
        project.git.do("update-index", "--add", "--remove", "--", *settled)
    return account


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
