"""Find and read each skill's workflow.yaml."""

from functools import partial
from pathlib import Path

from didp.core.problems import Problem
from didp.core.workflow import COMPLETE, WORKFLOW_FORMAT, Workflow
from didp.formats.text import FormatError, decode
from didp.system.cache import Cache

SKILLS = ".claude/skills"


def read_workflows(
    root: Path, cache: Cache
) -> tuple[dict[str, tuple[str, Workflow]], list[Problem]]:
    """Each workflow by name, with its folder, and what is wrong with the files that failed.

    A broken file stops only those who need it: it may belong to another tool altogether.
    """
    found: dict[str, tuple[str, Workflow]] = {}
    problems = []
    for place in sorted((root / SKILLS).glob("*/workflow.yaml")):
        folder = f"{SKILLS}/{place.parent.name}"
        try:
            text = decode(place.read_bytes()).text
            workflow = cache.parsed(folder, text, Workflow, partial(parse_workflow, text))
            if workflow.name in found:
                cause = f"{found[workflow.name][0]} is called `{workflow.name}` too"
                raise FormatError("duplicate_workflow", None, cause, "Change `name`.")
            found[workflow.name] = (folder, workflow)
        except FormatError as error:
            problems.append(error.problem(f"{folder}/workflow.yaml"))
    return found, problems


def parse_workflow(text: str) -> Workflow:
    from didp.formats import schema, yaml_tree

    tree = yaml_tree.parse(text)
    workflow = schema.validate(Workflow, tree, WORKFLOW_FORMAT)
    if not workflow.sequence():
        raise FormatError(
            "bad_value", tree.line_of("first"), "`first` is empty", "List a checkpoint."
        )
    mentions: list[tuple[tuple[str | int, ...], str]] = [
        ((key, index), id)
        for key in ("first", "repeat", "rests_on", "approvals", "builds")
        for index, id in enumerate(getattr(workflow, key))
    ]
    for id, checkpoint in workflow.checkpoints.items():
        if checkpoint.back:
            mentions.append((("checkpoints", id, "back"), checkpoint.back))
    for path, id in mentions:
        if id not in workflow.checkpoints and id != COMPLETE:
            fix = schema.suggestion(id, workflow.checkpoints)
            raise FormatError(
                "unknown_phase", tree.line_of(*path), f"unknown checkpoint `{id}`", fix
            )
    return workflow
