"""What this package offers."""

from didp.engine.registry import AGENT, Command, Offer, Registry, Role

OFFERS = Registry(
    proofs={"reviewed": Offer("proof:prove", Role.REVIEW, needs_documents=True)},
    commands={"review": Command("command", AGENT)},
)
