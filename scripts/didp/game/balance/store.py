"""`.didp/balance/`: what bots found in each version of the rules."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from didp.game.balance.findings import findings
from didp.game.balance.playtests import Summary
from didp.game.rules_folder import rules_folder
from didp.system.files import Files

FOLDER = ".didp/balance"
FINDINGS = f"{FOLDER}/findings.json"
BALANCE_FORMAT = 1
# Fields of a Summary that the first files of this format lack.
_ADDED_LATER: dict[str, Any] = {
    "last_simulated": "",
    "labels": {},
    "cards": [],
    "scores": {},
    "winning_scores": {},
    "margins": {},
    "choices": [],
    "has_other_tables": False,
}


def rules_version(root: Path) -> str:
    """Line ends, examples, and the hidden files that editors leave make no new version."""
    folder = root / rules_folder(root)
    hasher = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "/." not in name and folder / "examples" not in path.parents:
            hasher.update(repr((name, path.read_bytes().replace(b"\r\n", b"\n"))).encode())
    return hasher.hexdigest()[:10]


def summaries(root: Path) -> list[Summary]:
    """In the order in which they were last simulated.

    One that cannot be read is passed over: it only costs a comparison.
    """
    from pydantic import TypeAdapter

    adapter = TypeAdapter(Summary)
    found = []
    for path in (root / FOLDER).glob("*-*p.json"):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, ArithmeticError):
            data = json.loads(path.read_bytes())
            if data.pop("format") == BALANCE_FORMAT:
                summary = adapter.validate_python(_ADDED_LATER | data)
                findings(summary)  # raises if its numbers are no numbers
                found.append(summary)
    return sorted(found, key=lambda summary: summary.last_simulated or summary.at)


def version_before(known: list[Summary], now: Summary) -> Summary | None:
    """A version whose runs all crashed or were tiny is passed over, if there is a better one."""
    others = [s for s in known if s.version != now.version and s.players == now.players]
    choice = [summary for summary in others if summary.is_comparable] or others
    return choice[-1] if choice else None


def stage(files: Files, known: list[Summary], latest: Summary) -> None:
    """Keep the best run of these rules for each number of players, and the findings of those."""
    same_rules = [each for each in known if each.version == latest.version]
    rivals = [each for each in same_rules if each.players == latest.players]
    best = max([latest, *rivals], key=lambda run: (not run.stopped_early, run.finished))
    # A fault counts even if it was a lesser run that came upon it.
    told = [replace(best, faults=latest.faults or best.faults)]
    told += [each for each in same_rules if each.players != latest.players]
    wanted = [found for each in told for found in findings(each) if found.calls_for_change]
    rows = [{"text": found.text, "fault": found.fault} for found in dict.fromkeys(wanted)]
    kept = replace(best, last_simulated=latest.at)
    for path, data in (
        (f"{FOLDER}/{kept.version}-{kept.players}p.json", asdict(kept)),
        (FINDINGS, {"version": kept.version, "findings": rows}),
    ):
        files.write(path, json.dumps({"format": BALANCE_FORMAT, **data}, indent=1) + "\n")


def current_findings(files: Files) -> list[dict[str, Any]]:
    """Those that call for a change, unless the rules have changed since."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # the next run writes it afresh
        data = json.loads(files.read_bytes(FINDINGS) or b"{}")
        if data.get("version") in (None, rules_version(files.root)):
            return [row for row in data["findings"] if isinstance(row["text"], str)]
    return []
