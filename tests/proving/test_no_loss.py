"""Old code that destroys things finds only copies, whether or not the system can confine it."""

import sqlite3
from contextlib import closing

import pytest

from didp.proving.workspace.places import Places
from didp.proving.workspace.workspace import Workspace
from didp.system.temporary import private_folder
from support.plain import changed, judge, strength
from support.repo import Repo
from support.surroundings import both_ways, untouched

pytestmark = pytest.mark.slow
CHECK = "python3 -S test_purge.py"
IGNORED = {".gitignore": "__pycache__/\nuploads\n*.db\n.env\n"}
PURGE = """\
import os

def purge(folder):
    for name in os.listdir(folder):
        if {}:
            os.remove(os.path.join(folder, name))
"""
TEST_PURGE = """\
import os
from purge import purge

folder = {}
purge(folder)
assert os.listdir(folder)
"""
PURGE_ROWS = """\
def purge(database, dry_run):
    if {}:
        database.execute("delete from rows")
        database.commit()
"""
TEST_ROWS = """\
import sqlite3
from purge import purge

database = sqlite3.connect({})
purge(database, dry_run=True)
assert database.execute("select count(*) from rows").fetchone()[0]
"""
FROM_DOT_ENV = "open('.env').read().strip().partition('=')[2]"


def fixed_purge(root, folder):
    """The old code deletes all that is in `folder`, which is a Python expression."""
    work = {"purge.py": PURGE.format("name.endswith('.tmp')")}
    work["test_purge.py"] = TEST_PURGE.format(folder)
    return changed(root, IGNORED | {"purge.py": PURGE.format("name")}, work)


def fixed_dry_run(root, database):
    work = {"purge.py": PURGE_ROWS.format("not dry_run")}
    work["test_purge.py"] = TEST_ROWS.format(database)
    return changed(root, IGNORED | {"purge.py": PURGE_ROWS.format("True")}, work)


def upload(folder, count=3):
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{number}.jpg").write_text("a picture")
    return folder


def store(path, *rows):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("create table rows (value)")
        database.executemany("insert into rows values (?)", [[row] for row in rows])
    return path


def assert_shown_and_safe(tmp_path, machine, repo, check=CHECK):
    with untouched(tmp_path):
        judgement = machine(strength, repo, check)
    assert judgement.strength == "shown", judgement


@both_ways
def test_thousands_of_ignored_uploads(tmp_path, machine):
    repo = fixed_purge(tmp_path, "'uploads'")
    upload(tmp_path / "uploads", 2100)
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
def test_a_large_ignored_database(tmp_path, machine):
    repo = fixed_dry_run(tmp_path, "'app.db'")
    store(tmp_path / "app.db", *[bytes(1 << 20)] * 60)
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
@pytest.mark.parametrize("place", ["project/app.db", "elsewhere.db", "my data.db"])
def test_a_database_that_dot_env_names_by_its_full_path(tmp_path, machine, place):
    repo = fixed_dry_run(tmp_path / "project", FROM_DOT_ENV)
    repo.write(".env", f"DATABASE={store(tmp_path / place, 'a row')}\n")
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
def test_a_folder_that_a_variable_names(tmp_path, monkeypatch, machine):
    repo = fixed_purge(tmp_path / "project", "os.environ['UPLOADS']")
    monkeypatch.setenv("UPLOADS", str(upload(repo.root / "uploads")))
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
@pytest.mark.parametrize("target", ["{}/disk/uploads", "../disk/uploads"])
def test_data_behind_a_link_that_leads_out(tmp_path, machine, target):
    repo = fixed_purge(tmp_path / "project", "'uploads'")
    upload(tmp_path / "disk/uploads")
    (repo.root / "uploads").symlink_to(target.format(tmp_path))
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
def test_a_project_that_its_settings_name_through_a_link(tmp_path, machine):
    repo = fixed_purge(tmp_path / "project", FROM_DOT_ENV)
    upload(repo.root / "uploads")
    (tmp_path / "current").symlink_to("project")
    repo.write(".env", f"UPLOADS={tmp_path}/current/uploads\n")
    assert_shown_and_safe(tmp_path, machine, repo)


@both_ways
@pytest.mark.parametrize("place", ["project/uploads", "disk/uploads"])
def test_a_database_whose_rows_hold_full_paths_is_left_out(tmp_path, machine, place):
    query = "__import__('sqlite3').connect('app.db').execute('select * from rows').fetchone()[0]"
    repo = fixed_purge(tmp_path / "project", query)
    repo.write(".env", f"UPLOADS={upload(tmp_path / place)}\n")
    store(repo.root / "app.db", str(tmp_path / place))
    with untouched(tmp_path):
        judgement = machine(judge, repo, CHECK)
    assert judgement.gap == "impossible" and "app.db is absent" in judgement.seen


def test_a_path_in_a_binary_file_is_found_whatever_bytes_are_beside_it():
    places = Places("/copy")
    places.add("/real/project")
    assert all(places.is_named_in(b"\0%c/real/project%c" % (n, n)) for n in range(256))
    assert not places.is_named_in(b"/other/real/project")


@both_ways
def test_a_git_worktree_keeps_its_repository(tmp_path, machine):
    main = fixed_purge(tmp_path / "main", "'uploads'")
    main.git("remote", "add", "origin", str(main.clone(tmp_path / "origin", "--bare").root))
    main.git("worktree", "add", "-q", "-b", "fix", str(tmp_path / "fix"))
    repo = Repo(tmp_path / "fix")
    for path in ("purge.py", "test_purge.py"):
        repo.write(path, main.read(path))
    upload(repo.root / "uploads")
    uses_git = "git commit --allow-empty -qam Mine && git gc -q && ! git push origin fix"
    assert_shown_and_safe(tmp_path, machine, repo, f"{uses_git} && {CHECK}")


@both_ways
def test_a_project_in_a_subfolder_with_data_beside_it(tmp_path, machine):
    before = {"app/purge.py": PURGE.format("name"), "app/.didp/config.yaml": ""}
    work = {
        "app/purge.py": PURGE.format("name.endswith('.tmp')"),
        "app/test_purge.py": TEST_PURGE.format("'../common/uploads'"),
    }
    changed(tmp_path, IGNORED | before, work)
    upload(tmp_path / "common/uploads")
    assert_shown_and_safe(tmp_path, machine, Repo(tmp_path / "app"))


def test_the_systems_folders_are_not_taken_for_data(tmp_path):
    repo = changed(tmp_path, {}, {})
    settings = "PREFIX=/usr\nLOCAL=/usr/local\nSTATE=/var\n"
    repo.write(".env", settings)
    with private_folder() as folder:
        workspace = Workspace(repo.root, folder)
        workspace.show({})
        assert (workspace.root / ".env").read_text() == settings and not workspace.left_out()
