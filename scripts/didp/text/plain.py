"""Dataclasses from JSON values that have been validated before, without loading pydantic."""

from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

T = TypeVar("T")


def from_plain(kind: type[T], data: Any) -> T:
    return cast(T, _build(kind, data))


def _build(hint: Any, data: Any) -> Any:
    if not isinstance(data, list | dict):
        return data
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return _build(next((kind for kind in arguments if is_dataclass(kind)), None), data)
    if isinstance(data, list):
        return [_build(arguments[0], item) for item in data] if origin is list else data
    if origin is dict:
        return {key: _build(arguments[1], item) for key, item in data.items()}
    if isinstance(hint, type) and is_dataclass(hint):
        return hint(
            **{f.name: _build(f.type, data[f.name]) for f in fields(hint) if f.name in data}
        )
    return data
