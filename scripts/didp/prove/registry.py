"""What this package offers."""

from didp.engine.registry import PERSON, Command, Registry

OFFERS = Registry(commands={"prove": Command("command", PERSON)})
