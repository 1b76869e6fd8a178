"""The parts that didp is made of. The engine learns of a domain only through this list."""

from typing import Final, Literal, get_args

# Each has a `registry.py`. A project installed without games lacks `game` and `hosting`.
PACKAGES = (
    "engine.proofs",
    "commands",
    "iteration",
    "checklist",
    "game",
    "hosting",
    "importing",
    "promises",
    "prove",
    "report",
    "review",
    "run",
    "install",
)

StoreName = Literal["iteration", "checklist"]  # what `store` may say in a workflow.yaml
STORE_NAMES: tuple[str, ...] = get_args(StoreName)
DEFAULT_STORE: Final = "iteration"  # also the name of the default workflow
SHIPPED_SKILLS = ("didp", "design-game", "quick-fix")
