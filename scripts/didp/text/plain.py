"""Dataclasses from the JSON that `asdict` made of them, without loading pydantic."""

from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

T = TypeVar("T")


class WrongShape(TypeError):
    """A value does not have the type that was asked for."""


def from_plain(kind: type[T], data: Any) -> T:
    return cast(T, _build(kind, data))


def _build(hint: Any, data: Any) -> Any:
    if type(data) is hint or hint is Any or (hint is float and type(data) is int):
        return data
    origin, arguments, types = _taken_apart(hint)
    if origin is list and isinstance(data, list):
        return [_build(arguments[0], item) for item in data]
    if origin is dict and isinstance(data, dict):
        return {key: _build(arguments[1], item) for key, item in data.items()}
    if origin is Literal and data in arguments:
        return data
    if origin is Annotated:
        return _build(arguments[0], data)
    if data is None and origin in (Union, UnionType) and type(None) in arguments:
        return None
    for option in arguments if origin in (Union, UnionType) else ():
        with suppress(WrongShape):
            return _build(option, data)
    if types and isinstance(data, dict) and types.keys() == data.keys():
        return hint(**{name: _build(types[name], item) for name, item in data.items()})
    raise WrongShape(hint)


@cache
def _taken_apart(hint: Any) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
    is_record = isinstance(hint, type) and is_dataclass(hint)
    return (
        get_origin(hint),
        get_args(hint),
        {f.name: f.type for f in fields(hint)} if is_record else {},
    )
