import pytest

from didp.system.globs import compile_globs


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("**/*.py", "app.py", True),
        ("**/*.py", "a/b/app.py", True),
        ("**/*.py", "app.pyc", False),
        ("src/*.ts", "src/deep/game.ts", False),
        ("docs", "docs/a/b.md", True),
        ("docs/", "docs2/b.md", False),
        ("./a?.md", "ab.md", True),
        ("pages/[id].tsx", "pages/[id].tsx", True),
        ("pages/[id].tsx", "pages/i.tsx", False),
    ],
)
def test_patterns(pattern, path, matches):
    assert bool(compile_globs([pattern]).match(path)) is matches


def test_no_patterns_match_nothing():
    assert not compile_globs([]).match("app.py")
