"""Update didp's files in this project. Your edits are merged; state and config are not touched."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import Any

from didp.call import Call
from didp.install.after_update import commands_due, run_updated
from didp.install.update import as_source, update
from didp.system.problems import Problem
from didp.views.reply import Reply, next_line, problem_data, problem_lines


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        help="didp's git URL, a clone or a wheel; by default, where it was installed from",
    )
    parser.add_argument("--ref", help="a branch or a commit of that source; by default, its HEAD")
    parser.add_argument("--games", action=BooleanOptionalAction, help="by default, as it is now")
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run(call: Call, arguments: Namespace) -> Reply:
    formatter, dry_run = call.formatter, arguments.dry_run
    source = arguments.source and as_source(arguments.source, call.here)
    done = update(call.root, source, arguments.ref, games=arguments.games, dry_run=dry_run)
    counts = f"{len(done.changed)} written, {len(done.removed)} removed"
    if not done.changed and not done.removed:
        lines = ["didp is up to date."]
    elif dry_run:
        lines = [f"Nothing was changed. An update would end with these files {counts}:"]
        lines += [f"  {path}" for path in (*done.changed, *done.removed)]
    else:
        lines = [f"Updated didp's files: {counts}. Look them over and commit them."]
    lines += [f"Merged with your edits: {path}" for path in done.merged]
    due = commands_due(call.root) if arguments.games is not False else []
    replies = {} if dry_run else {name: run_updated(call.root, name) for name in due}
    if dry_run:
        lines += [formatter.say(f"An update goes on to `didp {name}`.") for name in due]
    lines += [reply["done"] for reply in replies.values() if "done" in reply]
    later = [_problem(row) for reply in replies.values() for row in reply["problems"]]
    problems = [*done.conflicts, *done.warnings, *later]
    lines += [*problem_lines(formatter, problems), next_line(formatter, "didp resume")]
    data = {
        "changed": done.changed,
        "removed": done.removed,
        "merged": done.merged,
        "problems": [problem_data(formatter, problem) for problem in problems],
        "then": replies,
        "next": formatter.say("didp resume"),
    }
    return Reply(data, "\n".join(lines), int(bool(done.conflicts or later)))


def _problem(row: dict[str, Any]) -> Problem:
    """A later didp may say more about it."""
    known = (field.name for field in fields(Problem))
    return Problem(**{name: row[name] for name in known if name in row})
