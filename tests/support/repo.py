"""A user's repository with didp in it, and ways to drive it."""

import io
import json
import os
import shutil
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import yaml

from didp.cli import main
from support.template import rendered_template


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    """With `launcher`, commands go through `.didp/didp`. Without, they run in this process,
    which is many times quicker, and the installed copy of the helpers is left out."""

    def __init__(self, root, *, launcher=False):
        self.root, self.launcher = Path(root), launcher
        self.as_copied = None  # set by `application`, for `reach`

    @classmethod
    def install(cls, root, *, launcher=False, git=True):
        ignore = None if launcher else shutil.ignore_patterns("lib", "templates")
        shutil.copytree(rendered_template(), root, ignore=ignore, dirs_exist_ok=True)
        repo = cls(root, launcher=launcher)
        if git:
            repo.git("init", "-q", "-b", "main")
            repo.commit("Install didp")
        return repo

    def run(self, *arguments, stdin="", cwd="."):
        arguments, folder = [str(each) for each in arguments], self.root / cwd
        if self.launcher:
            command = [self.root / ".didp/didp", *arguments]
            done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True)
            return Ran(done.returncode, done.stdout, done.stderr)
        out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
        given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        os.chdir(folder)
        try:
            with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", given):
                status = main(arguments, through_launcher=True)
        finally:
            os.chdir(before)
        return Ran(status, out.getvalue(), err.getvalue())

    def ok(self, *arguments, **options):
        """The JSON of a command that has to succeed."""
        ran = self.run(*arguments, "--json", **options)
        assert ran.status == 0, ran.text
        return ran.json

    def refused(self, *arguments, status=1, **options):
        """The problems of a command that has to end with `status`."""
        ran = self.run(*arguments, "--json", **options)
        assert ran.status == status, ran.text
        return ran.json["problems"]

    def position(self, helper="status", *flags):
        found = self.ok(helper, *flags)
        return found["route"], found["at"], found["task"]

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def clone(self, destination, *options):
        self.git("clone", "-q", *options, ".", str(destination))
        return Repo(destination, launcher=self.launcher)

    def read(self, path):
        return (self.root / path).read_text()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text, text
        self.write(path, text.replace(old, new, 1))

    def delete(self, path):
        (self.root / path).unlink()

    def contents(self):
        """Every file that git would track, by path."""
        ignored, found = {".git", "cache", "__pycache__", "node_modules"}, {}
        for folder, folders, names in os.walk(self.root):
            folders[:] = set(folders) - ignored
            for path in (os.path.join(folder, name) for name in set(names) - ignored):
                if os.path.isfile(path):
                    with open(path, "rb") as file:
                        found[path.removeprefix(f"{self.root}/")] = file.read()
        return found

    @property
    def state(self):
        return yaml.load(self.read("iteration_state.yaml"), yaml.CSafeLoader)

    @property
    def folder(self):
        return f"specs/{self.state['iteration']['id']}"

    @property
    def spec(self):
        return self.state["artifacts"]["spec"]

    @property
    def plan(self):
        return self.state["artifacts"]["implementation_plan"]

    def events(self):
        return self.ok("log")["events"]


def codes(problems):
    return [problem["code"] for problem in problems]


def messages(problems):
    return "\n".join(problem["message"] for problem in problems)
