"""What the bots' games show, in a designer's words. Nothing is claimed inside the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from didp.game.balance.cards import CardEffect
from didp.game.balance.choices import Choice
from didp.game.balance.intervals import CAUTION, proportion
from didp.game.balance.playtests import ENOUGH_GAMES, Fault, Skill, Summary, quantile
from didp.game.balance.wording import against, counted, percent, span

NOT_PEOPLE = "Bots are not people: they play at random, and cannot tell you what is fun."
_SLIGHT_EDGE = 0.03  # real, and too small to notice at a table
_SLIGHT_CARD = 0.1  # cards are meant to differ somewhat
_MOST_CARDS, _MOST_NAMED = 3, 5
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
    found = [_fault(fault, summary) for fault in summary.faults]
    if summary.stopped_early or not summary.finished:
        text = (
            f"The bots gave up after {counted(summary.games)}. Mend the faults to see the balance."
        )
        return [*found, Insight("stopped", text)]
    if summary.finished < ENOUGH_GAMES:
        text = f"It takes more than {counted(summary.finished)} to judge the balance. Play 1,000."
        found.append(Insight("few", text))
    else:
        found += _balance(summary)
    found += [_length(summary), *_scores(summary), *_endings(summary), _actions(summary)]
    if summary.skill and not summary.is_cooperative:
        found.append(_skill(summary.skill, summary.players))
    return found


def _balance(summary: Summary) -> list[Insight]:
    """A choice that is made once comes before the cards, since it colours all that follows."""
    once, often, even = [], [], {}
    for choice, options in summary.choice_effects:
        title = summary.title_of(choice)
        if not options[0].stands_out:
            even[title] = options
        elif choice.is_made_once and choice.kind != "opening":
            once.append(_choice(title, choice, options))
        else:
            often.append(_choice(title, choice, options))
    found = [*_chance_of_winning(summary), *once, *_cards(summary), *often]
    found += [*_unused_cards(summary), *_seats(summary)]
    if even:
        hidden = max(map(_still_hiding, even.values()))
        text = (
            "No choice moves the chance of winning more than luck could explain in "
            f"{_some(list(even))}. About {hidden} percentage points could still be hiding."
        )
        found.append(Insight("choices", text))
    return found


def _chance_of_winning(summary: Summary) -> Iterator[Insight]:
    chances = summary.win_chances
    for kind, chance in chances.items():
        how_often = f"{percent(chance.value)} of games (likely {span(chance)})"
        text = f"{kind.capitalize()} bots win {how_often}."
        is_never_won = kind == "thinking" and not any(each.value for each in chances.values())
        if is_never_won:
            text += " Can the game be won?"
        yield Insight("together", text, is_never_won)


def _choice(title: str, choice: Choice, options: list[CardEffect]) -> Insight:
    first, *others = options
    is_slight = all(abs(each.lift.value) < _SLIGHT_CARD for each in options if each.stands_out)
    verdict = "strong" if first.lift.value > 0 else "weak"
    likely, average = against(first.wins, first.average)
    text = (
        f'{title}: "{first.name}" looks {"slightly " if is_slight else ""}{verdict}. Whoever '
        f"{'had' if choice.kind == 'held' else 'chose'} it won {percent(first.wins.value)} of the "
        f"time (likely {likely}), against {average} on average."
    )
    if len(others) > _MOST_NAMED:
        others = [each for each in others if each.stands_out][:_MOST_NAMED]
    others.sort(key=lambda each: -each.wins.value)
    if others:
        rates = ", ".join(f'"{each.name}" {percent(each.wins.value)}' for each in others)
        text += f" Beside it: {rates}."
    return Insight("choice", text, not is_slight)


def what_happened(fault_kind: str) -> str:
    return _WHAT_HAPPENED.get(fault_kind, _WHAT_HAPPENED["throws"])


def _fault(fault: Fault, summary: Summary) -> Insight:
    during = f', at the action "{summary.label_of(fault.action)}"' if fault.action else ""
    what, why = what_happened(fault.kind), fault.message.rstrip(".")
    text = f"{what} in {counted(fault.count)}{during}: {why}. The first has the seed {fault.seed}."
    return Insight("fault", text, calls_for_change=True, fault=True, replay=fault.replay)


def _cards(summary: Summary) -> Iterator[Insight]:
    cards = summary.card_effects
    striking = [card for card in cards if card.stands_out]
    for card in striking[:_MOST_CARDS]:
        yield _card(card)
    if rest := striking[_MOST_CARDS:]:
        yield Insight("cards", f"Also away from the average: {_some([c.name for c in rest])}.")
    if cards and not striking:
        text = (
            "No card moves the chance of winning more than luck could explain. For a typical card, "
            f"about {_still_hiding(cards)} percentage points could still be hiding."
        )
        yield Insight("cards", text)


def _still_hiding(effects: list[CardEffect]) -> int:
    """Return half the width of a typical range, in percentage points."""
    widths = sorted((each.wins.high - each.wins.low) / 2 for each in effects)
    return ceil(widths[len(widths) // 2] * 100)


def _card(card: CardEffect) -> Insight:
    is_slight = abs(card.lift.value) < _SLIGHT_CARD
    verdict = "strong" if card.lift.value > 0 else "weak"
    likely, average = against(card.wins, card.average)
    text = (
        f'"{card.name}" looks {"slightly " if is_slight else ""}{verdict}: whoever took or played '
        f"it won {percent(card.wins.value)} of the time (likely {likely}), against {average} for "
        f"the average card. It came up in {percent(card.taken.value)} of games."
    )
    return Insight("card", text, not is_slight)


def _unused_cards(summary: Summary) -> Iterator[Insight]:
    unused = [card.name for card in summary.cards if not card.games]
    if not unused:
        return
    if len(unused) == len(summary.cards):
        text = (
            "The bots could not tell who took or played which card. They can once a move's label "
            "or its line in the log names the card."
        )
        yield Insight("cards", text)
        return
    # It is a warning only if the other cards come up so often that this one should have too.
    others = sorted(card.games for card in summary.cards if card.games)
    text = f"In {counted(summary.finished)} no bot was seen to take or play {_some(unused)}."
    yield Insight("unused_cards", text, others[len(others) // 2] >= ENOUGH_GAMES)


def _some(names: list[str]) -> str:
    listed, more = ", ".join(f'"{name}"' for name in names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return f"{listed} and {more} more" if more > 0 else listed


def _seats(summary: Summary) -> Iterator[Insight]:
    if not summary.decided:
        return
    fair, shares = 1 / summary.players, summary.shares()
    uneven = [(seat, share) for seat, share in enumerate(shares) if not share.covers(fair)]
    if summary.players == 2:
        uneven = [(seat, share) for seat, share in uneven if share.value > fair]
    wider = summary.shares(summary.seat_questions * CAUTION)
    for seat, share in uneven:
        is_sure = not wider[seat].covers(fair)
        slight = abs(share.value - fair) < _SLIGHT_EDGE
        edge = "advantage" if share.value > fair else "disadvantage"
        article = "a slight" if slight else "an" if share.value > fair else "a"
        likely, mark = against(share, fair)
        has = "has" if is_sure else "may have"
        text = (
            f"Player {seat + 1} {has} {article} {edge} with {summary.players} players, taking "
            f"{percent(share.value)} of the wins (likely {likely}) where {mark} would be fair."
        )
        if not is_sure:
            text += " More games would tell."
        yield Insight("seat", text, is_sure and not slight)
    if not uneven:
        hidden = max(max(share.high - fair, fair - share.low) for share in shares)
        text = (
            f"No seat shows an advantage beyond chance. After {counted(summary.decided)} with a "
            f"winner, one of up to {ceil(hidden * 100)} percentage points could still be hiding."
        )
        yield Insight("fair", text)


def _length(summary: Summary) -> Insight:
    shortest, longest = summary.length_at(0), summary.length_at(1)
    if shortest == longest:
        return Insight("length", f"Every game took {counted(longest, 'turn')}.")
    low, usual, high = (summary.length_at(fraction) for fraction in (0.1, 0.5, 0.9))
    text = f"A typical game takes {counted(usual, 'turn')}"
    text += f", and most take {low} to {high}." if low < high else "."
    return Insight("length", f"{text} The longest took {longest}.")


def _scores(summary: Summary) -> Iterator[Insight]:
    if not summary.scores:
        return
    low, high = (quantile(summary.scores, fraction) for fraction in (0.1, 0.9))
    text = f"Most scores lie between {low:g} and {high:g}."
    if low == high:
        text = f"Most scores are {low:g}."
    if summary.margins:
        best, margin = quantile(summary.winning_scores, 0.5), quantile(summary.margins, 0.5)
        text += f" A typical winner has {best:g}, and wins by {margin:g}."
    yield Insight("scores", text)


def _endings(summary: Summary) -> Iterator[Insight]:
    def how_often(count: int) -> str:
        rate = proportion(count, summary.finished)
        return f"{percent(rate.value)} of games (likely {span(rate)})"

    many = summary.is_comparable and proportion(summary.draws, summary.finished).low > _MANY_DRAWS
    text = f"A draw ends {how_often(summary.draws)}."
    if many:
        text += " A tie-break may help."
    yield Insight("draws", text if summary.draws else "No game was drawn.", many)
    if summary.is_cooperative and summary.is_comparable:
        return  # that was said first
    if summary.all_won:
        yield Insight("together", f"Everybody wins in {how_often(summary.all_won)}.")
    if summary.all_lost:
        yield Insight("together", f"Everybody loses in {how_often(summary.all_lost)}.")


def _actions(summary: Summary) -> Insight:
    if not summary.actions:
        return Insight("actions", "This game's engine does not tell which actions were used.")
    never = [summary.label_of(name) for name, games in summary.actions.items() if not games]
    unused = ", ".join(f'"{label}"' for label in never)
    if not unused:
        return Insight("actions", "Every action was used.")
    text = f"In {counted(summary.games)} the bots never used {unused}. Can a player ever get there?"
    return Insight("unused", text, summary.games >= ENOUGH_GAMES)


def _skill(skill: Skill, players: int) -> Insight:
    if not skill.decided:
        return Insight("luck", "No game of the thinking bot had a winner and a loser to compare.")
    share, fair = skill.share, 1 / players
    likely, mark = against(share, fair)
    result = (
        f"a thinking bot took {percent(share.value)} of the wins in {counted(skill.games)} against "
        f"random ones (likely {likely}), where luck alone gives {mark}."
    )
    if share.low > fair:
        return Insight("skill", f"Thinking pays: {result} It does not see hidden cards.")
    return Insight("luck", f"These games do not show that thinking pays: {result}")
