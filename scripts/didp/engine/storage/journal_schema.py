"""The shape that each line of a journal has to have.

pydantic is slow to import, so import this module only on a miss of the parse cache.
Unknown keys are allowed everywhere, since a later didp may write more.
"""

from dataclasses import fields
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, create_model, field_validator

from didp.engine.model.round import Round

_EXACT_TYPES = ConfigDict(strict=True)
_OPTIONAL_FIELDS: dict[str, Any] = {field.name: (field.type, None) for field in fields(Round)}
_RoundFields = create_model("_RoundFields", __config__=_EXACT_TYPES, **_OPTIONAL_FIELDS)
_LISTS = TypeAdapter(dict[str, list[Any]], config=_EXACT_TYPES)


class Versioned(BaseModel):
    """All that can be expected of a line in a newer format."""

    model_config = _EXACT_TYPES

    format: float


class Line(Versioned):
    """What every event has. A bad value among an event's own keys shows when it is applied."""

    at: str
    round: str
    event: str
    summary: str
    changes: dict[str, dict[str, Any]] = {}

    @field_validator("changes")
    @classmethod
    def _fit_a_round(cls, changes: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        for operation, values in changes.items():
            _RoundFields.model_validate(values)
            if operation != "set":  # only a list can be added to or removed from
                _LISTS.validate_python(values)
        return changes
