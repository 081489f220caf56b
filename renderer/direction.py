"""The order of text that mixes directions, by Unicode's bidirectional algorithm.

Each grapheme has a level: even runs left to right, odd right to left, and a higher level lies within a lower one.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby

import bidi
import regex

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\u200e", "\u200f"
CONTROL = regex.compile(r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")
"""The marks, embeddings and isolates that are obeyed. Overrides, which would spell a name backward, are not."""

_BACKWARD = r"\p{bc=R}\p{bc=AL}\p{bc=AN}\u202b\u2067"
_MOVE = r"(?:\d+|[a-z]+)(?:\*?/(?:\d+|[a-z]+))+\*?(?:\(\d\))?"
_SCORE = r"\d+(?: ?[:–-] ?\d+)+"
_SIGNED = r"(?<!\w)[+−-]\d+(?:[.,]\d+)?%?"
# Figures that follow a word written from the left already run with it, so they are skipped.
_FIGURES = regex.compile(
    rf"(?:{_SCORE}:? )?{_MOVE}(?:,? {_MOVE})*|{_SCORE}|{_SIGNED}|\p{{bc=L}}[^{_BACKWARD}\u2069]*(*SKIP)(*FAIL)"
)
_MIXED = regex.compile(f"[{_BACKWARD}]")


def mark_of(text: str) -> str:
    """The mark that, put first, gives any text the direction of this one."""
    return RIGHT_TO_LEFT if text and bidi.get_base_level(text) else LEFT_TO_RIGHT


def with_figures_kept(text: str) -> str:
    """Isolates and fixes moves, scores and signed numbers, which right-to-left text would turn round."""
    return _FIGURES.sub("\u2066\u202d\\g<0>\u202c\u2069", text) if _MIXED.search(text) else text


def levels_of(graphemes: Sequence[str]) -> list[int]:
    text = "".join(graphemes)
    if not _MIXED.search(text):
        return [0] * len(graphemes)
    # The library gives levels only in this report, one for each byte of UTF-8.
    levels = regex.findall(r"Level\(\s*(\d+)", bidi.get_display(text, debug=True).rpartition("levels:")[2])
    starts = accumulate((len(grapheme.encode()) for grapheme in graphemes[:-1]), initial=0)
    return [int(levels[start]) for start in starts]


def from_the_left(levels: Sequence[int]) -> list[int]:
    """The indexes of runs with these levels, in the order in which they stand."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        stretches = groupby(order, [each >= level for each in levels].__getitem__)
        order = [index for turned, stretch in stretches for index in list(stretch)[:: -1 if turned else 1]]
    return order
