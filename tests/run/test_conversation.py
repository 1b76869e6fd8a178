"""What one conversation leaves behind, and what it makes of a client's events."""

import json
import tracemalloc

import pytest

from didp.run.clients.client import Launch, Terms
from didp.run.clients.codex import Codex
from didp.run.conversation import Conversation
from support import runs

# A daemon as it is made by the book: a session of its own, no parent, and no inherited variables.
DAEMON = (
    "(env -i setsid sh -c 'echo $$ >pid; exec sleep 100' >/dev/null 2>&1 &);"
    "until test -s pid; do sleep 0.01; done"
)
ANSWER = {"type": "item.completed", "item": {"type": "agent_message", "text": "Done."}}


def held(folder, command, seconds=60):
    conversation = Conversation("T1", folder / "log")
    terms = Terms(folder, folder, [], [], seconds, 1, [])
    conversation.hold(Codex(), Launch(command), terms, "", lambda: "")
    return conversation


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rest", "seconds", "ended"),
    [("true", 60, "finished"), ("sleep 100", 2, "timed_out")],
)
def test_a_daemon_ends_with_the_step(tmp_path, rest, seconds, ended):
    assert held(tmp_path, f"{DAEMON}; {rest}", seconds=seconds).ended == ended
    assert not runs.is_alive(tmp_path / "pid")


def test_a_client_that_is_missing_gets_no_second_try(tmp_path):
    account = held(tmp_path, ["no-such-client"]).account
    assert account.is_fatal and "no-such-client" in account.error


@pytest.mark.slow
@pytest.mark.parametrize(("filler", "end"), [(r"\r", r"\r"), ("' '", r"\n")])
def test_a_line_of_100_megabytes_takes_little_memory_and_hides_no_event(tmp_path, filler, end):
    progress = f"yes '50% done' | head -c 100000000 | tr '\\n' \"$(printf {filler!r})\""
    tracemalloc.start()
    try:
        conversation = held(tmp_path, f"{progress}; printf '{end}%s\\r\\n' '{json.dumps(ANSWER)}'")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert conversation.account.last_words == "Done."
    assert peak < 50_000_000


@pytest.mark.parametrize(
    ("message", "ended"),
    [
        ("Quota exceeded. Check your plan and billing details.", ("failed", True)),
        ("Your workspace is out of credits. Add credits to continue.", ("failed", True)),
        ("You hit your spend cap set in your workspace.", ("failed", True)),
        ("You've hit your usage limit. Purchase more credits or wait.", ("usage_limit", False)),
    ],
)
def test_codex_is_not_waited_for_when_only_money_helps(tmp_path, message, ended):
    event = {"type": "turn.failed", "error": {"message": message}}
    (tmp_path / "events").write_text(json.dumps(event))
    conversation = held(tmp_path, "cat events; exit 1")
    assert (conversation.ended, conversation.account.is_fatal) == ended
