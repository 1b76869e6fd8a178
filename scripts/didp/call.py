"""What all commands share: who is calling from where, and how a verb answers."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from didp.engine.position import position_of
from didp.engine.resume import with_suggestion
from didp.engine.session import Request, Session, change
from didp.engine.storage.loaded_round import timestamp
from didp.engine.storage.project import find_root
from didp.proving.checks import Effort
from didp.system.problems import DidpError
from didp.text.decoding import FormatError, decode
from didp.views.formatter import CommandFormatter, formatter_for
from didp.views.position import position_data, verb_text
from didp.views.reply import Reply

MAX_TEXT_BYTES = 64 * 1024


@dataclass
class Call:
    here: Path
    began: float
    through_launcher: bool
    workflow: str | None = None
    wants_json: bool = False

    @cached_property
    def root(self) -> Path:
        return find_root(self.here)

    @property
    def request(self) -> Request:
        return Request(self.root, self.workflow, timestamp(self.began))

    @property
    def formatter(self) -> CommandFormatter:
        try:
            formatter = formatter_for(self.root, self.here, through_launcher=self.through_launcher)
        except DidpError:
            formatter = CommandFormatter()
        return formatter.about(self.workflow)

    def perform(self, verb: Callable[[Session], str], effort: Effort = "none") -> Reply:
        """Run a verb, then say what it did and, if the step is a new one, how to do that."""

        def watched(session: Session) -> tuple[object, str]:
            return _step_of(session), verb(session)

        session, (step_before, said) = change(self.request, watched, effort)
        slot = session.slot
        if slot.work:
            slot.work.tree.look_again()
        found = with_suggestion(session, position_of(session, slot))
        text = verb_text(
            self.formatter, said, found, with_instructions=_step_of(session) != step_before
        )
        _fill_parse_cache(session)
        return Reply({"done": said, **position_data(self.formatter, found)}, text)


def _fill_parse_cache(session: Session) -> None:
    """Read the state that was just written, so that the next command need not load the parsers."""
    with suppress(DidpError):  # the verb has succeeded, and the next command reports this
        session.slot.kind.store.read()


def _step_of(session: Session) -> object:
    work = session.slot.work
    return work and (work.round.id, work.current, work.round.locked)


def text_argument(given: str) -> str:
    """Users' words, from the command line or, for `-`, from standard input."""
    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1) if given == "-" else os.fsencode(given)
    if len(data) > MAX_TEXT_BYTES:
        raise ArgumentTypeError(
            f"longer than {MAX_TEXT_BYTES >> 10} KiB; put it in a file and name that"
        )
    try:
        saved = decode(data)
    except FormatError as error:
        raise ArgumentTypeError("this is not text in UTF-8") from error
    if saved.encoding == "cp1252":  # a fair guess for a whole file, but not for a few words
        raise ArgumentTypeError("this is not text in UTF-8")
    if not (text := saved.text.strip()):
        raise ArgumentTypeError("the text is empty")
    return text


def add_reason(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "--reason", type=text_argument, required=required, help="why; goes in the journal"
    )
