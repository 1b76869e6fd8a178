"""Keep the options that were given in each `didp host` command that a refusal suggests."""

import re
from argparse import Namespace
from dataclasses import replace

from didp.system.problems import Problem

_COMMAND = re.compile(r"didp host((?: --[a-z-]+(?: \d+)?)*)")


def with_options(problem: Problem, given: Namespace) -> Problem:
    """Return the problem with `given` in its commands. Without, one could reach more people."""

    def complete(text: str) -> str:
        return _COMMAND.sub(lambda command: _command(command[1].split(), given), text)

    return replace(problem, fix=complete(problem.fix), next=complete(problem.next))


def _command(suggested: list[str], given: Namespace) -> str:
    """What is suggested takes the place of a given option of its kind."""
    options = {
        "--bind": given.bind,
        "--public": given.public,
        "--port": given.port,
        "--players": given.players,
        "--no-open": given.no_open,
    }
    if "--stop" in suggested:
        options = {}
    elif "--new" not in suggested and "--anyway" not in suggested:
        options |= {"--new": given.new, "--anyway": given.anyway}
    words = ["didp host"]
    for flag, value in options.items():
        if value and flag not in suggested:
            words.append(flag if value is True else f"{flag} {value}")
    return " ".join(words + suggested)
