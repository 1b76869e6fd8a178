"""Hold every claim against its proof. Exits with 1 if one is false."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from didp.call import Call
from didp.engine.queries import validate
from didp.engine.session import Session
from didp.iteration.gate import examine
from didp.system import ci
from didp.system.git import Git
from didp.system.problems import DidpError, Problem
from didp.views.annotations import annotated, on_trust
from didp.views.position import positions_data, table_text
from didp.views.reply import Reply, error_reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fresh",
        action="store_true",
        help="trust no earlier result, and prove all that the base branch does not have yet",
    )
    parser.add_argument(
        "--finished", action="store_true", help="also fail if the work is not ready to be merged"
    )


def run(call: Call, arguments: Namespace) -> Reply:
    if not ci.is_github():
        return _validate(call, arguments)[0]
    prefix = Git(call.root).prefix
    try:
        reply, problems = _validate(call, arguments)
    except DidpError as error:
        reply, problems = error_reply(call.formatter, error), error.problems
    return replace(reply, text=annotated(call.formatter, reply.text, problems, prefix))


def _validate(call: Call, arguments: Namespace) -> tuple[Reply, list[Problem]]:
    def doubts(session: Session) -> list[Problem]:
        is_gate = arguments.fresh or arguments.finished
        return examine(session, finished=arguments.finished) if is_gate else []

    positions = validate(call.request, doubts, fresh=arguments.fresh)
    status = max(
        3 if found.decision.route == "recover" else int(not found.sound) for found in positions
    )
    verdict = "Every claim holds." if status == 0 else "Not every claim holds."
    if status == 0 and any(p.severity == "error" for found in positions for p in found.problems):
        verdict += " The open step does not pass yet."
    text = table_text(call.formatter, positions, verdict)
    problems = [problem for found in positions for problem in (*found.problems, *on_trust(found))]
    return Reply(positions_data(call.formatter, positions), text, status), problems
