"""Find the proof or the chore that a workflow.yaml names."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Literal

from didp.core.problems import Refused, located
from didp.proofs._trial import Proof
from didp.stores.work import Work

Kind = Literal["proof", "chore"]


def known(kind: Kind) -> list[str]:
    modules = iter_modules(import_module(f"didp.{kind}s").__path__)
    return [module.name for module in modules if not module.name.startswith("_")]


def proof_named(work: Work, name: str, checkpoint: str) -> Proof:
    prove: Proof = _module(work, "proof", name, checkpoint).prove
    return prove


def do_chores(work: Work, names: list[str], checkpoint: str, *, moving: bool) -> None:
    for name in names:
        _module(work, "chore", name, checkpoint).run(work, moving)


def _module(work: Work, kind: Kind, name: str, checkpoint: str) -> ModuleType:
    qualified = f"didp.{kind}s.{name}"
    if name.isidentifier() and not name.startswith("_"):
        try:
            return import_module(qualified)
        except ModuleNotFoundError as error:
            if error.name != qualified:
                raise
    from didp.formats.schema import suggestion

    path = f"{work.project.skill_folder(work.workflow)}/workflow.yaml"
    line = work.project.line_in_yaml(path, "checkpoints", checkpoint, f"{kind}s")
    fix = suggestion(name, known(kind))
    raise Refused(located(f"unknown_{kind}", path, line, f"unknown {kind} `{name}`", fix))
