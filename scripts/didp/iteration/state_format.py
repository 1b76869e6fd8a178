"""The layout of `iteration_state.yaml`. Keys that are not named here are the user's."""

from dataclasses import dataclass, field

STATE_FORMAT = 1


@dataclass(frozen=True)
class IterationHeader:
    id: str | None
    goal: str = ""
    workflow: str | None = None
    session_scope: str = ""
    started_at: str = ""
    last_updated: str = ""


@dataclass(frozen=True)
class Phase:
    name: str | None
    entered_at: str = ""
    auto_advance: bool = True
    locked: bool = False


@dataclass(frozen=True)
class PhaseProgress:
    summary: str = ""
    completed_tasks: list[str] = field(default_factory=list)
    pending_tasks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Artifacts:
    workflow_contract: str = ""
    spec: str = ""
    implementation_plan: str = ""
    roadmap: str = ""
    git_ingest: str = ""


@dataclass(frozen=True)
class Constraints:
    spec_locked: bool = False
    implementation_plan_locked: bool = False
    scope_changes_allowed: bool = True


@dataclass(frozen=True)
class HandoffNotes:
    risks: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    next_recommended_action: str = ""


@dataclass(frozen=True)
class AnalysisOutcome:
    replan_required: bool = False
    reason: str = ""


@dataclass(frozen=True)
class IterationState:
    iteration: IterationHeader
    format: int | None = None
    phase: Phase | None = None
    phase_progress: PhaseProgress = field(default_factory=PhaseProgress)
    artifacts: Artifacts | None = None
    constraints: Constraints | None = None
    entry_criteria_met: list[str] = field(default_factory=list)
    exit_criteria: list[str] = field(default_factory=list)
    handoff_notes: HandoffNotes | None = None
    analysis_outcome: AnalysisOutcome = field(default_factory=AnalysisOutcome)
