"""The proofs that every kind of workflow may use."""

from didp.engine.registry import Offer, Registry, Role

_PREVIOUS = Offer("of_round:previous_checkpoints", Role.PREREQUISITE)

OFFERS = Registry(
    proofs={
        "exists": Offer("of_files:exists", None, "exists: CHANGELOG.md", 1, None),
        "changed": Offer("of_files:changed", Role.BASELINE, 'changed: "src/**"', 1, None),
        "section": Offer("of_files:section", None, "section: [NOTES.md, Heading]", 2, None),
        "committed": Offer("of_files:committed"),
        "command": Offer("of_commands:command", Role.COMMANDS, "command: make test", 1, None),
        "checks": Offer("of_commands:checks", Role.PROJECT_CHECKS, "checks: test", 0, None),
        "approved": Offer("asking:approved", Role.APPROVAL, "approved: CHANGELOG.md", 0, None),
        "answered": Offer("of_round:answered", Role.ANSWERS, "answered: version", 0, None),
        "named": Offer("of_round:named"),
        "no_replan": Offer("of_round:no_replan"),
        "previous_checkpoints": _PREVIOUS,
        "above": _PREVIOUS,
    }
)
