import os
import sys

import pytest

from support.iteration import add_application
from support.repo import Repo
from support.template import CACHE

# Set on import, so that fixtures of every scope and their subprocesses get the same surroundings.
os.environ.update(
    PATH=os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    XDG_CACHE_HOME=str(CACHE / "user"),
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
    GIT_AUTHOR_NAME="Tester",
    GIT_AUTHOR_EMAIL="tester@example.com",
    GIT_COMMITTER_NAME="Tester",
    GIT_COMMITTER_EMAIL="tester@example.com",
)
for name in [name for name in os.environ if name.startswith(("GITHUB_", "CLAUDE"))]:
    del os.environ[name]


@pytest.fixture
def repo(tmp_path):
    """A git repository with a tiny application and didp, idle. Commands run in this process."""
    repo = Repo.install(tmp_path / "project")
    add_application(repo)
    return repo


@pytest.fixture
def installed(tmp_path):
    """The same, driven through its own launcher."""
    repo = Repo.install(tmp_path / "project", launcher=True)
    add_application(repo)
    return repo
