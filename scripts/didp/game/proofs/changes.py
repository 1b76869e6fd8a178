"""What a phase has changed, compared with the playable version before it."""

import re
from contextlib import suppress

from didp.engine.model.claims import Finding, unmet
from didp.engine.model.events import of_type
from didp.engine.proofs.context import ProofContext
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions
from didp.game.design_store import read_design
from didp.game.ledger import Kept, game_events
from didp.game.options import same_work
from didp.game.proofs.shared import weak_evidence
from didp.game.rules import TWEAK, rules_of
from didp.game.runtimes.prover import EXAMPLES
from didp.system.problems import Problem, Refused

RULES, SCREEN = "src/rules/", "src/ui/"
_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`"""
# Strings are matched too, so that the `//` in one is not taken for a comment.
_COMMENT = re.compile(rf"({_STRING})|<!--.*?-->|/\*.*?\*/|//[^\n]*", re.DOTALL)
_NUMBER_OR_WORDS = re.compile(rf"{_STRING}|-?\b\d[\d_.]*")


def earlier_version(work: LoadedRound) -> dict[str, bytes] | None:
    """Its files. None in the first phase, and when that version is lost."""
    kept = of_type(game_events(work), Kept)
    playable = [e for e in kept if e.role == "playable" and e.round != work.round.id]
    # A phase that was finished by hand was first kept when this one began.
    last = [e for e in playable if e.round == f"phase-{work.round.number - 1}"]
    found = last or [e for e in kept if e.role == "before" and e.round == work.round.id]
    with suppress(Refused):
        return versions.read_updated(work, found[-1]) if found else None
    return None


def agreed_rules(work: LoadedRound) -> dict[str, str]:
    feature = read_design(work.project).feature(work.round.title)
    return {k: text for k, text in rules_of(feature).items() if k != TWEAK} if feature else {}


def without_comments(code: bytes) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", code.decode(errors="replace"))


def has_changed(
    work: LoadedRound, earlier: dict[str, bytes], *folders: str, beyond_a_tweak: bool = False
) -> bool:
    """Comments, spacing and examples never count. A tweak changes only numbers and words."""

    def essence(path: str, content: bytes | None) -> str | bytes:
        if not versions.is_code(path):
            return content or b""
        code = without_comments(content or b"")
        return "".join((_NUMBER_OR_WORDS.sub("0", code) if beyond_a_tweak else code).split())

    present = versions.present(work)
    return any(
        essence(path, earlier.get(path)) != essence(path, present.get(path))
        for path in {*earlier, *present}
        if path.startswith(tuple(map(work.place, folders))) and not path.startswith(EXAMPLES)
    )


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    """`built`: a phase that would take a fix or an idea off the list has changed the game."""
    from didp.game.next_features import listed_options

    work = context.work
    earlier = None if context.claimed or work.ledger.hand_kept else earlier_version(work)
    if earlier is None or has_changed(work, earlier, RULES, SCREEN):
        return []
    if not any(same_work(option.text, work.round.title) for option in listed_options(work)):
        return []
    message = "nothing in the game has changed, so this stays on the list"
    fix = (
        "Make the change, then run `didp advance`. If the designer says that none is needed, "
        "run `didp undo`, and for a fix `didp note works -` with its words."
    )
    problem = Problem("nothing_changed", message, fix)
    only_comments = versions.differs(earlier, versions.present(work))
    return [weak_evidence(context, problem) if only_comments else unmet(problem)]
