"""Spec Kit, OpenSpec and GSD, each in a repository with one small feature half done."""

import os
from dataclasses import dataclass
from pathlib import Path

from timing import Command

SPEC_KIT = "specify-cli==1.2.3"
FROM_NPM = ["@fission-ai/openspec@1.13.2", "get-shit-done-cc@1.42.3"]
TASKS = "## 1. Work\n\n- [x] 1.1 Add a token bucket in limiter.py\n- [ ] 1.2 Use it in app.py\n"
GOAL = "# Rate limiting\n\nNo client can make more than 100 requests a minute.\n"


@dataclass(frozen=True)
class Peer:
    status: Command
    resume_prompts: list[str]  # what its command for carrying on puts before the agent

    def cold_bytes(self) -> int:
        prompts = sum((self.status.folder / path).stat().st_size for path in self.resume_prompts)
        return prompts + len(self.status.output().encode())


def install(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    Command(["uv", "venv", "-q", "--allow-existing", "venv"], folder).output()
    Command(
        ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", "venv", SPEC_KIT], folder
    ).output()
    Command(["npm", "install", "--ignore-scripts", "--prefix", ".", *FROM_NPM], folder).output()
    os.environ["PATH"] += f":{folder}/venv/bin:{folder}/node_modules/.bin"
    os.environ.update(OPENSPEC_TELEMETRY="0", DO_NOT_TRACK="1", OPENSPEC_NO_UPDATE_CHECK="1")


def set_up(scratch: Path) -> dict[str, Peer]:
    spec_kit = _project(
        scratch / "spec-kit",
        "specify init --here --force --non-interactive --integration claude "
        "--script sh --ignore-agent-tools",
        {"specs/001-limit/spec.md": GOAL, "specs/001-limit/tasks.md": TASKS},
    )
    openspec = _project(
        scratch / "openspec",
        "openspec init --tools claude && openspec new change limit",
        {"openspec/changes/limit/proposal.md": GOAL, "openspec/changes/limit/tasks.md": TASKS},
    )
    gsd = _project(
        scratch / "gsd",
        "get-shit-done-cc --claude --local --no-sdk",
        {
            ".planning/PROJECT.md": GOAL,
            ".planning/ROADMAP.md": "# Roadmap\n\n### Phase 1: Limit\n",
            ".planning/STATE.md": "# State\n\nPhase: 1\n",
            ".planning/phases/01-limit/01-01-PLAN.md": "Create limiter.py\n",
            ".planning/phases/01-limit/01-01-SUMMARY.md": "Created limiter.py\n",
            ".planning/phases/01-limit/01-02-PLAN.md": "Use it in app.py\n",
        },
    )
    return {
        "Spec Kit": Peer(
            Command(["specify", "workflow", "status", "--json"], spec_kit),
            [".claude/skills/speckit-implement/SKILL.md"],
        ),
        "OpenSpec": Peer(
            Command(["openspec", "status", "--change", "limit", "--json"], openspec),
            [".claude/commands/opsx/apply.md"],
        ),
        "GSD": Peer(
            Command(["gsd-sdk", "query", "init.progress"], gsd),
            [
                ".claude/commands/gsd/resume-work.md",
                ".claude/get-shit-done/workflows/resume-project.md",
            ],
        ),
    }


def _project(root: Path, setup: str, files: dict[str, str]) -> Path:
    root.mkdir()
    Command(["sh", "-c", f"git init -q && {setup}"], root).output()
    for path, text in {"limiter.py": "bucket = []\n", **files}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root
