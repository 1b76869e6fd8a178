"""No setting of the user's git changes what didp reads from it."""

import subprocess

import pytest

from didp.system.git import Git
from support.iteration import reach

STATE = "iteration_state.yaml"
SETTINGS = {
    "color.diff": "always",
    "color.status": "always",
    "color.ui": "always",
    "core.abbrev": "20",
    "core.quotePath": "true",
    "diff.autoRefreshIndex": "false",
    "diff.external": "false",
    "diff.ignoreSubmodules": "all",
    "diff.orderFile": "no-such-file",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "fuller",
    "grep.patternType": "perl",
    "i18n.logOutputEncoding": "UTF-16",
    "log.decorate": "full",
    "log.follow": "true",
    "log.mailmap": "false",
    "log.showRoot": "false",
    "log.showSignature": "true",
    "status.branch": "false",
    "status.relativePaths": "false",
    "status.renames": "copies",
    "status.showStash": "true",
    "status.showUntrackedFiles": "no",
}
HISTORY = """
git init -qb main nested; git -C nested commit -q --allow-empty -m one
seq 50 > old.py; echo a > é.py; echo t > touched.py
echo 'Other <other@example.com> <tester@example.com>' > .mailmap
git add -A; git commit -qm 'Première'
git mv old.py new.py; git -C nested commit -q --allow-empty -m two; git commit -qam Rename
echo stashed >> é.py; git stash -q
echo b >> é.py; echo n > untracked.py; git -C nested commit -q --allow-empty -m three
"""


def sign_commits(repository, keys):
    """Have git sign each commit in `repository` with a new ssh key, which it also trusts."""
    key, signers = keys / "key", keys / "signers"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    signers.write_text(f"tester@example.com {key.with_suffix('.pub').read_text()}")
    git = Git(repository)
    git.do("config", "gpg.format", "ssh")
    git.do("config", "gpg.ssh.allowedSignersFile", str(signers))
    git.do("config", "user.signingKey", str(key))
    git.do("config", "commit.gpgSign", "true")


def answers(root):
    (root / "touched.py").touch()
    git = Git(root)
    return {
        "status": git.status(),
        "head": git.head,
        "edited": git.changed("HEAD"),
        "committed": git.changed("HEAD~", "HEAD"),
        "versions": list(git.versions("new.py")),
        "commits": git.ask("log", "--format=%H", "--", "new.py"),
        "subjects": git.ask("log", "--format=%h %as %s"),
        "files": git.ask("log", "--format=%H", "--name-only"),
        "own files": git.paths("log", "-z", "--format=", "--name-only", "-F", "--author=tester@"),
        "text": git.show("HEAD", "é.py"),
    }


def test_each_answer_is_the_same_under_every_setting(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    Git(root).do("init", "-b", "main")
    sign_commits(root, tmp_path)
    subprocess.run(["sh", "-ec", HISTORY], cwd=root, check=True, capture_output=True)
    expected = answers(root)
    assert expected["edited"] == ["nested", "é.py"]
    assert expected["committed"] == ["nested", "new.py", "old.py"]
    assert "old.py" in expected["own files"]
    for name, value in SETTINGS.items():
        Git(root).do("config", name, value)
    assert answers(root) == expected


@pytest.mark.slow
def test_a_lost_state_comes_back_from_signed_commits_whose_signatures_git_shows(repo, tmp_path):
    sign_commits(repo.root, tmp_path)
    repo.git("config", "log.showSignature", "true")
    reach(repo, "implementation").commit()
    assert 'Good "git" signature' in repo.git("log", "-1", "--format=%H")
    assert Git(repo.root).ask("log", "-1", "--format=%H") == Git(repo.root).head
    before = repo.position()
    for path in (repo.root / STATE, *repo.root.glob("specs/*/*.jsonl")):
        path.write_bytes(b"\0")
    repo.ok("recover")
    assert repo.position() == before
