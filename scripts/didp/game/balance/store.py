"""`.didp/balance/`: what bots found in each version of the rules."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from didp.game.balance.findings import findings
from didp.game.balance.playtests import Summary
from didp.system.files import Files
from didp.text.plain import from_plain

RULES = "src/rules"
FOLDER = ".didp/balance"
FINDINGS = f"{FOLDER}/findings.json"
BALANCE_FORMAT = 1


def rules_version(root: Path) -> str:
    """Line ends, and the hidden files that editors leave, make no new version."""
    hasher = hashlib.sha256()
    for path in sorted((root / RULES).rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "/." not in name:
            hasher.update(repr((name, path.read_bytes().replace(b"\r\n", b"\n"))).encode())
    return hasher.hexdigest()[:10]


def summaries(root: Path) -> list[Summary]:
    """Oldest first. One that cannot be read is passed over: it only costs a comparison."""
    found = []
    for path in (root / FOLDER).glob("*-*p.json"):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            data = json.loads(path.read_bytes())
            if data.pop("format") == BALANCE_FORMAT:
                summary = from_plain(Summary, data)
                findings(summary)  # raises if its numbers are no numbers
                found.append(summary)
    return sorted(found, key=lambda summary: summary.at)


def stage(files: Files, summary: Summary) -> None:
    """The findings are those of the latest run of these rules for each number of players."""
    others = [
        each
        for each in summaries(files.root)
        if each.version == summary.version and each.players != summary.players
    ]
    wanted = [f for each in (summary, *others) for f in findings(each) if f.calls_for_change]
    rows = [{"text": found.text, "fault": found.fault} for found in dict.fromkeys(wanted)]
    for path, data in (
        (f"{FOLDER}/{summary.version}-{summary.players}p.json", asdict(summary)),
        (FINDINGS, {"version": summary.version, "findings": rows}),
    ):
        files.write(path, json.dumps({"format": BALANCE_FORMAT, **data}, indent=1) + "\n")


def current_findings(files: Files) -> list[dict[str, Any]]:
    """Those that call for a change, unless the rules have changed since."""
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # the next run writes it afresh
        data = json.loads(files.read_bytes(FINDINGS) or b"{}")
        if data.get("version") in (None, rules_version(files.root)):
            return [row for row in data["findings"] if isinstance(row["text"], str)]
    return []
