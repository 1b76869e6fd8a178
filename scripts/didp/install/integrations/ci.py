"""Write a GitHub Actions workflow that runs the gate on pull requests and on the base branch."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from didp.engine.storage.project import CONFIG_PATH, Project
from didp.install.integrations.setup import Setup
from didp.system.problems import Refused
from didp.system.resources import render


def apply(setup: Setup) -> None:
    project = setup.project
    base = project.base_branch or "main"
    folder = project.git.prefix.rstrip("/")
    # A required check is known by its job's name alone, so each project needs its own.
    job = f"validate {folder}".strip()
    text = render(
        "github_workflow.yml",
        name=_literal(f"didp {folder}".strip()),
        job=_literal(job),
        base=_literal(re.sub(r"[*?+\[\]!\\]", r"\\\g<0>", base)),
        folder=folder and _literal(folder),
    )
    top = _at_the_top(setup)
    top.put_file(path := _path(project), text)
    _hand_over(setup, top, f"write {path} at the top of the repository")
    setup.notes.append(
        f"In {path}, add the steps that install what your checks need. "
        f"Then make `{job}` a required check of the base branch."
    )
    with suppress(Refused):  # a mistake in the config is for other commands to report
        if not project.config.pull_requests:
            setup.notes.append(
                f"If work goes in by pull request, set `pull_requests: true` in {CONFIG_PATH}."
            )


def undo(setup: Setup) -> None:
    top = _at_the_top(setup)
    top.remove_file(path := _path(setup.project))
    _hand_over(setup, top, f"delete {path} at the top of the repository")


def _path(project: Project) -> str:
    name = re.sub(r"[^\w.]+", "-", f"didp/{project.git.prefix}").strip("-")
    return f".github/workflows/{name}.yml"


def _at_the_top(setup: Setup) -> Setup:
    """GitHub looks for workflows at the top only, also if the project is in a subfolder."""
    depth = setup.project.git.prefix.count("/")
    if not depth:
        return setup
    return replace(setup, project=Project(setup.project.root.parents[depth - 1]))


def _hand_over(setup: Setup, top: Setup, description: str) -> None:
    """What is staged above the project is no part of its transaction, so it is written after."""

    def write() -> None:
        for path, data in top.project.files.staged.items():
            place = top.project.files.locate(path)
            if data is None:
                place.unlink()
            else:
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(data)

    if top is not setup and top.project.files.staged:
        setup.also(description, write)


def _literal(text: str) -> str:
    """Quoted for YAML, and with nothing in it that GitHub would evaluate."""
    return json.dumps(text.replace("${{", "${{ '${{' }}"), ensure_ascii=False)
