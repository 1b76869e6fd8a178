"""Turn what a released didp has stored into the shape that the rest of the code knows.

The functions take plain data and return plain data. No stored file is rewritten, since journals
are append-only and other branches hold copies of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class OldConfigDefaults:
    """The config's keys that had another default up to 0.2. Other keys are not read."""

    strict: bool = False


def keeps_old_config_defaults(first_event: Mapping[str, Any]) -> bool:
    """Return True if the round that begins with this event is to finish under the old defaults.

    Up to 0.2, the first event had `strict` only if it was on. Now it always has the key.
    """
    return first_event["event"] in ("start", "adopt") and "strict" not in first_event


def stored_form_of_settings(settings: Mapping[str, Any]) -> list[Any]:
    """Arrange the config's locked settings so that their digest is the one in stored approvals.

    `settings` leaves out each key that has its default, so a new key changes no stored digest.
    """
    others = dict(settings)
    form = [others.pop("checks", {}), others.pop("approvals", None)]
    strict, tests = others.pop("strict", True), others.pop("tests", [])
    if strict or tests:  # 0.1 had neither key
        form += [strict, tests]
    if others:
        form.append(others)
    return form
