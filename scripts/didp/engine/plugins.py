"""Find the proof or the action that a workflow.yaml names, and refuse a use that cannot work."""

from collections.abc import Iterator, Mapping
from typing import Literal

from didp.engine.model.workflow import Workflow
from didp.engine.registry import Offer, Role, load, provides, registry
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.workflow_rules import Keys, WorkflowMistake
from didp.system.problems import Refused, located
from didp.text.naming import suggestion

Sort = Literal["proof", "action"]
_CODE_IF_UNKNOWN = {"proof": "unknown_proof", "action": "unknown_chore"}  # scripts match on these


def known(sort: Sort) -> Mapping[str, Offer]:
    return registry().proofs if sort == "proof" else registry().actions


def proofs_of(work: LoadedRound, id: str) -> list[tuple[Offer, list[str]]]:
    """Each with its arguments. A gate that the config or the state asks for comes last."""
    _refuse(work, proof_faults(work.workflow, id))
    checkpoint, offers = work.checkpoint(id), known("proof")
    proofs = [(offers[name], arguments) for name, arguments in checkpoint.proof_uses()]
    gated = id in work.workflow.gates(work.config.approvals) or not work.round.auto_advance
    if gated and not provides(checkpoint, Role.APPROVAL):
        proofs += [(offer, []) for offer in offers.values() if offer.provides is Role.APPROVAL]
    return proofs


def run_actions(
    work: LoadedRound, names: list[str], *, moving: bool, only: Role | None = None
) -> None:
    """An action stages files. Unless the work is `moving`, it only puts back what is missing."""
    _refuse(work, action_faults(work.workflow, names))
    for offer in (known("action")[name] for name in names):
        if only in (None, offer.provides):
            load(offer)(work, moving)


def proof_faults(workflow: Workflow, checkpoint: str) -> Iterator[WorkflowMistake]:
    for index, use in enumerate(workflow.checkpoints[checkpoint].proofs):
        for name, given in ({use: []} if isinstance(use, str) else use).items():
            keys = ("checkpoints", checkpoint, "proofs", index, name)
            yield from _use_faults(workflow, "proof", name, keys)
            if name in known("proof"):
                yield from _argument_faults(
                    name, [given] if isinstance(given, str) else given, keys
                )


def action_faults(workflow: Workflow, only: list[str] | None = None) -> Iterator[WorkflowMistake]:
    lists: dict[Keys, list[str]] = {("abandon",): workflow.abandon}
    for id, checkpoint in workflow.checkpoints.items():
        lists["checkpoints", id, "enter"] = checkpoint.enter
        lists["checkpoints", id, "leave"] = checkpoint.leave
    for keys, names in lists.items():
        for index, name in enumerate(names):
            if only is None or name in only:
                yield from _use_faults(workflow, "action", name, (*keys, index))


def _use_faults(workflow: Workflow, sort: Sort, name: str, keys: Keys) -> Iterator[WorkflowMistake]:
    if not (offer := known(sort).get(name)):
        fix = suggestion(name, known(sort))
        yield WorkflowMistake(keys, _CODE_IF_UNKNOWN[sort], f"unknown {sort} `{name}`", fix)
    elif offer.needs_documents and not workflow.documents:
        cause, fix = f"the {sort} `{name}` needs a spec and a plan", "Add `documents: true`"
        yield WorkflowMistake(keys, "needs_documents", cause, f"{fix}, or take it out.")
    elif offer.needs_kind and (store := registry().kinds[offer.needs_kind].store) != workflow.store:
        cause = f"the {sort} `{name}` needs the {store} store"
        yield WorkflowMistake(keys, "wrong_store", cause, "Take it out.")


def _argument_faults(name: str, arguments: list[str], keys: Keys) -> Iterator[WorkflowMistake]:
    usage = known("proof")[name]
    fewest, most, example = usage.fewest, usage.most, usage.example or name
    if len(arguments) < fewest:
        cause = f"needs at least {fewest} argument{'s' * (fewest > 1)}"
    elif most is not None and len(arguments) > most:
        cause = f"takes {f'at most {most}' if most else 'no'} arguments"
    elif not all(each.strip() and "\0" not in each for each in arguments):
        cause = "has an argument that is empty or not text"
    elif usage.choices and not set(usage.choices).issuperset(arguments):
        cause = f"takes {' or '.join(f'`{choice}`' for choice in usage.choices)}"
    else:
        return
    yield WorkflowMistake(
        keys, "bad_arguments", f"the proof `{name}` {cause}", f"Write it like `{example}`."
    )


def _refuse(work: LoadedRound, faults: Iterator[WorkflowMistake]) -> None:
    for fault in faults:
        from didp.engine.storage.workflows import workflow_text
        from didp.text.yaml_tree import parse

        folder = work.project.skill_folder(work.workflow)
        line = parse(workflow_text(work.project.root, folder)).line_of(*fault.keys)
        fix = f"{fault.fix} `didp workflow check` lists every such mistake."
        path, check = f"{folder}/workflow.yaml", "didp workflow check"
        raise Refused(located(fault.code, path, line, fault.cause, fix, check))
