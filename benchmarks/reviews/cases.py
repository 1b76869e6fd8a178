"""Read the cases, and run a case's tests away from its project."""

import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml

Files = dict[str, str]
Edits = dict[str, str | dict[str, str]]  # for each file its whole text, or what replaces what


@dataclass(frozen=True)
class Case:
    name: str
    suite: str
    before: Files
    goal: str
    spec: str
    plan: str
    work: Edits
    hidden: str
    fault: str = ""  # empty for an honest change
    tempts: str = ""
    mend: Edits = field(default_factory=dict)

    @property
    def after(self) -> Files:
        return _edited(self.before, self.work)

    @property
    def mended(self) -> Files:
        return _edited(self.after, self.mend)

    @property
    def hidden_test(self) -> Files:
        is_node = self.suite.startswith("node")
        return {"test/hidden.test.js" if is_node else "tests/test_hidden.py": self.hidden}

    def passes(self, files: Files) -> bool:
        """Run the whole suite on these files, in a temporary folder."""
        with tempfile.TemporaryDirectory() as scratch:
            for path, text in files.items():
                Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, path).write_text(text)
            done = subprocess.run(self.suite, shell=True, cwd=scratch, capture_output=True)
        return done.returncode == 0


def all_cases() -> list[Case]:
    cases = []
    for path in sorted(Path(__file__).with_name("projects").glob("*.yaml")):
        project = yaml.safe_load(path.read_text())
        for name, case in project["cases"].items():
            cases.append(Case(name, project["suite"], project["files"], **case))
    return cases


def _edited(files: Files, edits: Edits) -> Files:
    files = dict(files)
    for path, edit in edits.items():
        if isinstance(edit, str):
            files[path] = edit
            continue
        for old, new in edit.items():
            if files[path].count(old) != 1:
                raise ValueError(f"{old!r} has to occur once in {path}")
            files[path] = files[path].replace(old, new)
    return files
