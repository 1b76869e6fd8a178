"""`update-game`: give a game the present engine, shell, kit and set-up files."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from didp.engine.assess import assess
from didp.engine.model.route import decide
from didp.engine.session import Request, Session, change
from didp.engine.transitions import problems_of
from didp.game import versions
from didp.game.ledger import Updated
from didp.game.merging import carry_over
from didp.game.playtest import paused_playtest
from didp.game.proofs import table
from didp.game.runtimes import runtime_for
from didp.game.runtimes.starter import add_packages
from didp.game.starter_record import LOCK, RECORD, began_from, groundwork, record_of
from didp.system.files import Files
from didp.system.problems import Problem, Refused, located, refusal
from didp.system.three_way import same_text

Contents = dict[str, bytes | None]  # None: there is no such file
_PACKAGES = "package.json"
_AGAIN = "didp update-game"


@dataclass
class GameUpdate:
    old: Contents = field(default_factory=dict)  # of the files that change
    new: Contents = field(default_factory=dict)
    merged: list[str] = field(default_factory=list)
    conflicts: list[Problem] = field(default_factory=list)
    copies: Contents = field(default_factory=dict)  # of edited files that were replaced
    was_finished: bool = False

    @property
    def changes_the_game(self) -> bool:
        return any(path != RECORD for path in self.new)


def has_game(root: Path) -> bool:
    return began_from(Files(root)) is not None


def update_game(request: Request, *, dry_run: bool, anyway: bool) -> GameUpdate:
    """Unless `anyway`, it is taken back if it would leave a finished game unplayable."""
    if not has_game(request.root):
        message = "This folder has no game that was made from didp's starter."
        raise refusal("no_game", message, "Run `didp resume` to go on.")
    plan = _plan(Files(request.root))
    if dry_run:
        return plan
    if not plan.changes_the_game and not _lacks_packages(request.root):
        return _update(request, anyway=anyway)
    with paused_playtest(request.root):
        return _update(request, anyway=anyway)


def _update(request: Request, *, anyway: bool) -> GameUpdate:
    _, done = change(request, _apply)
    has_new_packages = bool(done.new.keys() & {_PACKAGES, LOCK})
    # Packages are also lacking in a fresh clone, and after an update that was interrupted.
    if (has_new_packages or _lacks_packages(request.root)) and (why := add_packages(request.root)):
        change(request, partial(_take_back, done))
        message = f"The game was not updated, and is as it was. {why}"
        raise refusal("packages_missing", message, f"Then run `{_AGAIN}`.", _AGAIN)
    must_still_work = done.changes_the_game and done.was_finished and not anyway
    if must_still_work and (problems := _what_fails(request)):
        change(request, partial(_take_back, done))
        if has_new_packages:
            add_packages(request.root)
        raise _would_break(problems)
    return done


def _apply(session: Session) -> GameUpdate:
    if session.slot.error:
        raise session.slot.error
    files, work = session.project.files, session.slot.work
    done = _plan(files)
    done.was_finished = bool(work and work.round.complete)
    for path, data in (done.copies | done.new).items():
        files.write_bytes(path, data)
    if work and done.changes_the_game:
        before, after = (versions.store(files, _in_src(side)) for side in (done.old, done.new))
        summary = "Brought the game's engine and screens up to date"
        work.record(Updated(summary=summary, before=before, after=after, quiet=True))
    return done


def _take_back(done: GameUpdate, session: Session) -> None:
    for path, data in (done.old | dict.fromkeys(done.copies)).items():
        session.project.files.write_bytes(path, data)
    if (work := session.slot.work) and done.changes_the_game:
        work.record(Updated(summary="Took that update back", taken_back=True, quiet=True))


def _plan(files: Files) -> GameUpdate:
    base, starter, done = began_from(files) or {}, groundwork(), GameUpdate()
    wanted: Contents = {}
    for path in sorted({*base, *starter} - {LOCK}):
        mine, new = files.read_bytes(path), starter.get(path)
        if mine is None:  # a game needs all of these files, so a deleted one comes back
            wanted[path] = new
            continue
        resolution = carry_over(path, base.get(path), mine, new)
        if resolution.outcome == "conflict" and new is None:
            continue  # it was edited, so it stays though the starter has dropped it
        wanted[path] = resolution.content
        if resolution.outcome == "merged":
            done.merged.append(path)
        elif resolution.outcome == "conflict":
            _keep_aside(done, files.root, path)
    # With packages of the game's own, npm brings the lock file up to date.
    packages = wanted.get(_PACKAGES) or files.read_bytes(_PACKAGES)
    if _declared(packages) == _declared(starter[_PACKAGES]):
        wanted[LOCK] = starter[LOCK]
    wanted[RECORD] = record_of(starter)
    done.new = {p: data for p, data in wanted.items() if not same_text(files.read_bytes(p), data)}
    done.old = {path: files.read_bytes(path) for path in done.new}
    if _PACKAGES in done.new:
        done.old[LOCK] = files.read_bytes(LOCK)
    return done


def _keep_aside(done: GameUpdate, root: Path, path: str) -> None:
    scratch = Files(root)
    copy = scratch.keep_aside(path)
    done.copies |= {p: data for p, data in scratch.staged.items() if not (root / p).exists()}
    cause = f"your edit could not be merged, so the file was replaced; yours is in {copy}"
    fix = "Make the edit again if you still want it. Then run `didp resume`."
    done.conflicts.append(located("update_conflict", path, None, cause, fix))


def _declared(packages: bytes | None) -> dict[str, str]:
    with suppress(ValueError, AttributeError, TypeError):
        manifest = json.loads(packages or b"")
        return {**manifest.get("dependencies", {}), **manifest.get("devDependencies", {})}
    return {}


def _lacks_packages(root: Path) -> bool:
    names = _declared(Files(root).read_bytes(_PACKAGES))
    return not all((root / "node_modules" / name).is_dir() for name in names)


def _in_src(contents: Contents) -> dict[str, bytes]:
    return {p: data for p, data in contents.items() if p.startswith("src/") and data is not None}


def _what_fails(request: Request) -> list[Problem]:
    _, assessment = change(request, lambda session: assess(session.work, session.checks), "quick")
    if decide(assessment).route != "continue":
        return problems_of(assessment.claims)
    # A phase that was finished before the table had a proof is not held to one.
    try:
        crash = table.play(runtime_for(request.root)).problem
    except Refused as error:
        return error.problems
    return [crash] if crash else []


def _would_break(problems: list[Problem]) -> Refused:
    message = "The game was not updated, and is as it was: with the update it fails its checks."
    command = f"{_AGAIN} --anyway"
    fix = f"Play on as it is. Or run `{command}`, and `didp resume` will lead through the repair."
    reasons = (replace(each, fix=fix, then="") for each in problems)
    return Refused(Problem("update_breaks_game", message, fix), *reasons)
