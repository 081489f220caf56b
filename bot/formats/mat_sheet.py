"""The layout of a .mat file: its header, its games and the cells of their two columns. No rules are applied here."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bot.engine import Unreadable

_LONGEST_LINE = 400
_RIGHT_COLUMN = 16
"""A cell that starts this far in is the second player's. Left cells start at 4 to 8, and right ones near 33."""

_TAG = re.compile(r'[;#]\s*\[([^"\]]*)"(.*)"\s*\]')
_LENGTH = re.compile(r"(?:^|[\s|*])([0-9]{1,4})[ -]*(?:points?|pt) +match\b", re.IGNORECASE)
_GAME = re.compile(r"Game +([0-9]{1,6})", re.IGNORECASE)
_SCORE = re.compile(r": *([0-9]{1,9})(?: +|$)")
_ROW = re.compile(r" *([0-9]{1,6}) ?\)")
_CELL = re.compile(
    r"(?<![^ )])(?:[0-9]-?[0-9] ?:|(?:(?:re)?double|take|accept|drop|pass|reject|beaver|raccoon|win|los[es]|resign))",
    re.IGNORECASE,
)
_RATING = re.compile(r" *, *[0-9][0-9.,/]*$")


class Cell(NamedTuple):
    """One action. `seat` is certain only in a row of two; a lone cell has just its indentation to go by."""

    row: int
    text: str
    seat: int | None
    indented: bool
    at_broken_end: bool


@dataclass
class GameSheet:
    number: int
    names: tuple[str, str] | None = None
    score: tuple[int, int] | None = None
    cells: list[Cell] = field(default_factory=list)


@dataclass
class Sheet:
    length: int | None = None
    tags: dict[str, str] = field(default_factory=dict)
    games: list[GameSheet] = field(default_factory=list)
    has_columns: bool = False
    """Whether the spacing survived, so that indentation tells the players apart."""


def scan(lines: list[str]) -> Sheet:
    """Sort the lines of a file into a sheet, in one pass."""
    sheet = Sheet()
    for index, whole in enumerate(lines, 1):
        line = whole.rstrip()[:_LONGEST_LINE]
        words = line.strip()
        if not words:
            continue
        if words.startswith((";", "#")) and not (sheet.games and _awaits(sheet.games[-1], words)):
            _comment(sheet, words)
        elif sheet.length is not None and (heading := _GAME.fullmatch(words)):
            sheet.games.append(GameSheet(int(heading[1])))
        elif not sheet.games:
            if length := _LENGTH.search(words):
                sheet.length = int(length[1])
        elif _awaits(sheet.games[-1], words):
            sheet.games[-1].names, sheet.games[-1].score = _players(words) or (None, None)
        else:
            _row(sheet, line, at_broken_end=index == len(lines))
    return sheet


def _comment(sheet: Sheet, words: str) -> None:
    if words.lstrip("; ").startswith("Set Pos"):
        raise Unreadable("This file sets up a position of its own. I read only games played from the start.")
    if not sheet.games and (tag := _TAG.match(words)):
        sheet.tags[tag[1].strip().lower()] = tag[2]


def _awaits(game: GameSheet, words: str) -> bool:
    return game.score is None and not game.cells and _players(words) is not None


def _players(words: str) -> tuple[tuple[str, str], tuple[int, int]] | None:
    scores = list(_SCORE.finditer(words))
    if len(scores) < 2 or scores[-1].end() != len(words):
        return None
    # A name may hold a colon too. The first player's score is the one before the widest gap.
    first, second = max(scores[:-1], key=lambda score: score.end() - score.end(1)), scores[-1]
    left, right = (
        _RATING.sub("", " ".join(name.split()))
        for name in (words[: first.start()], words[first.end() : second.start()])
    )
    return (left, right), (int(first[1]), int(second[1]))


def _row(sheet: Sheet, line: str, *, at_broken_end: bool) -> None:
    cells = sheet.games[-1].cells
    numbered = _ROW.match(line)
    row = int(numbered[1]) if numbered else cells[-1].row if cells else 1
    begin = numbered.end() if numbered else 0
    if not line[begin:].strip():
        return
    first = len(line) - len(line[begin:].lstrip())
    starts = [found.start() for found in _CELL.finditer(line, begin)]
    if first not in starts:
        starts = [first, *starts] if numbered else [first]
    texts = [line[start:end] for start, end in pairwise([*starts, len(line)])]
    sheet.has_columns |= first >= _RIGHT_COLUMN
    for column, text in enumerate(texts):
        seat = column if len(texts) == 2 else None
        cells.append(Cell(row, " ".join(text.split()), seat, first >= _RIGHT_COLUMN, at_broken_end))
    # Rows whose left cells differ in length while their right cells line up have kept their spacing.
    sheet.has_columns |= len(texts) == 2 and len(texts[0]) - len(texts[0].rstrip()) > 8
