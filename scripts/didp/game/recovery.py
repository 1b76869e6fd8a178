"""Rebuild a game's PROJECT.md, and find its phase when nothing else tells."""

import re
from contextlib import suppress
from typing import ClassVar

from didp.checklist.recovery import PHASE_LINE, ChecklistRecovery
from didp.checklist.store import JOURNAL_PATH
from didp.engine.recovery.journals import salvage
from didp.engine.recovery.protocol import MergeRule
from didp.engine.recovery.report import RecoveryReport
from didp.engine.storage.journal import Journal, dump_event
from didp.game import versions
from didp.game.design_file import BLANK_DESIGN, parse_design
from didp.game.design_store import DESIGN_PATH, HISTORY_PATH, read_design
from didp.game.ledger import not_undone
from didp.game.options import REMOVED
from didp.game.store import say_again
from didp.system.problems import DidpError
from didp.text.decoding import FormatError, decode
from didp.text.markdown import plain

_FEATURE = re.compile(r"^#+ +Feature: *(.+)", re.MULTILINE)


class GameRecovery(ChecklistRecovery):
    evidence = f"{DESIGN_PATH} and the code"
    prose: ClassVar[dict[str, MergeRule]] = {DESIGN_PATH: "answers", HISTORY_PATH: "passages"}

    def latest_phase(self, report: RecoveryReport) -> tuple[int, str]:
        features = [t for t in _FEATURE.findall(report.remains_of(DESIGN_PATH)) if REMOVED not in t]
        told = PHASE_LINE.findall(report.remains_of(HISTORY_PATH))
        phases = {int(number): plain(title) for number, title in told if REMOVED not in title}
        phases |= dict([super().latest_phase(report), *enumerate(map(plain, features), 2)])
        return max(phases.items())

    def mend_prose(self, report: RecoveryReport) -> None:
        """The newest readable design, kept or committed, with all that was said since."""
        with suppress(DidpError):
            read_design(report.project)
            return
        git, files = report.project.git, report.project.files
        readable = (version for version in git.versions(DESIGN_PATH) if _is_readable(version[1]))
        commit, design = next(readable, ("", BLANK_DESIGN.encode()))
        committed = (commit and git.content(commit, JOURNAL_PATH)) or b""
        included = set(map(dump_event, salvage(self.kind, JOURNAL_PATH, committed).events))
        events = not_undone(Journal(files, JOURNAL_PATH).events)
        since = [event for event in events if dump_event(event) not in included]
        base = f"commit {commit[:10]} and " if commit else ""
        if (kept := versions.last_design(files, since)) and _is_readable(kept[0]):
            commit, base, (design, since) = "", "the last kept version and ", kept
        report.replace(DESIGN_PATH, design)
        say_again(self.store, since)
        said = f"rebuilt from {base}the answers in {JOURNAL_PATH}"
        report.say(DESIGN_PATH, "git" if commit else "journal", said)
        report.lost.append(
            f"{DESIGN_PATH}: what was written by hand{' since then' if base else ''}"
        )


def _is_readable(design: bytes) -> bool:
    try:
        parse_design(decode(design).text)
    except FormatError:
        return False
    return True
