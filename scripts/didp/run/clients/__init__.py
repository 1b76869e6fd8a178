"""One adapter for each headless agent: how to start it, and how to read what it prints."""

from didp.run.clients.claude import Claude
from didp.run.clients.client import Client
from didp.run.clients.codex import Codex
from didp.run.clients.copilot import Copilot
from didp.run.clients.gemini import Gemini

CLIENTS: dict[str, type[Client]] = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "copilot": Copilot,
}
