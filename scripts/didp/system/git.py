"""Questions to git. didp never commits, switches branches or pushes."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from didp.system.posix import COMMAND_NOT_FOUND, change_stamp
from didp.system.problems import DidpError, Problem
from didp.system.processes import Finished, run

_USUAL_BASES = ("main", "master", "trunk", "develop")
_MOST_CONFLICTS_COUNTED = 127
_MOST_VERSIONS = 50
_MOST_ARGUMENTS = 500
_USUAL_REMOTES = ("origin", "upstream")
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")
_ABOUT_COMMITS = re.compile(r"(cat-file -e|ls-tree -r -z|diff [-a-z ]+ [0-9a-f]{40,}) [0-9a-f]{40}")
_STATUS = ("status", "--porcelain=v2", "-zb", "-uall", "--no-renames", "--no-ahead-behind", ".")
_HEAD = re.compile(rb"# branch.oid (\w+)")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}  # changed, in conflict, new


class GitFailed(DidpError):
    """No `Refused`, which a proof would take for a false claim."""


class Uncommitted(NamedTuple):
    """A row of `git status`. Fields that the row lacks are empty."""

    path: str  # relative to the project
    is_tracked: bool
    mode: str = ""
    index_mode: str = ""
    index_hash: str = ""


def merge_texts(first: str, base: str, second: str) -> str:
    """Git's three-way merge, with the base shown in each conflict."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        for name, text in (("first", first), ("base", base), ("second", second)):
            Path(folder, name).write_bytes(text.encode())
        command = ["git", "merge-file", "--diff3", "--stdout", "first", "base", "second"]
        done = run(command, folder)
    if done.status not in range(_MOST_CONFLICTS_COUNTED + 1) or (done.status and not done.stdout):
        raise OSError(f"git merge-file failed: {done.err.strip()}")
    return done.stdout.decode()


class Git:
    """Every answer is None or empty where there is no git or no repository.

    Where there is one, a list that git fails to give is a refusal, never an empty list.
    Starting git is most of a command's time, so no question is asked twice until `look_again`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._answers: dict[tuple[tuple[str, ...], str], Finished] = {}
        self.hashed: dict[str, str] = {}  # what `hashes` last said of each place
        self._index: tuple[list[int] | None, str] | None = None

    def look_again(self) -> None:
        """Files or branches may have changed. What is known about a commit by its hash has not."""
        self._answers = {
            (arguments, stdin): done
            for (arguments, stdin), done in self._answers.items()
            if done.status == 0 and _ABOUT_COMMITS.match(" ".join(arguments))
        }

    def ask(self, *arguments: str, stdin: str = "") -> str | None:
        answer = self._run(arguments, stdin)
        return None if answer is None else os.fsdecode(answer).removesuffix("\n")

    def do(self, *arguments: str) -> None:
        answer = self.ask(*arguments)
        self.look_again()
        if answer is None:
            raise OSError(f"git {arguments[0]} failed; another git command may be running")

    def _run(self, arguments: tuple[str, ...], stdin: str) -> bytes | None:
        done = self._answer(arguments, stdin)
        return done.stdout if done.status == 0 else None

    def _answer(self, arguments: tuple[str, ...], stdin: str = "") -> Finished:
        if (arguments, stdin) not in self._answers:
            self._answers[arguments, stdin] = self._start(arguments, stdin)
        return self._answers[arguments, stdin]

    def _start(self, arguments: tuple[str, ...], stdin: str = "") -> Finished:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", *arguments]
        return run(command, self.root, stdin=os.fsencode(stdin))

    @cached_property
    def _places(self) -> list[str]:
        done = self._answer(("rev-parse", "--absolute-git-dir", "--show-prefix"))
        if done.status == 0:
            return os.fsdecode(done.stdout).removesuffix("\n").split("\n")
        # Git's own words depend on the language, so look for the repository that it refused.
        marks = (folder / ".git" for folder in (self.root, *self.root.parents))
        is_there = any(mark.is_file() or (mark / "HEAD").exists() for mark in marks)
        if (
            is_there
            and done.status != COMMAND_NOT_FOUND
            and "GIT_CEILING_DIRECTORIES" not in os.environ
        ):
            raise _failure("rev-parse", done)
        return []

    @property
    def present(self) -> bool:
        return bool(self._places)

    @property
    def prefix(self) -> str:
        """The project's folder within the repository."""
        return self._places[1] if len(self._places) > 1 else ""

    @property
    def folder(self) -> Path | None:
        """This worktree's git folder."""
        return Path(self._places[0]) if self.present else None

    def own_file(self, name: str) -> Path | None:
        return place if self.folder and (place := self.folder / name).exists() else None

    def is_mid_merge(self) -> bool:
        if any(map(self.own_file, _UNDER_WAY)):
            return True
        # A repository in the reftable format keeps these two in its tables, not as files.
        picks = ("CHERRY_PICK_HEAD", "REVERT_HEAD") if self.own_file("reftable") else ()
        return any(self.ask("rev-parse", "--quiet", "--verify", name) for name in picks)

    def is_rebasing(self) -> bool:
        return bool(self.own_file("rebase-merge") or self.own_file("rebase-apply"))

    @property
    def head(self) -> str | None:
        if (known := self._answers.get((_STATUS, ""))) and (found := _HEAD.match(known.stdout)):
            return found[1].decode()
        return self.ask("rev-parse", "--quiet", "--verify", "HEAD")

    @property
    def branch(self) -> str | None:
        return self.ask("symbolic-ref", "--quiet", "--short", "HEAD")

    @cached_property
    def identity(self) -> str | None:
        stamped = self.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
        return stamped.rsplit(" ", 2)[0] if stamped else None

    @property
    def _refs(self) -> list[str]:
        listed = self.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        return (listed or "").splitlines()

    @property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def refs_of(self, branch: str) -> list[str]:
        """The local branch, and its copy on the remote that counts. A staging remote does not."""
        copies = {
            ref.split("/")[2]: ref
            for ref in self._refs
            if ref.startswith("refs/remotes/") and ref.split("/", 3)[-1] == branch
        }
        trusted = set(_USUAL_REMOTES)
        if copies.keys() - trusted:
            trusted.add(self.ask("config", f"branch.{branch}.remote") or "")
        named = [r for r in self._refs if r in (f"refs/heads/{branch}", f"refs/remotes/{branch}")]
        return named + [ref for remote, ref in copies.items() if remote in trusted]

    def guess_base_branch(self) -> str | None:
        """None rather than a wrong guess: work on the base branch needs no merge."""
        fetched = self.ask("config", "--get-all", "remote.origin.fetch")
        if fetched and "*" not in fetched:  # a clone of one branch knows nothing of the others
            return self.usual_base()
        if default := self.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
            return default.removeprefix("refs/remotes/origin/")
        is_only_branch = set(self._refs) <= set(self.refs_of(self.branch or ""))
        return self.usual_base() or (self.branch if is_only_branch else None)

    def usual_base(self) -> str | None:
        return next((name for name in _USUAL_BASES if self.refs_of(name)), None)

    def blobs(self, revision: str, paths: list[str]) -> dict[str, str]:
        """The hash of each of `paths` that `revision` has."""
        questions = "".join(f"{revision}:./{path}\n" for path in paths)
        answers = self.ask("cat-file", "--batch-check=%(objectname)", stdin=questions) or ""
        pairs = zip(paths, answers.splitlines(), strict=False)
        return {path: answer for path, answer in pairs if " " not in answer}

    def show(self, revision: str, path: str) -> str | None:
        return self.ask("show", f"{revision}:./{path}")

    def versions(self, path: str) -> Iterator[tuple[str, bytes]]:
        """The recent commits that changed `path`, newest first, each with the file's content."""
        commits = self.ask("log", f"-{_MOST_VERSIONS}", "--format=%H", "--", path) or ""
        return ((c, data) for c in commits.split() if (data := self.content(c, path)) is not None)

    def content(self, revision: str, path: str) -> bytes | None:
        """`revision` may be a stage of the index, such as `:2`."""
        return self._run(("cat-file", "blob", f"{revision}:./{path}"), "")

    def paths(self, *arguments: str) -> list[str]:
        """The answer to a question that was asked with `-z`."""
        done = self._answer(arguments)
        if done.status != 0 and self.present:
            raise _failure(arguments[0], done)
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def has_commit(self, commit: str) -> bool:
        return self.ask("cat-file", "-e", f"{commit}^{{commit}}") is not None

    def entries(self, commit: str, paths: list[str]) -> dict[str, tuple[str, str]]:
        """The mode and the hash of each of `paths` that `commit` has."""
        few = paths if len(paths) < _MOST_ARGUMENTS else []
        rows = self.paths("ls-tree", "-r", "-z", commit, "--", *few) if paths else []
        found = {path: facts.split() for facts, path in (row.split("\t", 1) for row in rows)}
        return {path: (found[path][0], found[path][2]) for path in paths if path in found}

    def checked_out(self, blob: str, path: str) -> bytes | None:
        """A blob as a checkout would write it, with its line ends and filters."""
        return self._run(("cat-file", "--filters", f"--path={path}", blob), "")

    def is_left_out_of_checkout(self, path: str) -> bool:
        """Git has it, and a sparse checkout keeps it off the disk."""
        is_sparse = self.own_file("info/sparse-checkout")
        rows = self.paths("ls-files", "-z", "-t", "--", path) if is_sparse else []
        return any(row[0] == "S" for row in rows)

    def changed(self, *arguments: str) -> list[str]:
        """The files that `git diff` lists for these arguments."""
        return self.paths("diff", "--name-only", "--no-renames", "--relative", "-z", *arguments)

    def ignored(self, paths: list[str]) -> list[str]:
        """Those of `paths` that an ignore rule would keep out of a commit."""
        ours = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
        return (self.ask(*ours, stdin="\0".join(paths)) or "").split("\0")[:-1]

    def hashes(self, places: list[str]) -> list[str]:
        """Never remembered, since the caller keeps them under the files' present stamps."""
        listed = "".join(f"{place}\n" for place in places)
        done = self._start(("hash-object", "--stdin-paths"), listed)
        found = done.out.split() if done.status == 0 else []
        self.hashed.update(zip(places, found, strict=False))
        return found

    def index_stamp(self) -> list[int] | None:
        return change_stamp(place.stat()) if (place := self.own_file("index")) else None

    def index_rows(self) -> str:
        """Listed once for each state of the index, since a large one takes long."""
        stamp = self.index_stamp()
        if self._index is None or self._index[0] != stamp:
            listed = self._start(("ls-files", "-z", "--stage", "-v"))
            self._index = (stamp, os.fsdecode(listed.stdout))
        return self._index[1]

    def unmerged(self) -> list[str]:
        rows = self.paths("ls-files", "-z", "--unmerged")
        return sorted({row.partition("\t")[2] for row in rows})

    def uncommitted(self) -> list[str]:
        return [row.path for row in self.status()]

    def status(self) -> list[Uncommitted]:
        """The files that differ from HEAD or are new."""
        rows = self.paths(*_STATUS)
        return [_uncommitted(row, self.prefix) for row in rows if row[0] in _FIELDS_BEFORE_PATH]

    @cached_property
    def trusts_modes(self) -> bool:
        return self.ask("config", "--type=bool", "core.fileMode") != "false"


def _uncommitted(row: str, prefix: str) -> Uncommitted:
    *fields, path = row.split(" ", _FIELDS_BEFORE_PATH[row[0]])
    path = path.removeprefix(prefix).rstrip("/")
    if row[0] != "1":
        return Uncommitted(path, is_tracked=row[0] == "u")
    _, states, _, _, index_mode, mode, _, index_hash = fields
    if states == "D.":  # if the file is still there, a row of its own says so
        return Uncommitted(path, is_tracked=False)
    return Uncommitted(path, True, mode, index_mode, index_hash if int(index_mode) else "")


def _failure(command: str, done: Finished) -> GitFailed:
    message = f"`git {command}` failed, so didp cannot tell what the files are"
    fix = "Do what git says, until `git status` works. Then run `didp resume`."
    return GitFailed(Problem("git_failed", message, fix, detail=done.err.strip()[-1000:]))
