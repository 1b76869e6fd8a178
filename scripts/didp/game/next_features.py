"""Gather what a game could get next. A new source is one more function in `_SOURCES`."""

from collections.abc import Iterator

from didp.checklist.store import game_events
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.balance.store import current_findings
from didp.game.design_store import read_design
from didp.game.options import Option, ranked, same_work
from didp.text.escaping import clip

_MOST_SHOWN = 6
_ORDER_EXPLAINED = "Fixes come first, then the ideas that have waited longest."


def options_text(work: LoadedRound) -> str:
    options = ranked([option for source in _SOURCES for option in source(work)])
    if not options:
        return "Nothing is waiting to be fixed or added."
    lines = [
        f"{number}. {clip(option.text, 160)} ({option.kind}{', recommended' * (number == 1)})"
        for number, option in enumerate(options[:_MOST_SHOWN], 1)
    ]
    more = [f"And {len(options) - _MOST_SHOWN} more."] * (len(options) > _MOST_SHOWN)
    return "\n".join(["**What could come next:**", *lines, *more, _ORDER_EXPLAINED])


def _fixes(work: LoadedRound) -> Iterator[Option]:
    """A fix is open until a phase of that name is built, or the designer says that it works."""
    noted = [e for e in game_events(work) if e["event"] in ("note", "built")]
    for index, event in enumerate(noted):
        closing = (e["text"] for e in noted[index:] if e.get("kind", "works") == "works")
        if event.get("kind") == "fix" and not any(same_work(event["text"], c) for c in closing):
            yield Option("fix", event["text"])


def _ideas(work: LoadedRound) -> Iterator[Option]:
    events = work.events()
    built = max((n for n, event in enumerate(events) if event["event"] == "built"), default=0)
    new = {event["text"] for event in events[built:] if event.get("kind") == "idea"}
    design = read_design(work.project)
    for idea in design.ideas if design else ():
        if not idea.done:
            yield Option("new idea" if idea.text in new else "backlog", idea.text)


def _balance(work: LoadedRound) -> Iterator[Option]:
    built = [event["text"] for event in game_events(work) if event["event"] == "built"]
    for row in current_findings(work.files):
        if not any(same_work(row["text"], title) for title in built):
            yield Option("fix" if row.get("fault") else "from the bots", row["text"])


_SOURCES = (_fixes, _balance, _ideas)
