"""Questions to git. didp never commits, switches branches or pushes."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

_USUAL_BASES = ("main", "master", "trunk", "develop")
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Git:
    """Every answer is None or empty where there is no git or no repository."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def ask(self, *arguments: str, stdin: str = "") -> str | None:
        try:
            done = subprocess.run(
                ["git", "--no-optional-locks", "--literal-pathspecs", *arguments],
                cwd=self.root,
                input=os.fsencode(stdin),
                capture_output=True,
            )
        except OSError:
            return None
        return os.fsdecode(done.stdout).removesuffix("\n") if done.returncode == 0 else None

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

    def is_mid_merge(self) -> bool:
        return self.present and any(Path(self._places[0], name).exists() for name in _UNDER_WAY)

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

    def uncommitted(self) -> list[str]:
        """Paths that differ from HEAD or are new, relative to the project."""
        listed = self.ask("status", "--porcelain", "-z", "-uall", "--no-renames", "--", ".") or ""
        return [row[3 + len(self.prefix) :].rstrip("/") for row in listed.split("\0") if row]
