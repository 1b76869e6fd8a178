"""Move a game's code from one version to another, and leave alone what is not part of that."""

from dataclasses import dataclass, field

from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions
from didp.game.merging import merged, same_text

_MOST_NAMED = 12


@dataclass
class Moved:
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    overwritten: list[str] = field(default_factory=list)  # with edits that could not be kept
    left: list[str] = field(default_factory=list)

    def account(self) -> list[str]:
        rows = {
            "Changed": self.changed,
            "Removed": self.removed,
            "Brought back": self.restored,
            f"Your later edits could not stay in these, and are in {versions.FOLDER}": (
                self.overwritten
            ),
            "Left as they are": self.left,
        }
        return [f"{label}: {_named(paths)}." for label, paths in rows.items() if paths]


def move_code(work: LoadedRound, start: dict[str, bytes], goal: dict[str, bytes]) -> Moved:
    """Make the change that leads from `start` to `goal`. Edits that were made since stay."""
    now, moved = versions.present(work), Moved()
    for path in sorted({*start, *goal, *now}):
        mine, was, wanted = now.get(path), start.get(path), goal.get(path)
        if same_text(mine, wanted):
            continue
        # Nobody can tell who added a picture, and one that is not used does no harm.
        is_designers = mine is not None and not versions.is_code(path)
        if is_designers or same_text(was, wanted):
            if mine is not None:
                moved.left.append(path)
            continue
        if mine is not None and not same_text(mine, was):
            both = merged(path, mine, was, wanted) if was and wanted else None
            if both is None:
                moved.overwritten.append(path)
            wanted = both or wanted
        work.files.write_bytes(path, wanted)
        if mine is None:
            moved.restored.append(path)
        elif wanted is None:
            moved.removed.append(path)
        else:
            moved.changed.append(path)
    return moved


def _named(paths: list[str]) -> str:
    named, more = ", ".join(paths[:_MOST_NAMED]), len(paths) - _MOST_NAMED
    return f"{named} and {more} more" if more > 0 else named
