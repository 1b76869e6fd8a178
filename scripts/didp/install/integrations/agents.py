"""Skills, hooks and a block in AGENTS.md, for Codex, Gemini CLI, Cursor, Copilot and OpenCode."""

import json
import re
from pathlib import PurePosixPath

from didp.engine.model.workflow import Workflow
from didp.install.integrations import agent_hooks
from didp.install.integrations.json_settings import JsonSettings
from didp.install.integrations.setup import Setup
from didp.system.problems import Refused, as_warning
from didp.system.resources import render

SKILLS = ".agents/skills"
_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024  # the Agent Skills format's limits
GEMINI_SETTINGS = ".gemini/settings.json"


def apply(setup: Setup) -> None:
    project = setup.project
    wanted = {}
    for workflow in project.workflows.values():
        folder = project.skill_folder(workflow)
        name = _skill_name(PurePosixPath(folder).name)
        # A JSON string is a YAML string, whatever is in it.
        description = json.dumps(_description(setup, folder, workflow), ensure_ascii=False)
        text = render("agents/skill.md", name=name, description=description, workflow=workflow)
        wanted[f"{SKILLS}/{name}/SKILL.md"] = text
    for path in _present(setup):
        if path not in wanted:
            setup.remove_file(path)
    for path, text in wanted.items():
        setup.put_file(path, text)
    setup.put_block("AGENTS.md", render("agents/block.md"))
    for settings in _hook_settings(_gemini_context(setup)):
        try:
            settings.apply(setup)
        except Refused as unsafe:  # one client's file must not keep didp from the others
            setup.warnings += map(as_warning, unsafe.problems)
    setup.notes.append(
        "Each client has to trust the folder. In Codex, review the hooks with /hooks."
    )


def undo(setup: Setup) -> None:
    for path in _present(setup):
        setup.remove_file(path)
    setup.remove_block("AGENTS.md")
    for settings in _hook_settings([]):
        settings.undo(setup)


def _hook_settings(gemini_context: list[str] | None) -> list[JsonSettings]:
    gemini: dict[str, object] = {"hooks": agent_hooks.GEMINI}
    if gemini_context is not None:
        gemini["context"] = {"fileName": gemini_context}
    copilot = {"version": 1, "hooks": agent_hooks.COPILOT}
    return [
        JsonSettings(".codex/hooks.json", ".didp/setup-codex.json", {"hooks": agent_hooks.CODEX}),
        JsonSettings(GEMINI_SETTINGS, ".didp/setup-gemini.json", gemini),
        JsonSettings(".github/hooks/didp.json", ".didp/setup-copilot.json", copilot),
    ]


def _gemini_context(setup: Setup) -> list[str] | None:
    """Gemini CLI reads AGENTS.md only if told to, and then GEMINI.md only if told to as well."""
    try:
        present = json.loads(setup.read(GEMINI_SETTINGS) or "")["context"]["fileName"]
    except (Refused, ValueError, LookupError, TypeError):
        return ["AGENTS.md", "GEMINI.md"]
    if isinstance(present, list):
        return ["AGENTS.md"]
    if present != "AGENTS.md":
        setup.notes.append(f"Make context.fileName in {GEMINI_SETTINGS} a list with AGENTS.md.")
    return None


def _present(setup: Setup) -> list[str]:
    root = setup.project.root
    return sorted(path.relative_to(root).as_posix() for path in root.glob(f"{SKILLS}/*/SKILL.md"))


def _skill_name(folder: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", folder.lower()))[:_LONGEST_NAME].rstrip("-")


def _description(setup: Setup, folder: str, workflow: Workflow) -> str:
    """The one that Claude Code is given."""
    import yaml

    head = re.match(r"---\n(.*?)\n---", setup.read(f"{folder}/SKILL.md") or "", re.DOTALL)
    try:
        fields = yaml.safe_load(head[1]) if head else None
    except yaml.YAMLError:
        fields = None
    given = fields.get("description") if isinstance(fields, dict) else None
    description = str(given or f"Starts or carries on the {workflow.name} workflow.")
    return description[:_LONGEST_DESCRIPTION]
