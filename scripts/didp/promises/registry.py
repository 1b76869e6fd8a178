"""What this package offers."""

from didp.engine.registry import PERSON, Command, Offer, Registry

OFFERS = Registry(
    proofs={
        "promises": Offer("kept:prove", needs_kind="iteration"),
        "supersedes": Offer("retiring:prove", needs_documents=True),
    },
    actions={
        "near_promises": Offer("nearest:show", needs_kind="iteration"),
        "retired_promises": Offer("retiring:show", needs_documents=True),
    },
    commands={"promises": Command("command", PERSON)},
)
