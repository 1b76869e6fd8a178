"""Rebuild a game's STATE.md, its PROJECT.md and its journal."""

import re
from contextlib import suppress

from didp.checklist.store import HISTORY_PATH, JOURNAL_PATH, ChecklistStore
from didp.engine.model.ledger import Event, abandonment, not_undone
from didp.engine.model.round import Round
from didp.engine.recovery.journals import mend_journal, replayed_round, salvage
from didp.engine.recovery.report import RecoveryReport, Source
from didp.engine.recovery.states import HAND_EDITS, claim_what_holds, committed_versions
from didp.engine.storage.journal import Journal
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import point_ahead
from didp.game import versions
from didp.game.design_store import DESIGN_PATH, read_design
from didp.game.options import REMOVED
from didp.system.problems import DidpError
from didp.text.decoding import FormatError, decode

_PHASE_LINE = re.compile(r"^\W*Phase\W+([1-9]\d{0,5})\b[ \t\-–—:]*(.*)\n", re.MULTILINE)
_FEATURE = re.compile(r"^#+ +Feature: *(.+)", re.MULTILINE)


def has_game(store: ChecklistStore) -> bool:
    try:
        return store.read() is not None
    except DidpError:
        return True


def recover_game(report: RecoveryReport) -> None:
    store = ChecklistStore(report.project)
    mend_journal(report, JOURNAL_PATH)
    if not has_game(store):
        return
    before = len(report.mended)
    round = _present(store)
    if round is None or not store.files.exists(JOURNAL_PATH):
        mend_journal(report, JOURNAL_PATH, needs=round.id if round else "phase-1")
    try:
        read_design(store.project)
    except DidpError:
        _rebuild_design(report, store)
    if round is None:
        round = _rebuild_state(report, store)
    if len(report.mended) > before or JOURNAL_PATH in report.kept:
        work = LoadedRound(store, round)
        said = "; ".join(f"{each.file}: {each.message}" for each in report.mended)
        work.record("recover", f"Recovered {said}", kept=report.kept or None, quiet=True)
        work.save()


def start_game_afresh(report: RecoveryReport) -> None:
    store = ChecklistStore(report.project)
    mend_journal(report, JOURNAL_PATH)
    if not has_game(store):
        return
    for path in (store.path, DESIGN_PATH, HISTORY_PATH, JOURNAL_PATH):
        if store.files.exists(path):
            report.replace(path, None)
    report.say(store.path, "fresh", "put aside with the design; the code is as it was")


def _present(store: ChecklistStore) -> Round | None:
    """The state, unless it is damaged. A cut among the boxes leaves a file that reads well."""
    with suppress(DidpError):
        round = store.read()
        lacks_boxes = any(each.code == "missing_checkpoint" for each in store.warnings)
        if round and not (lacks_boxes and not round.last_action and not round.next_step):
            return round
    return None


def _rebuild_state(report: RecoveryReport, store: ChecklistStore) -> Round:
    remains = report.remains_of(store.path).replace("\r", "")
    named = {(int(number), title.strip()) for number, title in _PHASE_LINE.findall(remains)}
    phase = named.pop() if len(named) == 1 else None
    events = Journal(store.files, JOURNAL_PATH).events
    committed = next(committed_versions(store), None)
    journalled = events and replayed_round(store.project, JOURNAL_PATH, events[-1]["round"])
    least = phase[0] if phase else 0  # a game can have gone on without didp
    source: Source
    if journalled and journalled.number >= least and not abandonment(events):
        round, source, said = journalled, "journal", JOURNAL_PATH
        lost = f"{HAND_EDITS} didp last wrote it"
    elif committed and committed.round and committed.round.number >= least:
        round, source, said = committed.round, "git", f"commit {committed.commit[:10]}"
        lost = "progress since that commit"
    else:
        number, title = phase or _latest_phase(report, store)
        round = Round(store.workflow.name, f"phase-{number}", title, number)
        source, said, lost = "artifacts", f"{DESIGN_PATH} and the code", "ticks that no file proves"
        round.last_action = f"Rebuilt {store.path} from {said}"
    report.replace(store.path, committed.data if committed else None)
    store.write(None, round)
    if source == "artifacts":  # only now, since one of the proofs is that the file is there
        work = LoadedRound(store, round)
        claim_what_holds(work)
        point_ahead(work)
        store.write(None, round)
    report.say(store.path, source, f"rebuilt from {said}")
    report.lost.append(f"{store.path}: {lost}")
    return round


def _latest_phase(report: RecoveryReport, store: ChecklistStore) -> tuple[int, str]:
    phases = {1: store.workflow.first_title or ""}
    features = [t for t in _FEATURE.findall(report.remains_of(DESIGN_PATH)) if REMOVED not in t]
    phases |= {number: title.strip() for number, title in enumerate(features, 2)}
    told = _PHASE_LINE.findall(report.remains_of(HISTORY_PATH))
    phases = {int(number): title.strip() for number, title in told if REMOVED not in title} | phases
    return max(phases.items())


def _rebuild_design(report: RecoveryReport, store: ChecklistStore) -> None:
    """The newest readable design, kept or committed, with each answer and idea saved since."""
    from didp.game.design_file import BLANK_DESIGN

    git = report.project.git
    readable = (version for version in git.versions(DESIGN_PATH) if _is_readable(version[1]))
    commit, design = next(readable, ("", BLANK_DESIGN.encode()))
    included = salvage(JOURNAL_PATH, (commit and git.content(commit, JOURNAL_PATH)) or b"").events
    events = not_undone(Journal(store.files, JOURNAL_PATH).events)
    since = [event for event in events if event not in included]
    base = f"commit {commit[:10]} and " if commit else ""
    if (kept := versions.last_design(store.files, since)) and _is_readable(kept[0]):
        commit, base, (design, since) = "", "the last kept version and ", kept
    report.replace(DESIGN_PATH, design)
    titles: dict[str, str] = {}
    for event in events:
        id = event["round"]
        titles[id] = event.get("changes", {}).get("set", {}).get("title", titles.get(id, ""))
        if event in since:
            _say_again(store, Round(store.workflow.name, id, titles[id]), event)
    said = f"rebuilt from {base}the answers in {JOURNAL_PATH}"
    report.say(DESIGN_PATH, "git" if commit else "journal", said)
    report.lost.append(f"{DESIGN_PATH}: what was written by hand{' since then' * bool(base)}")


def _is_readable(design: bytes) -> bool:
    from didp.game.design_file import parse_design

    try:
        parse_design(decode(design).text)
    except FormatError:
        return False
    return True


def _say_again(store: ChecklistStore, round: Round, event: Event) -> None:
    if event["event"] == "answer":
        store.add_answer(round, event["key"], event["text"])
    elif event["event"] == "note":
        store.add_note(round, event.get("kind", ""), event.get("text", ""))
