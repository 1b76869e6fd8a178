"""A journal, retold for somebody who was not there."""

from dataclasses import dataclass, field, replace
from difflib import unified_diff
from typing import Literal

from didp.engine.model.ledger import Event

Tone = Literal["step", "milestone", "person", "turn", "trouble"]

_KINDS: dict[str, tuple[str, Tone]] = {
    "start": ("Started", "milestone"),
    "adopt": ("Adopted", "milestone"),
    "advance": ("Passed", "milestone"),
    "lock": ("Locked", "milestone"),
    "task_done": ("Task done", "step"),
    "answer": ("Answer", "step"),
    "check_passed": ("Repaired", "step"),
    "approve": ("Approved", "person"),
    "waive": ("Waived", "turn"),
    "replan": ("Replanned", "turn"),
    "amend": ("Amendment opened", "step"),
    "restore": ("Restored", "turn"),
    "reopen": ("Reopened", "turn"),
    "task_reopen": ("Task reopened", "turn"),
    "task_drop": ("Task dropped", "turn"),
    "undo": ("Undone", "turn"),
    "abandon": ("Abandoned", "turn"),
    "backtrack": ("Went back", "turn"),
    "recover": ("Recovered", "trouble"),
    "check_failed": ("Check failed", "trouble"),
}


@dataclass(frozen=True)
class Diff:
    path: str
    lines: list[str]  # unified, without the two lines that name the files


@dataclass(frozen=True)
class Moment:
    at: str
    label: str
    tone: Tone
    text: str
    by: str = ""
    commit: str = ""
    diffs: list[Diff] = field(default_factory=list)


def timeline(events: list[Event], titles: dict[str, str]) -> list[Moment]:
    """`titles` names the checkpoints."""
    moments = []
    last_lock: Event | None = None
    for event in events:
        moment = _moment(event, titles)
        if event["event"] == "lock":
            if last_lock:
                diffs = _diffs(last_lock, event)
                text = event.get("reason") or event["summary"]
                text += "" if diffs else " (no text changed)"
                moment = replace(moment, label="Amended", tone="turn", text=text, diffs=diffs)
            last_lock = event
        moments.append(moment)
    return moments


def _moment(event: Event, titles: dict[str, str]) -> Moment:
    kind = event["event"]
    unknown: tuple[str, Tone] = (kind.replace("_", " ").capitalize(), "step")
    label, tone = _KINDS.get(kind, unknown)
    text = event["summary"]
    match kind:
        case "start":
            text = event.get("title") or text
        case "advance":
            text = titles.get(event["checkpoint"], event["checkpoint"])
            if excuse := event.get("not_needed"):
                label, text = "Not needed", f"{text}: {excuse}"
        case "note":
            label, text = f"Note: {event.get('kind', '')}", event.get("text", text)
        case "answer":
            text = f"{event['key'].replace('_', ' ').capitalize()}: {event['text']}"
        case "task_done":
            text = text.removeprefix("Finished ")
        case "approve":
            text = text.removeprefix("A person approved").lstrip(": ")
        case "waive" | "task_drop" | "task_reopen":
            text = f"{event.get('task') or event.get('check')}: {event.get('reason')}"
        case "replan" | "amend" | "abandon":
            text = event.get("reason", text)
        case _:
            text = text.removeprefix(f"{label}: ").removeprefix(f"{label} ")
    by, commit = (str(event.get(key) or "") for key in ("by", "commit"))
    return Moment(event["at"], label, tone, str(text), by, commit)


def _diffs(before: Event, after: Event) -> list[Diff]:
    diffs = []
    for role in {**before["files"], **after["files"]}:
        old, new = (lock["files"].get(role, {}) for lock in (before, after))
        texts = (file.get("text", "").splitlines() for file in (old, new))
        if lines := list(unified_diff(next(texts), next(texts), n=2, lineterm=""))[2:]:
            diffs.append(Diff((new or old)["path"], lines))
    return diffs
