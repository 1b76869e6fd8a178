import json

import pytest

from support import game
from support.node import installed_packages


@pytest.fixture
def finished(tmp_path):
    """A finished first phase, checked by plain tsc, which is quick on two small files."""
    repo = game.folder(tmp_path / "game")
    repo.write("STATE.md", game.state(1, 5, "Complete"))
    repo.write("PROJECT.md", game.DESIGN)
    repo.write("src/rules/actions.ts", "export const fly = 1\n")
    options = {"lib": ["es5"], "types": [], "skipLibCheck": True}
    repo.write("tsconfig.json", json.dumps({"compilerOptions": options, "include": ["src"]}))
    repo.write("node_modules/boardgame.io/package.json", '{"version": "0.50.2"}')
    (repo.root / "node_modules/typescript").symlink_to(installed_packages() / "typescript")
    assert game.where(repo) == ("continue", None)
    return repo
