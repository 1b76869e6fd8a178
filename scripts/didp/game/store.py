"""A game's store: STATE.md, with the answers and ideas in PROJECT.md, and HISTORY.md."""

from itertools import chain, count

from didp.checklist.store import JOURNAL_PATH, ChecklistStore
from didp.engine.model.events import Answered, Event, Noted, of_type
from didp.engine.model.round import Round
from didp.engine.model.workflow import Workflow
from didp.engine.storage.journal import Journal
from didp.engine.storage.project import reading
from didp.engine.storage.store import Store
from didp.game.design import is_section_of
from didp.game.design_store import DESIGN_PATH, HISTORY_PATH, name_the_screen, read_design
from didp.game.ledger import Built, not_undone
from didp.game.rules import CHANGES, TWEAK, present_rules
from didp.game.starter_record import outdated_warnings
from didp.system.problems import refusal
from didp.system.resources import render
from didp.text.naming import words

NOTE_LABELS = {
    "works": "Worked in the playtest",
    "fix": "Needs fixing",
    "idea": "Put off",
    "decision": "Decided",
}


class GameStore(ChecklistStore):
    own_files = (ChecklistStore.path, DESIGN_PATH)
    ways_out = (
        "Or run `didp recover` to rebuild it from PROJECT.md and the code, "
        "or `didp recover --fresh` for a new interview. Both keep this file."
    )

    def read(self) -> Round | None:
        round = super().read()
        if round and round.complete:  # the kind's warnings are shown only while a step is open
            self.warnings = [*self.warnings, *outdated_warnings(self.files)]
        return round

    def blank(self) -> str:
        return render("game/state.md", name=read_design(self.project).answers.get("name"))

    def recognises(self, path: str) -> bool:
        if path == DESIGN_PATH:
            return read_design(self.project).is_ours
        return super().recognises(path)

    def clear(self) -> None:
        fix = "To take the last feature out, run `didp undo`."
        raise refusal("not_possible", "a game is not abandoned as a whole", fix, "didp undo")

    def new_round(
        self, workflow: Workflow, last: Round | None, title: str, id: str | None
    ) -> Round:
        return super().new_round(workflow, last, self._unused(title, last) if last else title, id)

    def bookkeeping(self, round: Round) -> list[str]:
        return [*self.own_files, HISTORY_PATH, "dist"]

    def add_note(self, round: Round, kind: str, text: str) -> None:
        from didp.game import history
        from didp.game.design_file import BLANK_DESIGN, add_idea

        if kind == "idea" and all(idea.text != text for idea in read_design(self.project).ideas):
            with reading(DESIGN_PATH):
                before = self.files.read(DESIGN_PATH) or BLANK_DESIGN
                self.files.write(DESIGN_PATH, add_idea(before, text))
        if round.complete and kind in NOTE_LABELS:
            history.add_line(self.files, round, NOTE_LABELS[kind], text)

    def answers(self, round: Round) -> dict[str, str]:
        design = read_design(self.project)
        rules = design.rules_under(round.title)
        return {key.replace(" ", "_"): text for key, text in rules.items()} | design.answers

    def add_answer(self, round: Round, key: str, text: str) -> None:
        from didp.game import design_file as design

        if key == "name":
            self._rename(text)
        with reading(DESIGN_PATH):
            before = self.files.read(DESIGN_PATH) or design.BLANK_DESIGN
            if key in ("name", *design.IDENTITY_LABELS, *design.MECHANICS_TITLES):
                after = design.set_answer(before, key, text)
            elif key not in self.workflow.questions():
                after = design.set_rule(before, round.title, key, text)
            else:
                return
            if key == CHANGES:  # the rule itself now says what the tweak did
                after = design.strike_rule(after, round.title, TWEAK)
        self._keep_replaced_rule(round, key, text)
        self.files.write(DESIGN_PATH, after)

    def _keep_replaced_rule(self, round: Round, key: str, text: str) -> None:
        """Once a rule has been played with, HISTORY.md keeps its old text."""
        from didp.game import history

        if round.number > 1 or round.complete:
            for rule in present_rules(self.project):
                if rule.key == key and rule.text != text:
                    history.add_line(self.files, round, "Replaced", f"{rule.label}: {rule.text}")

    def _unused(self, title: str, last: Round) -> str:
        """A title names a section of the design, which two phases must not share."""
        events = not_undone(Journal(self.files, JOURNAL_PATH, self.project.cache).events)
        used = [last.title, *(event.text for event in of_type(events, Built))]
        candidates = chain([title], (f"{title} ({number})" for number in count(2)))
        return next(c for c in candidates if not any(is_section_of(words(u), c) for u in used))

    def _rename(self, name: str) -> None:
        """The name also stands at the top of STATE.md, and on the game's screen."""
        states = self.blank(), render("game/state.md", name=name)
        old, new = (text.split("\n")[0] for text in states)
        with reading(self.path):
            if state := self.files.read(self.path):
                self.files.write(self.path, state.replace(old, new, 1))
        name_the_screen(self.files, name)


def say_again(store: Store, events: list[Event]) -> None:
    """Write the answers and ideas among `events` into the design once more."""
    journal = Journal(store.files, JOURNAL_PATH, store.project.cache)
    titles = {id: journal.replayed(id).get("title", "") for id in {e.round for e in events}}
    for event in events:
        round = Round("", event.round, titles[event.round])
        if isinstance(event, Answered):
            store.add_answer(round, event.key, event.text)
        elif isinstance(event, Noted):
            store.add_note(round, event.kind, event.text)
