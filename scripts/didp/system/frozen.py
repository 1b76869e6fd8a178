"""`@dataclass(frozen=True)`, at a third of the cost when didp starts.

That decorator compiles six methods for each class, which took a quarter of `status`. Here only
`__init__` is compiled, the others are shared, and mypy is what keeps the fields unchanged.
"""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform as dataclass_transform
else:
    dataclass_transform = lambda **_: lambda cls: cls  # noqa: E731  Python 3.10 lacks it

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    # Without a docstring, `dataclass` would work out the signature to make one.
    cls.__doc__ = cls.__doc__ or f"{cls.__name__}(...)"
    for name, method in {"__eq__": _equal, "__hash__": _hash, "__repr__": _text}.items():
        setattr(cls, name, method)
    return dataclass(eq=False, repr=False)(cls)


def _values(value: Any) -> tuple[Any, ...]:
    return tuple(getattr(value, each.name) for each in fields(value))


def _equal(value: Any, other: Any) -> bool:
    return type(value) is type(other) and _values(value) == _values(other)


def _hash(value: Any) -> int:
    return hash(_values(value))


def _text(value: Any) -> str:
    shown = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value) if each.repr)
    return f"{type(value).__name__}({', '.join(shown)})"
