"""What the bots' games show, in a designer's words. Nothing is claimed inside the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor

from didp.game.balance.intervals import Interval, difference, mean, proportion
from didp.game.balance.playtests import Fault, Skill, Summary

NOT_PEOPLE = "Bots are not people: they play at random, and cannot tell you what is fun."
_ENOUGH_GAMES = 30
_SLIGHT_EDGE = 0.03  # real, and too small to notice at a table
_MANY_DRAWS = 0.2
_WHAT_HAPPENED = {
    "throws": "The rules broke down",
    "stuck": "The game got stuck",
    "never_ends": "The game never ended",
    "illegal_move": "A move was offered and then not allowed",
    "nan": "A calculation gave something that is not a number",
}


@dataclass(frozen=True)
class Insight:
    topic: str
    text: str
    calls_for_change: bool = False
    fault: bool = False
    replay: str | None = None


def findings(summary: Summary) -> list[Insight]:
    found = [_fault(fault) for fault in summary.faults]
    if summary.stopped_early or not summary.finished:
        text = (
            f"The bots gave up after {_games(summary.games)}. Mend the faults to see the balance."
        )
        return [*found, Insight("stopped", text)]
    found += [*_seats(summary), _length(summary), *_endings(summary), _actions(summary)]
    return [*found, *([_skill(summary.skill, summary.players)] if summary.skill else [])]


def changes(before: Summary, after: Summary) -> list[str]:
    """What differs between two versions by more than chance."""
    if any(each.stopped_early or each.finished < _ENOUGH_GAMES for each in (before, after)):
        return ["One of the two versions has too few finished games for a comparison."]
    is_together = bool(before.all_won or after.all_won)
    asked = after.seat_questions + 2 + is_together
    said = []
    pairs = list(zip(before.shares(asked), after.shares(asked), strict=True))
    for seat, (old, new) in enumerate(pairs[: after.seat_questions]):
        if before.decided and after.decided and not difference(new, old).covers(0):
            said.append(f"Player {seat + 1}'s share of the wins went {_from_to(old, new)}.")
    old, new = (proportion(each.draws, each.finished, asked) for each in (before, after))
    if not difference(new, old).covers(0):
        said.append(f"Draws went {_from_to(old, new)} of games.")
    old, new = (proportion(each.all_won, each.finished, asked) for each in (before, after))
    if is_together and not difference(new, old).covers(0):
        said.append(f"Games that everybody wins went {_from_to(old, new)}.")
    old, new = (mean(each.lengths, asked) for each in (before, after))
    if not difference(new, old).covers(0):
        said.append(f"The average game went from {old.value:.1f} to {new.value:.1f} turns.")
    return said or ["Wins, draws and length are no further from the version before than chance."]


def span(interval: Interval) -> str:
    """Rounded outwards, so that it never looks surer than it is."""
    return f"{floor(interval.low * 100)}% to {ceil(interval.high * 100)}%"


def _fault(fault: Fault) -> Insight:
    during = f', at the action "{fault.action}"' if fault.action else ""
    what = _WHAT_HAPPENED.get(fault.kind, _WHAT_HAPPENED["throws"])
    text = f"{what} in {_games(fault.count)}{during}: {fault.message.rstrip('.')}."
    return Insight(
        "fault", f"{text} The first has the seed {fault.seed}.", True, True, fault.replay
    )


def _seats(summary: Summary) -> Iterator[Insight]:
    if not summary.decided:
        return
    fair, shares = 1 / summary.players, summary.shares()
    uneven = [(seat, share) for seat, share in enumerate(shares) if not share.covers(fair)]
    if summary.players == 2:
        uneven = [(seat, share) for seat, share in uneven if share.value > fair]
    for seat, share in uneven:
        slight = abs(share.value - fair) < _SLIGHT_EDGE
        edge = "advantage" if share.value > fair else "disadvantage"
        article = "a slight" if slight else "an" if share.value > fair else "a"
        text = (
            f"Player {seat + 1} has {article} {edge} with {summary.players} players, taking "
            f"{share.value:.0%} of the wins (likely {span(share)}) where {fair:.0%} would be fair."
        )
        yield Insight("seat", text, not slight)
    if not uneven:
        hidden = max(max(share.high - fair, fair - share.low) for share in shares)
        text = (
            f"No seat shows an advantage beyond chance. After {_games(summary.decided)} with a "
            f"winner, one of up to {ceil(hidden * 100)} percentage points could still be hiding."
        )
        yield Insight("fair", text)


def _length(summary: Summary) -> Insight:
    shortest, longest = summary.lengths[0][0], summary.lengths[-1][0]
    if shortest == longest:
        return Insight("length", f"Every game took {longest} turn{'s' * (longest != 1)}.")
    low, usual, high = (summary.length_at(fraction) for fraction in (0.1, 0.5, 0.9))
    text = f"A typical game takes {usual} turns, and most take {low} to {high}."
    return Insight("length", f"{text} The longest took {longest}.")


def _endings(summary: Summary) -> Iterator[Insight]:
    def how_often(count: int) -> str:
        rate = proportion(count, summary.finished)
        return f"{rate.value:.0%} of games (likely {span(rate)})"

    many = proportion(summary.draws, summary.finished).low > _MANY_DRAWS
    text = f"A draw ends {how_often(summary.draws)}.{' A tie-break may help.' * many}"
    yield Insight("draws", text if summary.draws else "No game was drawn.", many)
    if summary.all_won:
        yield Insight("together", f"Everybody wins in {how_often(summary.all_won)}.")
    if summary.all_lost:
        yield Insight("together", f"Everybody loses in {how_often(summary.all_lost)}.")


def _actions(summary: Summary) -> Insight:
    if not summary.actions:
        return Insight("actions", "This game's engine does not tell which actions were used.")
    unused = ", ".join(f'"{name}"' for name, games in summary.actions.items() if not games)
    if not unused:
        return Insight("actions", "Every action was used.")
    text = f"In {_games(summary.games)} the bots never used {unused}. Can a player ever get there?"
    return Insight("unused", text, summary.games >= _ENOUGH_GAMES)


def _skill(skill: Skill, players: int) -> Insight:
    if not skill.decided:
        return Insight("luck", "No game of the thinking bot had a winner and a loser to compare.")
    share, fair = skill.share, 1 / players
    result = (
        f"a thinking bot took {share.value:.0%} of the wins in {_games(skill.games)} against "
        f"random ones (likely {span(share)}), where luck alone gives {fair:.0%}."
    )
    if share.low > fair:
        caveat = "It sees hidden cards, so this overstates skill if your game has secrets."
        return Insight("skill", f"Thinking pays: {result} {caveat}")
    return Insight("luck", f"These games do not show that thinking pays: {result}")


def _from_to(old: Interval, new: Interval) -> str:
    return f"from {old.value:.0%} to {new.value:.0%}"


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"
