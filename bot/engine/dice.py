"""A roll of two dice."""

import re

from .errors import Unreadable, excerpt
from .typed import plain

Dice = tuple[int, int]

ROLLS: tuple[Dice, ...] = tuple((high, low) for high in range(1, 7) for low in range(1, high + 1))
"""The 21 distinct rolls."""


def parse_dice(text: str) -> Dice:
    """Read `31`, `3-1`, `3,1` or `3 1`, in the digits of any script."""
    found = re.fullmatch(r"([1-6])\s*[-,:/x–]?\s*([1-6])", plain(text).strip())
    if not found:
        raise Unreadable("“{text}” is not a roll. Give two dice from 1 to 6, such as 31.", text=excerpt(text))
    return int(found[1]), int(found[2])
