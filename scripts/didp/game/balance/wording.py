"""Numbers in words, rounded so that a sentence never contradicts itself."""

from math import ceil, floor

from didp.game.balance.intervals import Interval

_MOST_DIGITS = 4


def percent(fraction: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < fraction <= 0.005:
        return "under 1%"
    if 0.995 <= fraction < 1:
        return "over 99%"
    return f"{fraction:.0%}"


def span(interval: Interval, digits: int = 0) -> str:
    """Rounded outwards, so that it never looks surer than it is."""
    return "{:.{digits}f}% to {:.{digits}f}%".format(*_ends(interval, digits), digits=digits)


def against(interval: Interval, mark: float) -> tuple[str, str]:
    """The range and the mark, with the decimals that it takes to see the mark lie outside."""
    digits = 0
    while digits < _MOST_DIGITS and not interval.covers(mark):
        low, high = _ends(interval, digits)
        if not low <= round(mark * 100, digits) <= high:
            break
        digits += 1
    return span(interval, digits), f"{mark * 100:.{digits}f}".removesuffix(".0") + "%"


def from_to(old: float, new: float, unit: str = "", digits: int = 0) -> str:
    """With the decimals that it takes to tell the two apart."""
    while digits < _MOST_DIGITS and old != new and f"{old:.{digits}f}" == f"{new:.{digits}f}":
        digits += 1
    return f"from {old:.{digits}f}{unit} to {new:.{digits}f}{unit}"


def counted(count: int, thing: str = "game") -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def _ends(interval: Interval, digits: int) -> tuple[float, float]:
    steps = 10**digits
    return floor(interval.low * 100 * steps) / steps, ceil(interval.high * 100 * steps) / steps
