"""The sizes of cards, and how many go on a sheet of paper."""

import re
from argparse import ArgumentTypeError
from dataclasses import dataclass

# In millimetres: what A4 and Letter both have room for, inside the cut marks.
PAPER_WIDTH, PAPER_HEIGHT = 189, 264
_SMALLEST = 40


@dataclass(frozen=True)
class Size:
    width: float
    height: float

    @property
    def columns(self) -> int:
        return int(PAPER_WIDTH // self.width)

    @property
    def rows(self) -> int:
        return int(PAPER_HEIGHT // self.height)


SIZES = {
    "poker": Size(63, 88),
    "bridge": Size(56, 87),
    "euro": Size(59, 92),
    "mini": Size(41, 63),
    "mini-euro": Size(44, 68),
    "tarot": Size(70, 120),
    "square": Size(70, 70),
}


def size_argument(given: str) -> tuple[str, Size]:
    """Read `mini`, `57x89` or `Events=tarot`. Return the tab, which may be empty, and the size."""
    tab, _, name = given.rpartition("=")
    name = name.strip().lower()
    if name in SIZES:
        return tab, SIZES[name]
    sides = re.fullmatch(r"(\d+(?:\.\d+)?) ?[x×] ?(\d+(?:\.\d+)?) ?(mm)?", name)
    size = Size(float(sides[1]), float(sides[2])) if sides else Size(0, 0)
    if _SMALLEST <= size.width <= PAPER_WIDTH and _SMALLEST <= size.height <= PAPER_HEIGHT:
        return tab, size
    limits = f"{_SMALLEST}x{_SMALLEST} to {PAPER_WIDTH}x{PAPER_HEIGHT}"
    raise ArgumentTypeError(f"give {', '.join(SIZES)}, or millimetres from {limits}")
