"""Give a promise the command that its test has now."""

from didp.engine.session import Session
from didp.engine.transitions import require_under_way
from didp.promises.book import read_book
from didp.promises.registry import CheckReplaced
from didp.system.problems import refusal
from didp.text.escaping import markdown_code


def set_check(session: Session, id: str, command: str) -> str:
    slot = session.slots.get("iteration")
    if not slot or not slot.under_way:
        message = "a new check is recorded with the work that moved the test, and none is under way"
        start = "didp start --workflow quick '<goal>'"
        raise refusal("not_started", message, f"Run `{start}` first.", start)
    require_under_way(work := session.work)
    promises = read_book(session.project, work.round.id).standing
    if not (promise := next((each for each in promises if each.id == id), None)):
        fix = "Write the whole id, as `didp promises` lists it."
        raise refusal("unknown_promise", f"there is no promise {id}", fix, "didp promises")
    summary = f"The promise {id} is now checked by {markdown_code(command)}"
    work.record(CheckReplaced(summary=summary, promise=id, command=command, was=promise.checks))
    asked = " A person will be asked to approve that." if work.strict else ""
    return f"{summary}.{asked}"
