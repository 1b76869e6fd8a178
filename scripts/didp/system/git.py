"""Questions to git. didp never commits, switches branches or pushes."""

import os
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

_USUAL_BASES = ("main", "master", "trunk", "develop")
_MOST_VERSIONS = 50
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Git:
    """Every answer is None or empty where there is no git or no repository."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def ask(self, *arguments: str, stdin: str = "") -> str | None:
        answer = self._run(arguments, stdin)
        return None if answer is None else os.fsdecode(answer).removesuffix("\n")

    def _run(self, arguments: tuple[str, ...], stdin: str) -> bytes | None:
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", "--literal-pathspecs", *arguments],
                cwd=self.root,
                input=os.fsencode(stdin),
                capture_output=True,
            )
        except OSError:
            return None
        return done.stdout if done.returncode == 0 else None

    @cached_property
    def _places(self) -> list[str]:
        answer = self.ask("rev-parse", "--absolute-git-dir", "--show-prefix")
        return answer.split("\n") if answer else []

    @property
    def present(self) -> bool:
        return bool(self._places)

    @property
    def prefix(self) -> str:
        """The project's folder within the repository."""
        return self._places[1] if len(self._places) > 1 else ""

    def own_file(self, name: str) -> Path | None:
        """A file in this worktree's git folder, if it is there."""
        return place if self.present and (place := Path(self._places[0], name)).exists() else None

    def is_mid_merge(self) -> bool:
        return any(map(self.own_file, _UNDER_WAY))

    def is_rebasing(self) -> bool:
        return bool(self.own_file("rebase-merge") or self.own_file("rebase-apply"))

    @cached_property
    def head(self) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "HEAD")

    @cached_property
    def branch(self) -> str | None:
        return self.ask("symbolic-ref", "--quiet", "--short", "HEAD")

    @cached_property
    def identity(self) -> str | None:
        stamped = self.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
        return stamped.rsplit(" ", 2)[0] if stamped else None

    @cached_property
    def _refs(self) -> list[str]:
        listed = self.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
        return (listed or "").splitlines()

    def refs_of(self, branch: str) -> list[str]:
        """The local branch of that name, and each remote's."""
        return [
            ref
            for ref in self._refs
            if ref in (f"refs/heads/{branch}", f"refs/remotes/{branch}")
            or (ref.startswith("refs/remotes/") and ref.split("/", 3)[-1] == branch)
        ]

    def guess_base_branch(self) -> str | None:
        if default := self.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
            return default.removeprefix("refs/remotes/origin/")
        return next((name for name in _USUAL_BASES if self.refs_of(name)), self.branch)

    def blobs(self, revision: str, paths: list[str]) -> dict[str, str]:
        """The hash of each of `paths` that `revision` has."""
        questions = "".join(f"{revision}:./{path}\n" for path in paths)
        answers = self.ask("cat-file", "--batch-check=%(objectname)", stdin=questions) or ""
        pairs = zip(paths, answers.splitlines(), strict=False)
        return {path: answer for path, answer in pairs if " " not in answer}

    def show(self, revision: str, path: str) -> str | None:
        return self.ask("show", f"{revision}:./{path}")

    def versions(self, path: str) -> Iterator[tuple[str, bytes]]:
        """The recent commits that changed `path`, newest first, each with what it made of it."""
        commits = self.ask("log", f"-{_MOST_VERSIONS}", "--format=%H", "--", path) or ""
        return ((c, data) for c in commits.split() if (data := self.content(c, path)) is not None)

    def content(self, revision: str, path: str) -> bytes | None:
        """`revision` may be a stage of the index, such as `:2`."""
        return self._run(("cat-file", "blob", f"{revision}:./{path}"), "")

    def paths(self, *arguments: str) -> list[str]:
        """The answer to a question that was asked with `-z`."""
        return (self.ask(*arguments) or "").split("\0")[:-1]

    def uncommitted(self) -> list[str]:
        """Paths that differ from HEAD or are new, relative to the project."""
        listed = self.ask("status", "--porcelain", "-z", "-uall", "--no-renames", "--", ".") or ""
        return [row[3 + len(self.prefix) :].rstrip("/") for row in listed.split("\0") if row]
