"""Find the proof or the chore that a workflow.yaml names, and refuse a use that cannot work."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Literal

from didp.engine.model.workflow import Usage, Workflow
from didp.engine.proofs.context import Proof
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.workflow_rules import Keys, WorkflowMistake, nearest
from didp.system.problems import Refused, located

Kind = Literal["proof", "chore"]


def known(kind: Kind) -> list[str]:
    return list(_modules(kind))


def _modules(kind: Kind) -> dict[str, str]:
    helpers = ("asking", "check_runner", "files", "shell", "context", "shared")
    homes = ("engine", "iteration", "game")[kind == "chore" :]
    packages = [f"didp.{home}.{'proofs' if kind == 'proof' else 'actions'}" for home in homes]
    return {
        module.name: f"{package}.{module.name}"
        for package in packages
        for module in iter_modules(import_module(package).__path__)
        if module.name not in helpers
    }


def proof_named(work: LoadedRound, name: str, checkpoint: str) -> Proof:
    _refuse(work, proof_faults(work.workflow, checkpoint))
    prove: Proof = import_module(_modules("proof")[name]).prove
    return prove


def do_chores(work: LoadedRound, names: list[str], checkpoint: str, *, moving: bool) -> None:
    _refuse(work, chore_faults(work.workflow, names))
    for name in names:
        import_module(_modules("chore")[name]).run(work, moving)


def proof_faults(workflow: Workflow, checkpoint: str) -> Iterator[WorkflowMistake]:
    for index, use in enumerate(workflow.checkpoints[checkpoint].proofs):
        for name, given in ({use: []} if isinstance(use, str) else use).items():
            keys = ("checkpoints", checkpoint, "proofs", index, name)
            yield from _use_faults(workflow, "proof", name, keys)
            if _exists("proof", name):
                yield from _argument_faults(
                    name, [given] if isinstance(given, str) else given, keys
                )


def chore_faults(workflow: Workflow, only: list[str] | None = None) -> Iterator[WorkflowMistake]:
    lists: dict[Keys, list[str]] = {("abandon",): workflow.abandon}
    for id, checkpoint in workflow.checkpoints.items():
        lists["checkpoints", id, "enter"] = checkpoint.enter
        lists["checkpoints", id, "leave"] = checkpoint.leave
    for keys, names in lists.items():
        for index, name in enumerate(names):
            if only is None or name in only:
                yield from _use_faults(workflow, "chore", name, (*keys, index))


def _use_faults(workflow: Workflow, kind: Kind, name: str, keys: Keys) -> Iterator[WorkflowMistake]:
    if not _exists(kind, name):
        yield WorkflowMistake(
            keys, f"unknown_{kind}", f"unknown {kind} `{name}`", nearest(name, known(kind))
        )
    elif _usage(kind, name).documents and not workflow.documents:
        cause = f"the {kind} `{name}` needs a spec and a plan"
        yield WorkflowMistake(
            keys, "needs_documents", cause, "Add `documents: true`, or take it out."
        )
    elif (store := _usage(kind, name).store) not in (None, workflow.store):
        cause = f"the {kind} `{name}` needs the {store} store"
        yield WorkflowMistake(keys, "wrong_store", cause, "Take it out.")


def _argument_faults(name: str, arguments: list[str], keys: Keys) -> Iterator[WorkflowMistake]:
    usage = _usage("proof", name)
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


def _usage(kind: Kind, name: str) -> Usage:
    usage: Usage = getattr(import_module(_modules(kind)[name]), "USAGE", Usage())
    return usage


def _exists(kind: Kind, name: str) -> bool:
    return name in _modules(kind)


def _refuse(work: LoadedRound, faults: Iterator[WorkflowMistake]) -> None:
    for fault in faults:
        from didp.engine.storage.workflows import workflow_text
        from didp.text.yaml_tree import parse

        folder = work.project.skill_folder(work.workflow)
        line = parse(workflow_text(work.project.root, folder)).line_of(*fault.keys)
        fix = f"{fault.fix} `didp workflow check` lists every such mistake."
        raise Refused(located(fault.code, f"{folder}/workflow.yaml", line, fault.cause, fix))
