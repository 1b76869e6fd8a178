"""What this package offers."""

from didp.engine.registry import AGENT, Command, Offer, Registry, Role

OFFERS = Registry(
    proofs={
        "reviewed": Offer("proof:prove", Role.REVIEW, needs_documents=True, needs_action="lock")
    },
    commands={"review": Command("command", AGENT)},
)
