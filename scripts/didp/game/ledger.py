"""A game's own events, and what they add to the ledger."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from didp.engine.model.events import Answered, Event, Noted, Proven, Started
from didp.engine.model.ledger import Ledger
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.rules_folder import USUAL_RULES, rules_folder
from didp.text.naming import Hashes

KeptAs = Literal["before", "playable", "after"]


class Kept(Event, name="kept"):
    """A version was put aside: as a feature began, as it became playable, or after an undo."""

    path: str
    role: KeptAs
    title: str | None = None  # with `before`: of the phase that had just ended


class Built(Event, name="built"):
    text: str


class Undone(Event, name="undo"):
    aside: str  # the version that it replaced
    version: int | None = None  # which of the phase's playable ones; None: the whole phase went


class Redone(Event, name="redo"):
    """It cancels the newest undo that still stands."""

    aside: str  # the version that it replaced
    version: int | None = None  # as in that undo


class Updated(Event, name="update_game"):
    """The game got a newer engine, shell and kit. Two zip files hold the files that changed."""

    before: str = ""
    after: str = ""
    taken_back: bool = False  # it cancels the update before it


class Playable(NamedTuple):
    """A version that was finished, and what it was proven by."""

    event: Kept
    passed: dict[str, Proven]
    baselines: dict[str, Hashes]
    answers: dict[str, str]


@dataclass
class GameLedger(Ledger):
    playable: list[Playable] = field(default_factory=list)  # oldest first; `undo` drops the newest
    undone: list[tuple[list[Playable], Playable]] = field(default_factory=list)  # for `redo`

    def apply(self, event: Event) -> None:
        super().apply(event)
        match event:
            case Kept() if event.role == "playable":
                self.playable.append(self._as_it_stands(event))
            case Undone(version=int(version)):
                self.undone.append((self.playable, self._as_it_stands(self.playable[-1].event)))
                self.playable = self.playable[: version + 1]
                self._return_to(self.playable[version])
            case Redone(version=int()):
                self.playable, as_it_stood = self.undone.pop()
                self._return_to(as_it_stood)

    def _as_it_stands(self, event: Kept) -> Playable:
        return Playable(event, dict(self.passed), dict(self.baselines), dict(self.answers))

    def _return_to(self, kept: Playable) -> None:
        self.passed, self.baselines = dict(kept.passed), dict(kept.baselines)
        self.answers = dict(kept.answers)


class GamePhase(LoadedRound):
    ledger: GameLedger

    def place(self, text: str) -> str:
        """A BoardSmith game may keep its rules in another folder than the usual one."""
        if text.startswith(USUAL_RULES):
            text = rules_folder(self.project.root) + text.removeprefix(USUAL_RULES)
        return super().place(text)


def game_events(work: LoadedRound) -> list[Event]:
    """The events of all phases since the interview was last begun, without the undone ones."""
    events = work.journal.events
    starts = (n for n, e in enumerate(events) if isinstance(e, Started) and e.round == "phase-1")
    return not_undone(events[max(starts, default=0) :])


def not_undone(events: list[Event]) -> list[Event]:
    """Without the events that an `undo` took back. Notes and the game's name stay."""
    left: list[Event] = []
    for event in without_redone(events):
        if not isinstance(event, Undone):
            left.append(event)
            continue
        if event.version is None:
            cuts = [n for n, each in enumerate(left) if isinstance(each, Started)][-1:]
        else:
            kept = ((n, e) for n, e in enumerate(left) if isinstance(e, Kept))
            cuts = [n + 1 for n, e in kept if (e.round, e.role) == (event.round, "playable")]
            cuts = cuts[event.version :]
        if cuts:
            left[cuts[0] :] = filter(_outlives_undo, left[cuts[0] :])
    return left


def without_redone(events: list[Event]) -> list[Event]:
    """Without each `redo`, and the `undo` that it cancelled."""
    left: list[Event] = []
    for event in events:
        if not isinstance(event, Redone):
            left.append(event)
        elif undos := [n for n, each in enumerate(left) if isinstance(each, Undone)]:
            del left[undos[-1]]
    return left


def _outlives_undo(event: Event) -> bool:
    return isinstance(event, Noted) or (isinstance(event, Answered) and event.key == "name")
