"""The bots' findings as text, and as a page with charts."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from math import ceil, floor
from typing import Any

from didp.game.balance.cards import CardEffect
from didp.game.balance.changes import changes
from didp.game.balance.findings import NOT_PEOPLE, Insight, findings
from didp.game.balance.omissions import not_looked_at
from didp.game.balance.playtests import Record, Summary, histogram, quantile
from didp.game.balance.trials import Trial
from didp.game.balance.wording import counted, percent, span
from didp.game.rules_folder import RESUME_GAME
from didp.system.resources import render
from didp.text.escaping import clip, terminal_text
from didp.views.formatter import CommandFormatter
from didp.views.reply import Reply, next_line

_MOST_BARS = 12
_MOST_MOVES = 200
_GAMES_FOR_ALL_CLEAR = 100


@dataclass(frozen=True)
class Comparison:
    """With trials, `now` has them, and `before` is the rules as they are."""

    now: Summary
    before: Summary | None
    trials: Sequence[Trial] = ()

    @property
    def tried(self) -> list[str]:
        return [trial.card for trial in self.trials]

    @property
    def changes(self) -> list[str]:
        return changes(self.before, self.now, self.tried) if self.before else []

    @property
    def heading(self) -> str:
        return "Against the present rules" if self.trials else "Since the version before"

    @property
    def trial_text(self) -> str:
        tried = ", and ".join(trial.text for trial in self.trials)
        return f"This is a trial of {tried}. Your sheet and rules are unchanged." if tried else ""


def balance_reply(formatter: CommandFormatter, comparison: Comparison, page: str) -> Reply:
    now, before, changed = comparison.now, comparison.before, comparison.changes
    found = _findings(formatter, now)
    lines = [comparison.trial_text] if comparison.trials else []
    lines.append(
        f"Bots played {counted(now.games)} with {counted(now.players, 'player')}; "
        f"{now.finished:,} finished."
    )
    compared = [f"{comparison.heading}:", *(f"- {text}" for text in changed)] if before else []
    if comparison.trials:
        lines += [*compared, "With the change:"]
    for insight in found:
        lines.append(f"- {clip(insight.text, 600)}")
        lines += [f"  See it move by move: {insight.replay}"] if insight.replay else []
    if any(insight.fault and not insight.replay for insight in found):
        lines.append("didp cannot replay a game of this engine move by move.")
    if not comparison.trials:
        lines += compared
    lines.append(clip(f"Not looked at: {' '.join(not_looked_at(now))}", 900))
    lines += [NOT_PEOPLE, f"The charts are in {page}", next_line(formatter, RESUME_GAME)]
    data = _data(formatter, now) | {
        "before": before.version if before else None,
        "changes": changed,
        "tried": [trial.data for trial in comparison.trials],
        "present": _data(formatter, before) if before and comparison.trials else None,
        "page": page,
    }
    return Reply(data, "\n".join(lines))


def replay_reply(formatter: CommandFormatter, game: Record) -> Reply:
    steps, lines = game["steps"], []
    if len(steps) > _MOST_MOVES:
        lines.append(f"These are the last {_MOST_MOVES} moves. `--json` has all of them.")
    for step in steps[-_MOST_MOVES:]:
        choices = [
            json.dumps(each, ensure_ascii=False) for each in step["args"] if each is not None
        ]
        move = " ".join([f"Player {step['seat'] + 1}:", step["action"], *choices])
        lines.append(f"{step['number']:>4}. {clip(' | '.join([move, *step['log']]), 300)}")
    if fault := game["fault"]:
        where = f" ({fault['where']})" if fault["where"] else ""
        lines.append(f"Here it goes wrong: {clip(fault['message'], 600)}{where}")
    else:
        winners = " and ".join(f"Player {seat + 1}" for seat in game["winners"]) or "nobody"
        lines.append("The game is drawn." if game["draw"] else f"The game is won by {winners}.")
    return Reply(game, "\n".join([*lines, next_line(formatter, RESUME_GAME)]))


def balance_page(formatter: CommandFormatter, name: str, comparison: Comparison) -> str:
    now, before = comparison.now, comparison.before
    # The games that survive a fault which ends the run early are no fair sample.
    versions = {
        age: summary
        for age, summary in (("now", now), ("before", before))
        if summary and summary.finished and not summary.stopped_early
    }
    earlier = versions.get("before")
    page = render(
        "pages/balance.html",
        name=name,
        now=now,
        before=before,
        versions=versions if "now" in versions else {},
        findings=_findings(formatter, now),
        changes=comparison.changes,
        comparison=comparison,
        is_enough=now.finished >= _GAMES_FOR_ALL_CLEAR,
        bars=_bars({age: each.turns for age, each in versions.items()}),
        score_bars=_bars({age: each.scores for age, each in versions.items()}),
        cards=_rows(now.card_effects, earlier.card_effects if earlier else [], comparison.tried),
        choices=_choice_charts(now, earlier, comparison.tried),
        not_looked_at=not_looked_at(now),
        when=_when,
        quantile=quantile,
        counted=counted,
        percent=percent,
        span=span,
        not_people=NOT_PEOPLE,
    )
    return terminal_text(page)


def _findings(formatter: CommandFormatter, summary: Summary) -> list[Insight]:
    return [replace(f, replay=f.replay and formatter.say(f.replay)) for f in findings(summary)]


def _data(formatter: CommandFormatter, summary: Summary) -> dict[str, Any]:
    data = asdict(summary)
    del data["last_simulated"], data["has_other_tables"]
    for fault in data["faults"]:
        fault["replay"] = fault["replay"] and formatter.say(fault["replay"])
    return data | {
        "shares": [asdict(share) for share in summary.shares()],
        "cards": [_effect_data(card) for card in summary.card_effects],
        "choices": [
            {
                "title": summary.title_of(choice),
                "kind": choice.kind,
                "options": [_effect_data(option) for option in options],
            }
            for choice, options in summary.choice_effects
        ],
        "win_chances": {kind: asdict(chance) for kind, chance in summary.win_chances.items()},
        "not_looked_at": not_looked_at(summary),
        "findings": [asdict(insight) for insight in _findings(formatter, summary)],
    }


def _effect_data(effect: CardEffect) -> dict[str, Any]:
    return asdict(effect) | {"lift": asdict(effect.lift), "stands_out": effect.stands_out}


def _when(summary: Summary) -> str:
    """Tells two versions of one day apart."""
    try:
        moment = datetime.fromisoformat(summary.at).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        moment = summary.at
    return f"{moment}, rules {summary.version[:6]}"


def _choice_charts(now: Summary, before: Summary | None, tried: list[str]) -> list[dict[str, Any]]:
    earlier = {(c.kind, c.name): options for c, options in before.choice_effects} if before else {}
    return [
        {
            "title": now.title_of(choice),
            "rows": _rows(options, earlier.get((choice.kind, choice.name), []), tried),
            "stands_out": options[0].stands_out,
        }
        for choice, options in now.choice_effects
    ]


def _rows(
    now: list[CardEffect], before: list[CardEffect], tried: list[str]
) -> list[dict[str, Any]]:
    """Those of a trial come first, then all from the strongest to the weakest."""
    earlier = {card.name: card for card in before}
    cards = sorted(
        now,
        key=lambda card: (
            card.name not in tried,
            not card.games,
            not (card.stands_out and card.lift.value > 0),
            -card.wins.value,
        ),
    )
    return [{"now": card, "before": earlier.get(card.name)} for card in cards]


def _bars(versions: dict[str, dict[str, int]]) -> list[dict[str, Any]]:
    """A histogram whose ranges suit both versions. The tallest bar has height 1."""
    counts = {age: histogram(each) for age, each in versions.items() if each}
    values = [floor(value) for each in counts.values() for value, _ in each]
    if not values:
        return []
    first, last = min(values) - 1 if min(values) else 0, max(values) + 1
    width = ceil((last - first + 1) / _MOST_BARS)
    shares = {
        start: {
            age: sum(n for value, n in each if 0 <= value - start < width) / sum(n for _, n in each)
            for age, each in counts.items()
        }
        for start in range(first, last + 1, width)
    }
    tallest = max(max(pair.values()) for pair in shares.values())
    return [
        {"start": start, "end": start + width - 1, "shares": pair, "scale": 1 / tallest}
        for start, pair in shares.items()
    ]
