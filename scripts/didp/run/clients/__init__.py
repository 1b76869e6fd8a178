"""One adapter for each headless agent: how to start it, and how to read what it prints."""

from didp.run.clients.claude import Claude
from didp.run.clients.client import Client

CLIENTS: dict[str, type[Client]] = {"claude": Claude}
