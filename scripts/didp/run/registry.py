"""What this package offers. Its event is here, to be known before any journal is read."""

from didp.engine.model.events import Event
from didp.engine.registry import PERSON, Command, Registry

OFFERS = Registry(commands={"run": Command("command", PERSON)})


class Ran(Event, name="run"):
    agent: str
    stopped: str
    steps: int
    seconds: int
    cost: float | None = None
