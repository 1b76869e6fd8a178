"""The store in a game's STATE.md."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count
from typing import TYPE_CHECKING

from didp.engine.model.ledger import Event, not_undone
from didp.engine.model.round import Round
from didp.engine.model.workflow import Workflow
from didp.engine.storage.journal import Journal
from didp.engine.storage.project import reading
from didp.engine.storage.store import Store
from didp.game.design import is_section_of
from didp.game.design_store import DESIGN_PATH, design_text, game_name, name_the_screen, read_design
from didp.system.naming import words
from didp.system.problems import Problem, Refused, Unreadable, located, refusal
from didp.system.resources import render
from didp.text.decoding import FormatError

if TYPE_CHECKING:
    from didp.checklist.state_file import Box
    from didp.engine.storage.loaded_round import LoadedRound

HISTORY_PATH = "HISTORY.md"
JOURNAL_PATH = ".didp/game.jsonl"
_CHOICES = (
    "Or run `didp recover` to rebuild it from PROJECT.md and the code, "
    "or `didp recover --fresh` for a new interview. Both keep this file."
)
_FEEDBACK = {"works": "Worked in the playtest", "fix": "Needs fixing", "idea": "Put off"}


@dataclass(frozen=True)
class Reading:
    round: Round
    warnings: list[Problem]


def game_events(work: "LoadedRound") -> list[Event]:
    """All phases' events, since the interview was last begun, unless they were undone."""
    events = work.journal.events
    starts = (n for n, e in enumerate(events) if (e["event"], e["round"]) == ("start", "phase-1"))
    return not_undone(events[max(starts, default=0) :])


class ChecklistStore(Store):
    path = "STATE.md"
    linear = False

    def read(self) -> Round | None:
        if not self._is_a_game():
            return None
        with reading(self.path, Unreadable, _CHOICES):
            text = self.files.read(self.path)
            if text is None:
                raise FormatError("state_missing", None, "the file is missing", "Put it back.")
            steps = repr([self.workflow.name, *self._titles(1).items(), *self._titles(2).items()])
            found = self.project.cache.parsed(
                self.path, steps + text, Reading, lambda: Reading(self.parse(text), self.warnings)
            )
        self.warnings = found.warnings
        return found.round

    def parse(self, text: str) -> Round:
        from didp.checklist.state_file import parse_checklist

        workflow = self.workflow
        state = parse_checklist(text, [point.title for point in workflow.checkpoints.values()])
        titles = self._titles(state.number)
        self.warnings = []
        if self._has_stale_boxes(state.number, state.boxes):
            finished = state.complete and all(box.ticked for box in state.boxes)
            claimed = list(titles) if finished else []
        else:
            for box in state.boxes:
                if box.mark is not None and not any(map(box.is_for, titles.values())):
                    cause = f"`{box.name}` is no step of this phase"
                    self._warn("unknown_checkpoint", box.line + 1, cause)
            claimed = [id for id, title in titles.items() if self._is_ticked(title, state.boxes)]
        return Round(
            workflow=workflow.name,
            id=f"phase-{state.number}",
            title=state.name,
            number=state.number,
            claimed=claimed,
            complete=state.complete,
            last_action=state.last_action,
            next_step=state.next_steps,
        )

    @property
    def workflow(self) -> Workflow:
        users = (flow.name for flow in self.project.workflows.values() if flow.store == "checklist")
        return self.project.workflow(next(users, "game"))

    def write(self, before: Round | None, after: Round) -> None:
        from didp.checklist import state_file as checklist

        points = self.workflow.checkpoints
        titles = self._titles(after.number)
        with reading(self.path):
            text = self.files.read(self.path) or render(
                "game/state.md", name=game_name(self.project)
            )
            if before is None or self._has_stale_boxes(
                after.number, checklist.parse_checklist(text).boxes
            ):
                known = [point.title for point in points.values()]
                text = checklist.begin_phase(
                    text, after.number, after.title, [*titles.values()], known
                )
                before = replace(after, claimed=[], complete=False, last_action="", next_step="")
            for id, title in titles.items():
                if (id in after.claimed) != (id in before.claimed):
                    text = checklist.set_box(text, title, id in after.claimed)
            if after.complete != before.complete:
                text = checklist.set_status(text, after.complete)
            if after.last_action != before.last_action:
                text = checklist.set_section(text, checklist.LAST, after.last_action)
            if after.next_step != before.next_step:
                text = checklist.set_section(text, checklist.NEXT, after.next_step)
        self.files.write(self.path, text)

    def clear(self) -> None:
        message = "a game is not abandoned as a whole"
        raise refusal("not_possible", message, "To take the last feature out, run `didp undo`.")

    def new_round(
        self, workflow: Workflow, last: Round | None, title: str, id: str | None
    ) -> Round:
        for path in () if last else (self.path, DESIGN_PATH):
            if self.files.exists(path):
                cause = "this folder has such a file already, and it is not a game's"
                fix = "Rename that file, or put the game in a folder of its own."
                raise Refused(located("foreign_file", path, None, cause, fix))
        number = last.number + 1 if last else 1
        today = date.today().isoformat()
        title = self._unused(title, last) if last else title
        return Round(workflow.name, f"phase-{number}", title, number, started=today)

    def _unused(self, title: str, last: Round) -> str:
        """A title names a section of the design, which two phases must not share."""
        events = not_undone(Journal(self.files, JOURNAL_PATH).events)
        used = [last.title, *(event["text"] for event in events if event["event"] == "built")]
        candidates = chain([title], (f"{title} ({number})" for number in count(2)))
        return next(c for c in candidates if not any(is_section_of(words(u), c) for u in used))

    def journal_path(self, round: Round) -> str:
        return JOURNAL_PATH

    def places(self, round: Round) -> dict[str, str]:
        return {"id": round.id, "dir": ".didp", "kept": ".didp/kept"}

    def bookkeeping(self, round: Round) -> list[str]:
        return [self.path, DESIGN_PATH, HISTORY_PATH, "dist"]

    def phase(self, round: Round) -> str:
        return f"{round.number} - {round.title}".removesuffix(" - ")

    def add_note(self, round: Round, kind: str, text: str) -> None:
        from didp.game import history
        from didp.game.design_file import add_idea

        known = read_design(self.project)
        if kind == "idea" and not (known and any(idea.text == text for idea in known.ideas)):
            with reading(DESIGN_PATH):
                self.files.write(DESIGN_PATH, add_idea(design_text(self.project), text))
        if round.complete and kind in _FEEDBACK:
            with reading(HISTORY_PATH):
                before = self.files.read(HISTORY_PATH)
                self.files.write(
                    HISTORY_PATH, history.add_line(before, round, _FEEDBACK[kind], text)
                )

    def answers(self, round: Round) -> dict[str, str]:
        design = read_design(self.project)
        feature = design.feature(round.title) if design and round.number > 1 else None
        rules = {
            key.replace(" ", "_"): text for key, text in (feature.rules if feature else {}).items()
        }
        return {**rules, **(design.answers if design else {})}

    def add_answer(self, round: Round, key: str, text: str) -> None:
        from didp.game import design_file as design

        if key == "name":
            self._rename(text)
        with reading(DESIGN_PATH):
            if key == "name" or key in design.IDENTITY_LABELS or key in design.MECHANICS_TITLES:
                self.files.write(
                    DESIGN_PATH, design.set_answer(design_text(self.project), key, text)
                )
            elif key not in self.workflow.questions():
                edited = design.set_rule(design_text(self.project), round.title, key, text)
                self.files.write(DESIGN_PATH, edited)

    def _titles(self, number: int) -> dict[str, str]:
        workflow = self.workflow
        return {id: workflow.checkpoints[id].title for id in workflow.sequence(number)}

    def _has_stale_boxes(self, number: int, boxes: "list[Box]") -> bool:
        """A later phase that still shows the first one's list, as BoardSmith's skill left some."""
        first, own = set(self._titles(1).values()), set(self._titles(number).values())
        shown = {title for title in first | own if any(box.is_for(title) for box in boxes)}
        return bool(shown - own) and shown <= first

    def _rename(self, name: str) -> None:
        """The name also stands at the top of STATE.md, and on the game's screen."""
        old, new = (
            render("game/state.md", name=n).split("\n")[0] for n in (game_name(self.project), name)
        )
        with reading(self.path):
            if state := self.files.read(self.path):
                self.files.write(self.path, state.replace(old, new, 1))
        name_the_screen(self.files, name)

    def _is_a_game(self) -> bool:
        """Other tools keep a STATE.md or a PROJECT.md too."""
        present = [path for path in (self.path, DESIGN_PATH) if (self.files.root / path).is_file()]
        if not present or self.files.exists(JOURNAL_PATH):
            return bool(present)
        # The design goes first, since its reading is cached.
        return any(self._is_ours(path) for path in reversed(present))

    def _is_ours(self, path: str) -> bool:
        try:
            if path == DESIGN_PATH:
                return bool((design := read_design(self.project)) and design.is_ours)
            from didp.checklist.state_file import looks_like_checklist

            return looks_like_checklist(self.files.read(path) or "")
        except (FormatError, Refused):
            # Too damaged to parse, so only its words can tell.
            with (self.files.root / path).open("rb") as file:
                head = file.read(4096).lower()
            return b"design state" in head or b"core mechanics" in head

    def _is_ticked(self, title: str, boxes: "list[Box]") -> bool:
        own = [box for box in boxes if box.is_for(title) and box.mark is not None]
        if not own:
            self._warn("missing_checkpoint", None, f"there is no box for `{title}`")
        for box in own:
            if box.doubted:
                self._warn(
                    "odd_mark", box.line + 1, f"the note after `{title}` takes its tick back"
                )
            elif not box.ticked and (box.mark or "").strip():
                self._warn("odd_mark", box.line + 1, f"`[{box.mark}] {title}` is not a tick")
        if len({box.ticked for box in own}) > 1:
            self._warn("ambiguous", own[-1].line + 1, f"`{title}` is both ticked and open")
        return bool(own) and all(box.ticked for box in own)

    def _warn(self, code: str, line: int | None, cause: str) -> None:
        problem = located(code, self.path, line, cause, "It is not counted as done.")
        self.warnings.append(replace(problem, severity="warning"))
