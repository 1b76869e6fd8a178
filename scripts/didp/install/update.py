"""`update`: bring the installed files up to a newer didp, and keep what people have edited."""

import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from didp.engine.session import changing
from didp.install import installation, template
from didp.install.installation import RECORDS, STATE, USERS_OWN, checksum, files_in, unix_lines
from didp.system import posix, processes, transaction
from didp.system.files import Files
from didp.system.git import Git
from didp.system.problems import Problem, Refused, located, refusal, warning
from didp.system.resources import HOME

_BUNDLE = ".didp/lib/didp.bundle"
_MARKER = b"<<<<<<< before updating"
_RESOLVE = (
    "Edit the file: your text is above each ======= and didp's is below it. "
    "Keep what you want and delete the marker lines. Then run `didp resume`."
)


@dataclass
class Update:
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    conflicts: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def update(
    root: Path, source: str | None, ref: str | None, *, games: bool | None, dry_run: bool
) -> Update:
    """Nothing is written until all is merged. With `games` None, the earlier answer holds."""
    if Git(root).is_mid_merge():
        message = "git is in the middle of a merge or a rebase"
        fix = "Finish or abort it, then run `didp update`."
        raise refusal("mid_merge", message, fix, "didp update")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        source = source or _usual_source(root)
        games = installation.has_games(root) if games is None else games
        if source:
            rendered = template.render_source(source, ref, scratch, games=games)
        else:
            rendered = template.render_own(scratch, games=games)
        new = files_in(rendered)
        if installation.CHECKSUMS not in new:
            raise template.wrong_source(f"{source} is not didp")
        with changing(root) as project:
            files = project.files
            if not ref:
                _refuse_older(files, new)
            done = _Plan(files, new, source, scratch).stage()
            if dry_run:
                return done
            files.executable = {p for p in done.changed if posix.is_executable(rendered / p)}
            # The bundle goes last: the launcher finishes an update whose code is still to come.
            if _BUNDLE in files.staged:
                files.staged[_BUNDLE] = files.staged.pop(_BUNDLE)
            transaction.commit(files)
    # The old code made it, and would otherwise refresh it on the way out.
    (root / ".didp/cache/hooks/policy.json").unlink(missing_ok=True)
    installation.remove_empty_folders(root, done.removed)
    installation.remember_originals(root, new)
    return done


def _usual_source(root: Path) -> str | None:
    """Where the project came from. None stands for the package that is running."""
    source = installation.recorded_answers(root).get("_src_path", "")
    from_a_wheel = not source or source.endswith((template.IN_A_WHEEL, ".whl"))
    if from_a_wheel and template.is_template(HOME):
        return None
    # Copier records a path as it was typed, so a relative one may mean nothing in this clone.
    place = as_source(source, root)
    is_there = template.is_template(Path(place)) or (Path(place).suffix and os.path.exists(place))
    if not source or (place != source and not is_there):
        said = f"gives {source}, which is not didp here" if source else "does not give it"
        raise template.wrong_source(f"the source of didp is unknown: {template.ANSWERS} {said}")
    return place


def as_source(given: str, here: Path) -> str:
    """A URL as it is, and a path as an absolute one."""
    is_url = re.match(r"[\w+.@-]+:", given) and not (here / given).exists()
    return given if is_url else os.path.abspath(here / os.path.expanduser(given))


def _refuse_older(files: Files, new: dict[str, bytes]) -> None:
    def version(data: bytes | None) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", installation.version_in(data))]

    path = installation.VERSION_FILE
    if version(new.get(path)) < version(files.read_bytes(path)):
        fix = "Update that source first. To go back on purpose, add `--ref HEAD`."
        raise refusal("downgrade", "the source holds an older didp than this project", fix)


class _Plan:
    """Works out what becomes of each file. `was` holds the checksums of the last install."""

    def __init__(
        self, files: Files, new: dict[str, bytes], source: str | None, scratch: Path
    ) -> None:
        self.files, self.new, self.source, self.scratch = files, new, source, scratch
        self.done = Update()
        self.was = installation.installed_checksums(files.root) or {
            path: checksum(data) for path, data in self._last_release.items()
        }

    def stage(self) -> Update:
        contested = {}
        for path in sorted({*self.was, *self.new} - {*USERS_OWN, *RECORDS}):
            mine, was = self.files.read_bytes(path), self.was.get(path)
            if mine and (line := _marker_line(mine)):
                cause = "the last update left a conflict here"
                raise Refused(located("update_conflict", path, line, cause, _RESOLVE))
            if path not in self.new:
                self._drop(path, mine)
            elif mine is None:
                if not self._is_unwanted(path):
                    self._write(path, self.new[path])
            elif checksum(mine) == was:
                self._write(path, self.new[path])
            elif checksum(self.new[path]) not in (was, checksum(mine)):
                contested[path] = mine
        if contested:
            self._merge(contested)
        for path in RECORDS:
            self._write(path, self.new[path])
        if not self.files.exists(STATE):
            fix = "Run `didp recover` to rebuild it."
            self.done.warnings.append(warning("state_missing", f"{STATE} is missing", fix))
        return self.done

    def _is_unwanted(self, path: str) -> bool:
        """What people deleted stays deleted, unless didp cannot run without it."""
        skill = re.match(r"\.claude/skills/[^/]+/", path)
        if skill and f"{skill[0]}SKILL.md" in self.was and not self.files.exists(skill[0]):
            return True
        return path in self.was and not path.startswith(".didp/")

    def _drop(self, path: str, mine: bytes | None) -> None:
        if mine is not None and checksum(mine) == self.was[path]:
            self.files.write_bytes(path, None)
            self.done.removed.append(path)
        elif mine is not None:
            message = f"{path} is no longer part of didp; it stays because you edited it"
            self.done.warnings.append(warning("edit_kept", message, "Delete it when you like."))

    def _write(self, path: str, data: bytes) -> None:
        before = self.files.read_bytes(path)
        if before is None or checksum(before) != checksum(data):
            crlf = before and b"\r\n" in before
            self.files.write_bytes(path, data.replace(b"\n", b"\r\n") if crlf else data)
            self.done.changed.append(path)

    def _merge(self, contested: dict[str, bytes]) -> None:
        template.require_git("merge your edits")
        originals = self._originals(list(contested))
        for path, mine in contested.items():
            merged = self._merged(unix_lines(mine), originals.get(path, b""), self.new[path])
            line = _marker_line(merged or b"")
            if merged is not None and not line:
                self._write(path, merged)
                self.done.merged.append(path)
                continue
            cause = "your edit and the new version disagree"
            problem = located("update_conflict", path, line, cause, _RESOLVE)
            # Markers in the helpers or in a hook manifest would stop didp itself.
            if merged is None or path.startswith(".didp/") or path.endswith(".json"):
                copy = self.files.keep_aside(path)
                message = f"{path}: {cause}, so it was replaced; yours is in {copy}"
                fix = "Make the edit again if you still want it. Then run `didp resume`."
                problem = replace(problem, message=message, fix=fix, line=None)
                merged = self.new[path]
            self._write(path, merged)
            self.done.conflicts.append(problem)

    def _merged(self, mine: bytes, original: bytes, new: bytes) -> bytes | None:
        """With markers where it fails. None if git declines, as it does a binary file."""
        texts = {"before updating": mine, "last update": original, "after updating": new}
        for name, data in texts.items():
            (self.scratch / name).write_bytes(data)
        command = ["git", "-c", "merge.conflictStyle=merge", "merge-file", "--stdout", *texts]
        done = processes.run(command, self.scratch)
        return done.stdout if done.status in range(128) else None  # the number of conflicts

    def _originals(self, paths: list[str]) -> dict[str, bytes]:
        """The text that each edit began from. Without it, every difference is a conflict."""
        root, known = self.files.root, [path for path in paths if path in self.was]
        found = {p: data for p in known if (data := installation.original(root, p, self.was[p]))}
        release = self._last_release if len(found) < len(known) else {}
        return {p: d for p, d in release.items() if checksum(d) == self.was.get(p)} | found

    @cached_property
    def _last_release(self) -> dict[str, bytes]:
        commit = installation.recorded_answers(self.files.root).get("_commit")
        if commit and self.source:
            games = installation.has_games(self.files.root)
            with suppress(Refused):
                rendered = template.render_source(self.source, commit, self.scratch, games=games)
                return files_in(rendered)
        return {}


def _marker_line(data: bytes) -> int | None:
    lines = data.splitlines()
    return lines.index(_MARKER) + 1 if _MARKER in lines else None
