"""The layout of `iteration_state.yaml`. Keys that are not named here are the user's."""

from dataclasses import field

from didp.system.frozen import frozen

STATE_FORMAT = 1


@frozen
class IterationHeader:
    id: str | None
    goal: str = ""
    workflow: str | None = None
    session_scope: str = ""
    started_at: str = ""
    last_updated: str = ""


@frozen
class Phase:
    name: str | None
    entered_at: str = ""
    auto_advance: bool = True
    locked: bool = False


@frozen
class PhaseProgress:
    summary: str = ""
    completed_tasks: list[str] = field(default_factory=list)
    pending_tasks: list[str] = field(default_factory=list)


@frozen
class Artifacts:
    workflow_contract: str = ""
    spec: str = ""
    implementation_plan: str = ""
    roadmap: str = ""
    git_ingest: str = ""


@frozen
class Constraints:
    spec_locked: bool = False
    implementation_plan_locked: bool = False
    scope_changes_allowed: bool = True


@frozen
class HandoffNotes:
    risks: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    next_recommended_action: str = ""


@frozen
class AnalysisOutcome:
    replan_required: bool = False
    reason: str = ""


@frozen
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
