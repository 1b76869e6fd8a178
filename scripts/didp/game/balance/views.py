"""The bots' findings as text, and as a page with charts."""

import json
from dataclasses import asdict, replace
from math import ceil
from typing import Any

from didp.game.balance.findings import NOT_PEOPLE, Insight, changes, findings, span
from didp.game.balance.playtests import Record, Summary
from didp.system.resources import render
from didp.text.escaping import clip, terminal_text
from didp.views.formatter import CommandFormatter
from didp.views.reply import Reply, next_line

_MOST_BARS = 12
_MOST_MOVES = 200
_RESUME = "didp resume --workflow game"


def balance_reply(
    formatter: CommandFormatter, now: Summary, before: Summary | None, page: str
) -> Reply:
    found, changed = _findings(formatter, now), changes(before, now) if before else []
    lines = [
        f"Bots played {now.games:,} game{'s' * (now.games != 1)} with {now.players} players; "
        f"{now.finished:,} finished."
    ]
    for insight in found:
        lines.append(f"- {clip(insight.text, 600)}")
        lines += [f"  See it move by move: {insight.replay}"] if insight.replay else []
    if any(insight.fault and not insight.replay for insight in found):
        lines.append("didp cannot replay a game of this engine move by move.")
    lines += ["Since the version before:", *(f"- {text}" for text in changed)] if before else []
    lines += [NOT_PEOPLE, f"The charts are in {page}", next_line(formatter, _RESUME)]
    data = asdict(now)
    for fault in data["faults"]:
        fault["replay"] = fault["replay"] and formatter.say(fault["replay"])
    data |= {
        "shares": [asdict(share) for share in now.shares()],
        "findings": [asdict(insight) for insight in found],
        "before": before.version if before else None,
        "changes": changed,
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
    return Reply(game, "\n".join([*lines, next_line(formatter, _RESUME)]))


def balance_page(
    formatter: CommandFormatter, name: str, now: Summary, before: Summary | None
) -> str:
    # The games that survive a fault which ends the run early are no fair sample.
    versions = {
        age: summary
        for age, summary in (("now", now), ("before", before))
        if summary and summary.finished and not summary.stopped_early
    }
    page = render(
        "pages/balance.html",
        name=name,
        now=now,
        before=before,
        versions=versions if "now" in versions else {},
        findings=_findings(formatter, now),
        changes=changes(before, now) if before else [],
        bars=_length_bars(versions) if versions else [],
        span=span,
        not_people=NOT_PEOPLE,
    )
    return terminal_text(page)


def _findings(formatter: CommandFormatter, summary: Summary) -> list[Insight]:
    return [replace(f, replay=f.replay and formatter.say(f.replay)) for f in findings(summary)]


def _length_bars(versions: dict[str, Summary]) -> list[dict[str, Any]]:
    """A histogram whose ranges of turns suit both versions. The tallest bar has height 1."""
    lengths = [turns for summary in versions.values() for turns, _ in summary.lengths]
    first, last = max(0, min(lengths) - 1), max(lengths) + 1
    width = ceil((last - first + 1) / _MOST_BARS)
    shares = {
        start: {
            age: sum(n for turns, n in each.lengths if 0 <= turns - start < width) / each.finished
            for age, each in versions.items()
        }
        for start in range(first, last + 1, width)
    }
    tallest = max(max(pair.values()) for pair in shares.values())
    return [
        {"start": start, "end": start + width - 1, "shares": pair, "scale": 1 / tallest}
        for start, pair in shares.items()
    ]
