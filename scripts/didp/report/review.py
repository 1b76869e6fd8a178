"""`report`: all that a reviewer needs to know of an iteration or a game. It runs nothing."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from didp.engine.assess import assess
from didp.engine.model.document import Document, is_section
from didp.engine.model.events import abandonment
from didp.engine.model.ledger import Ledger
from didp.engine.model.round import Round
from didp.engine.proofs.check_runner import Checks
from didp.engine.registry import Role
from didp.engine.session import Request, Session, read
from didp.engine.storage.journal import Journal
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import blocker_problems, problems_of
from didp.iteration.iteration import Iteration
from didp.iteration.layout import usual_artifacts
from didp.report.timeline import Moment, timeline
from didp.report.trace import Evidence, Traced, Tracer, worst_status
from didp.system.problems import Refused, refusal
from didp.text.decoding import FormatError


@dataclass(frozen=True)
class Review:
    id: str
    kind: str  # the workflow's name
    title: str
    state: str
    steps: list[Traced]  # the checkpoints of the present round
    moments: list[Moment]
    alerts: list[str]  # what is wrong with the present files
    about: dict[str, str] = field(default_factory=dict)
    acceptance: list[Traced] = field(default_factory=list)
    tasks: list[Traced] = field(default_factory=list)
    phases: list[Traced] = field(default_factory=list)  # of a game
    checks: list[Evidence] = field(default_factory=list)  # the project's own
    attested: list[tuple[str, str]] = field(default_factory=list)  # what, and on whose word
    notes: dict[str, list[str]] = field(default_factory=dict)


def review(request: Request, id: str | None) -> Review:
    session = read(request, Checks("none"))
    work = _iteration(session, id) if id else _present(session)
    dropped = work.ledger.dropped if isinstance(work, Iteration) else {}
    tracer, alerts = Tracer(work.round, work.ledger, dropped), []
    is_present = any(work is slot.work for slot in session.slots.values())
    if is_present and not work.kind.is_history(work):
        assessment = assess(work, session.checks)
        tracer = replace(tracer, present={claim.id: claim for claim in assessment.claims})
        failing = [c for c in assessment.claims if c.claimed and c.verdict == "fails"]
        alerts = [p.message for p in (*blocker_problems(assessment), *problems_of(failing))]
    titles = {id: point.title for id, point in work.workflow.checkpoints.items()}
    events = work.events() if isinstance(work, Iteration) else work.journal.events
    steps = _steps(work, tracer)
    if work.kind.has_landed(work):
        steps[-1] = replace(steps[-1], status="proven", evidence=[])
    title = work.round.title or work.round.id
    common = Review(
        work.round.id,
        work.workflow.name,
        title,
        _state(work, is_present),
        steps,
        timeline(events, titles),
        alerts,
    )
    return (
        _of_iteration(common, work, tracer)
        if isinstance(work, Iteration)
        else _of_rounds(common, work)
    )


def _present(session: Session) -> LoadedRound:
    if session.slot.work or session.slot.error:
        return session.work
    message = f"nothing is under way{_known(session)}"
    raise refusal("not_started", message, "Name an earlier iteration, or run `didp resume`.")


def _iteration(session: Session, id: str) -> LoadedRound:
    id = id.rstrip("/").removeprefix("specs/")
    slot, files = session.slots.get("iteration"), session.project.files
    if slot and slot.work and slot.work.round.id == id:
        return slot.work
    if slot and id in _folders(session):
        blank = Round(session.usual_workflow(slot).name, id)
        written = Journal(files, slot.kind.store.journal_path(blank)).replayed(id)
        documents = {role: usual_artifacts(id)[role] for role in ("spec", "plan")}
        if written:
            return Iteration(slot.kind, blank.updated(written))
        if any(map(files.exists, documents.values())):
            return Iteration(slot.kind, replace(blank, artifacts=documents))
    message = f"there is no iteration `{id}`{_known(session)}"
    raise refusal("unknown_id", message, "Give the name of a folder in specs/.")


def _folders(session: Session) -> list[str]:
    return sorted(path.name for path in session.project.root.glob("specs/*") if path.is_dir())


def _known(session: Session) -> str:
    latest = _folders(session)[-5:]
    return f" (the latest in specs/: {', '.join(latest)})" if latest else ""


def _state(work: LoadedRound, is_present: bool) -> str:
    here = work.checkpoint(work.current).title if work.current else ""
    if not is_present and abandonment(work.events()):
        return f"Abandoned in {here}"
    if not work.current or work.kind.has_landed(work):
        return "Complete" if isinstance(work, Iteration) else "Ready to play"
    return f"Under way: {here}" if work.events() or work.round.claimed else "Kept by hand"


def _steps(work: LoadedRound, tracer: Tracer) -> list[Traced]:
    return [tracer.checkpoint(id, work.checkpoint(id).title) for id in work.sequence]


def _document(work: Iteration, role: str) -> tuple[Document, str]:
    """As it was locked; before the lock, as it stands."""
    if document := work.locked_document(role):
        assert work.ledger.lock
        return document, work.ledger.lock.files[role].text
    with suppress(Refused, FormatError):  # the alerts name a draft that cannot be read
        if (path := work.round.artifacts.get(role)) and (found := work.project.document(path)):
            return found, work.files.read(path) or ""
    return Document(""), ""


def _of_iteration(common: Review, work: Iteration, tracer: Tracer) -> Review:
    from didp.text.markdown import outline

    (spec, spec_text), (plan, _) = _document(work, "spec"), _document(work, "plan")
    entries = work.tasks()
    entries += [task for task in plan.tasks if task.id not in {known.id for known in entries}]
    tasks = [tracer.task(task) for task in entries]
    testing = work.checkpoint_with(Role.ACCEPTANCE) or ""
    acceptance = [
        tracer.item(
            item,
            testing,
            [task for task, e in zip(tasks, entries, strict=True) if item.id in e.get("covers")],
        )
        for item in spec.acceptance
    ]
    items = frozenset(item.id for item in acceptance)
    steps = [tracer.checkpoint(id, work.checkpoint(id).title, items) for id in work.sequence]
    attested = _attested([*acceptance, *tasks])
    attested += [
        (name, f"waived: {why}")
        for name, why in work.ledger.waivers.items()
        if name not in {each.id for each in (*acceptance, *tasks)}
    ]
    # A checkpoint repeats the waivers and the manual items that are listed already.
    repeats = ("waived: ", *(f"a person approved {id} as met" for id in items))
    attested += [row for row in _attested(steps, named=False) if not row[1].startswith(repeats)]
    sections = outline(spec_text).walk()
    about = {
        title: next((s.text() for s in sections if is_section(s.name, title) and s.filled), "")
        for title in ("Goal", "Out of scope")
    } | {"Summary": work.round.summary}
    return replace(
        common,
        about={title: text for title, text in about.items() if text},
        acceptance=acceptance,
        tasks=tasks,
        checks=[row for step in steps for row in step.evidence if row.code],
        attested=attested,
        notes=_filled({"Decisions": work.round.decisions, "Risks": work.round.risks}),
    )


def _of_rounds(common: Review, work: LoadedRound) -> Review:
    """Work that goes round after round, with one journal for all of them."""
    title, about, notes = work.kind.describe(work)
    phases, attested, decisions = [], [], []
    for id in dict.fromkeys([*(event.round for event in work.journal.events), work.round.id]):
        round, steps = work.round, common.steps
        if id != round.id:
            round = Round(work.workflow.name, id).updated(work.journal.replayed(id))
            tracer = Tracer(round, work.journal.fold(id, work.kind.ledger_type()))
            points = {id: work.checkpoint(id) for id in work.workflow.sequence(round.number)}
            steps = [tracer.checkpoint(id, point.title) for id, point in points.items()]
        if round.number > work.round.number:
            continue  # it was undone, and only the timeline keeps it
        name = f"Phase {round.number}"
        status = worst_status([step.status for step in steps])
        phases.append(Traced(name, round.title, status, parts=steps))
        attested += [(f"{name}: {what}", why) for what, why in _attested(steps, named=False)]
        answers = work.journal.fold(id, Ledger()).answers | work.store.answers(round)
        decisions += [
            f"{round.title}, {key.replace('_', ' ')}: {text}"
            for key, text in answers.items()
            if key not in work.workflow.questions()
        ]
    notes = _filled({"Decisions": decisions, **notes})
    return replace(
        common,
        id=work.workflow.name,
        title=title,
        about=about,
        phases=phases,
        attested=attested,
        notes=notes,
    )


def _attested(traced: list[Traced], *, named: bool = True) -> list[tuple[str, str]]:
    rows = (
        (f"{each.id} {each.title}".strip() if named else each.title, row.text)
        for each in traced
        for row in each.evidence
        if row.status == "attested" and not row.is_plan
    )
    return list(dict.fromkeys(rows))


def _filled(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    return {heading: items for heading, items in lists.items() if items}
