"""What a confined command may do."""

import os
from typing import Literal, NamedTuple

# own: only servers that the command has started itself. A package manager may reach its registry.
# web: also other machines' web ports, from which an install may download.
# any: every service.
Network = Literal["own", "web", "any"]


class Rules(NamedTuple):
    writable: list[str]  # folders, without links in their paths
    network: Network
    report: str  # a file that gets a line for each connection that is refused

    def may_write(self, path: str) -> bool:
        return any(os.path.join(path, "").startswith(f"{folder}/") for folder in self.writable)
