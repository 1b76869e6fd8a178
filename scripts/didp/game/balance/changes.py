"""What differs between two versions of the rules by more than chance."""

from collections.abc import Collection, Iterator

from didp.game.balance.cards import CardEffect
from didp.game.balance.intervals import Interval, difference, mean, proportion
from didp.game.balance.playtests import Summary, histogram
from didp.game.balance.wording import from_to, percent

_MOST_CARDS = 5


def changes(before: Summary, after: Summary, tried: Collection[str] = ()) -> list[str]:
    """The `tried` cards are reported even if nothing came of the trial."""
    if not (before.is_comparable and after.is_comparable):
        return ["One of the two versions has too few finished games for a comparison."]
    overall = list(_overall(before, after))
    nothing = "Wins, draws and length differ no more than chance could explain."
    cards = _compared(before.card_effects, after.card_effects, tried)
    return [*_choices(before, after, tried), *cards, *(overall or [nothing])]


def _choices(before: Summary, after: Summary, tried: Collection[str]) -> Iterator[str]:
    earlier = {(choice.kind, choice.name): options for choice, options in before.choice_effects}
    for choice, options in after.choice_effects:
        for text in _compared(earlier.get((choice.kind, choice.name), []), options, tried):
            yield f"{after.title_of(choice)}, {text}"


def _overall(before: Summary, after: Summary) -> Iterator[str]:
    is_together = bool(before.all_won or after.all_won)
    has_scores = bool(before.winning_scores and after.winning_scores)
    asked = after.seat_questions + 2 + is_together + has_scores
    pairs = list(zip(before.shares(asked), after.shares(asked), strict=True))
    for seat, (old, new) in enumerate(pairs[: after.seat_questions]):
        if before.decided and after.decided and _differ(old, new):
            yield f"Player {seat + 1}'s share of the wins went {_shares(old, new)}."
    old, new = (proportion(each.draws, each.finished, asked) for each in (before, after))
    if _differ(old, new):
        yield f"Draws went {_shares(old, new)} of games."
    old, new = (proportion(each.all_won, each.finished, asked) for each in (before, after))
    if is_together and _differ(old, new):
        yield f"Games that everybody wins went {_shares(old, new)}."
    old, new = (mean(histogram(each.turns), asked) for each in (before, after))
    if _differ(old, new):
        yield f"The average game went {from_to(old.value, new.value, digits=1)} turns."
    if has_scores:
        old, new = (mean(histogram(each.winning_scores), asked) for each in (before, after))
        if _differ(old, new):
            yield f"The average winning score went {from_to(old.value, new.value, digits=1)}."


def _compared(
    before: list[CardEffect], after: list[CardEffect], tried: Collection[str]
) -> list[str]:
    earlier = {card.name: card for card in before}
    said = []
    for new in sorted(after, key=lambda card: card.name not in tried):
        if not (old := earlier.get(new.name)):
            continue
        parts = []
        if _differ(old.lift, new.lift) and _differ(old.wins, new.wins):
            parts.append(f"the chance of winning with it went {_shares(old.wins, new.wins)}")
        if _differ(old.taken, new.taken):
            parts.append(f"the games in which it came up went {_shares(old.taken, new.taken)}")
        if parts:
            said.append(f'"{new.name}": {", and ".join(parts)}.')
        elif new.name in tried and not (old.games and new.games):
            said.append(f'"{new.name}" came up too seldom for a comparison.')
        elif new.name in tried:
            said.append(
                f'"{new.name}": the chance of winning with it was {percent(old.wins.value)}, and '
                f"is {percent(new.wins.value)}. These games do not show a sure change."
            )
    if len(said) > _MOST_CARDS + 1:
        return [*said[:_MOST_CARDS], f"{len(said) - _MOST_CARDS} more are in the chart."]
    return said


def _differ(old: Interval, new: Interval) -> bool:
    return not difference(new, old).covers(0)


def _shares(old: Interval, new: Interval) -> str:
    return from_to(old.value * 100, new.value * 100, "%")
