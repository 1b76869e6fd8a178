"""What a recovery used, kept and could not bring back."""

from dataclasses import dataclass, field
from typing import Literal

from didp.engine.storage.project import Project

Source = Literal["journal", "git", "artifacts", "merge", "fresh"]


@dataclass(frozen=True)
class Mended:
    file: str
    source: Source
    message: str


@dataclass
class RecoveryReport:
    project: Project
    mended: list[Mended] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # the copy of each file as it was found
    lost: list[str] = field(default_factory=list)
    resolved: list[str] = field(default_factory=list)  # paths that git is to hear of
    unresolved: list[str] = field(default_factory=list)  # conflicts that are a person's to settle

    def keep(self, path: str) -> None:
        if path not in self.kept and (copy := self.project.files.keep_aside(path)):
            self.kept[path] = copy

    def replace(self, path: str, data: bytes | None) -> None:
        self.keep(path)
        self.project.files.write_bytes(path, data)

    def say(self, path: str, source: Source, message: str) -> None:
        self.mended.append(Mended(path, source, message))

    def bytes_of(self, path: str) -> bytes:
        """A file of any size and in any state."""
        return self.project.files.read_bytes(path, limit=1 << 40) or b""

    def remains_of(self, path: str) -> str:
        """What can still be made out in a damaged file."""
        return self.bytes_of(path).replace(b"\0", b"").decode(errors="replace")
