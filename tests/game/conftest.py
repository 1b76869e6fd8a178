import json

import pytest

from support import game, positions
from support.node import installed_packages
from support.repo import Repo


@pytest.fixture
def finished(tmp_path):
    """A finished first phase, checked by plain tsc, which is quick on two small files."""
    positions.copy(positions.reached("finished", _finish), tmp_path / "game")
    return Repo(tmp_path / "game")


def _finish(folder):
    repo = game.folder(folder)
    repo.write("STATE.md", game.state(1, 5, "Complete"))
    repo.write("PROJECT.md", game.DESIGN)
    repo.write("src/rules/actions.ts", "export const fly = 1\n")
    options = {"lib": ["es5"], "types": [], "skipLibCheck": True}
    repo.write("tsconfig.json", json.dumps({"compilerOptions": options, "include": ["src"]}))
    repo.write("node_modules/boardgame.io/package.json", '{"version": "0.50.2"}')
    (repo.root / "node_modules/typescript").symlink_to(installed_packages() / "typescript")
    assert game.where(repo) == ("continue", None)
