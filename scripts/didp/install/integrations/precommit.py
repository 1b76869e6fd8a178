"""Run `didp validate` before each commit. A hook that is there already still runs."""

import os
import re
import shutil
from pathlib import Path

from didp.install.integrations.git import require_git
from didp.install.integrations.setup import Setup
from didp.system import posix
from didp.system.git import Git
from didp.system.problems import refusal

_SHELL = re.compile(r"#!.*\b(?:ba|da|z|k)?sh\b.*\n")
_BARE = "#!/bin/sh\n"
_EARLIER = "pre-commit.before-didp"
_CHAINED = f'{_BARE}[ ! -x "$(dirname "$0")/{_EARLIER}" ] || exec "$(dirname "$0")/{_EARLIER}"\n'


def apply(setup: Setup) -> None:
    git = require_git(setup)
    hook, block = _hook(git), _block(git)
    text = _text(hook)
    if block in text:
        return
    # A shell script takes our lines and keeps its name, on which hook managers rely.
    in_place = _SHELL.match(text) and posix.is_executable(hook) and not hook.is_symlink()
    aside = os.path.lexists(hook) and not in_place
    if aside and os.path.lexists(hook.with_name(_EARLIER)):
        fix = "Move one of the two away, then run `didp setup precommit` again."
        raise refusal(
            "file_conflict",
            f"{hook} and {_EARLIER} are both there",
            fix,
            next="didp setup precommit",
        )

    def write() -> None:
        if aside:
            hook.rename(hook.with_name(_EARLIER))
        first, _, rest = (text if in_place else _CHAINED if aside else _BARE).partition("\n")
        _write(hook, f"{first}\n{block}{rest}")  # at the top, since the rest may end in `exec`

    also = f"; the present hook becomes {_EARLIER}, and still runs" if aside else ""
    setup.also(f"add the check to {hook}{also}", write)
    setup.notes.append("To commit unfinished work once, use `git commit --no-verify`.")


def undo(setup: Setup) -> None:
    git = setup.project.git
    if not git.present or _block(git) not in (text := _text(hook := _hook(git))):
        return
    rest = text.replace(_block(git), "")

    def remove() -> None:
        if rest == _CHAINED and os.path.lexists(hook.with_name(_EARLIER)):
            hook.with_name(_EARLIER).replace(hook)
        elif rest in (_BARE, _CHAINED):
            hook.unlink()
        else:
            _write(hook, rest)

    setup.also(f"take the check out of {hook}", remove)


def _hook(git: Git) -> Path:
    """Git's answer takes in core.hooksPath and worktrees."""
    folder = git.ask("rev-parse", "--git-path", "hooks") or ""
    return Path(os.path.normpath(git.root / folder)) / "pre-commit"


def _block(git: Git) -> str:
    folder = posix.quote(f"./{git.prefix}")
    return (
        "# begin didp setup precommit\n"
        f"[ ! -x {folder}.didp/didp ] || (cd {folder} && .didp/didp validate) || exit 1\n"
        "# end didp setup precommit\n"
    )


def _text(hook: Path) -> str:
    return os.fsdecode(hook.read_bytes()) if hook.is_file() else ""


def _write(hook: Path, text: str) -> None:
    hook.parent.mkdir(parents=True, exist_ok=True)
    partial = hook.with_name("pre-commit.didp-new")
    partial.write_bytes(os.fsencode(text))
    if hook.exists():
        shutil.copymode(hook, partial)
    else:
        posix.make_executable(partial)
    partial.replace(hook)
