"""Dataclasses from data that has their exact shape, without loading pydantic."""

import json
import re
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

T = TypeVar("T")
_TRUTH_OR_COUNT = re.compile(r"true|false|[1-9][0-9]{0,8}")


class WrongShape(TypeError):
    """A value does not have the type that was asked for."""


def from_plain(kind: type[T], data: Any, *, as_typed: bool = False) -> T:
    """`as_typed`: keys with a default may be left out, and truths and counts are still text."""
    return cast(T, _build(kind, data, as_typed))


def _build(hint: Any, data: Any, as_typed: bool) -> Any:
    if as_typed and hint in (bool, int) and _TRUTH_OR_COUNT.fullmatch(str(data)):
        data = json.loads(data)
    if type(data) is hint or hint is Any or (hint is float and type(data) is int):
        return data
    origin, arguments, types = _taken_apart(hint)
    if origin is list and isinstance(data, list):
        return [_build(arguments[0], item, as_typed) for item in data]
    if origin is dict and isinstance(data, dict):
        return {key: _build(arguments[1], item, as_typed) for key, item in data.items()}
    if origin is Literal and data in arguments:
        return data
    if origin is Annotated:
        return _build(arguments[0], data, as_typed)
    if data is None and origin in (Union, UnionType) and type(None) in arguments:
        return None
    for option in arguments if origin in (Union, UnionType) else ():
        with suppress(WrongShape):
            return _build(option, data, as_typed)
    if types and isinstance(data, dict) and (as_typed or types.keys() == data.keys()):
        return hint(**{name: _build(types[name], item, as_typed) for name, item in data.items()})
    raise WrongShape(hint)


@cache
def _taken_apart(hint: Any) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
    is_record = isinstance(hint, type) and is_dataclass(hint)
    return (
        get_origin(hint),
        get_args(hint),
        {f.name: f.type for f in fields(hint)} if is_record else {},
    )
