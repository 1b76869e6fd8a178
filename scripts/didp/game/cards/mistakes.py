"""What is wrong with a sheet, and where."""

from dataclasses import dataclass

from didp.system.problems import Problem, Refused
from didp.text.escaping import clip


@dataclass
class Mistake(Exception):
    cause: str
    fix: str
    row: int | None = None  # as the spreadsheet numbers it
    column: str | None = None
    code: str = "sheet_mistake"

    def refusal(self, file: str) -> Refused:
        place = [file, self.row and f"row {self.row}", self.column and f"column {self.column}"]
        message = f"{', '.join(clip(part, 120) for part in place if part)}: {self.cause}."
        return Refused(Problem(self.code, message, self.fix, file, self.row, next="didp cards"))


def too_large(what: str) -> Mistake:
    fix = "Save the cards alone as a new file, and link that with `didp cards FILE`."
    return Mistake(f"it has more than {what}, too much for a list of cards", fix, code="too_large")


def quoted(text: str) -> str:
    return f'"{clip(text, 60)}"'
