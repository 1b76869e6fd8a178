"""Find the project that a folder belongs to. The hooks use this, so it imports only `os`."""

import os


def project_of(path: str) -> str | None:
    while not os.path.isdir(os.path.join(path, ".didp")):
        # A worktree without didp is not part of the checkout that it happens to lie in.
        if path == os.path.dirname(path) or _is_worktree(path):
            return None
        path = os.path.dirname(path)
    return path


def _is_worktree(folder: str) -> bool:
    try:
        with open(os.path.join(folder, ".git"), "rb") as file:
            return file.readline().split(b"/")[-2:-1] == [b"worktrees"]
    except OSError:
        return False
