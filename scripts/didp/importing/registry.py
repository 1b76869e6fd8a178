"""What this package offers."""

from didp.engine.registry import Offer, Registry

OFFERS = Registry(
    proofs={"clarified": Offer("clarified:prove", needs_documents=True)},
    start_options={"source": Offer("from_option")},
)
