"""The layout of a .mat file: its header, its games and the cells of their two columns. No rules are applied here."""

import re
from itertools import pairwise

from bot.engine import BAR, Position, Unreadable
from bot.engine.position import side_of

from .sheet import SETS_UP, Cell, GameSheet, Sheet

_LONGEST_LINE = 400
_RIGHT_COLUMN = 15
"""A cell that starts this far right of its game's heading is the second player's. Those start near 33."""

_TAG = re.compile(r'[;#]\s*\[([^"\]]*)"(.*)"\s*\]')
_LENGTH = re.compile(r"(?:^|[\s|*])([0-9]{1,4})[ -]*(?:points?|pt) +match\b", re.IGNORECASE)
_GAME = re.compile(r"Game +([0-9]{1,6})", re.IGNORECASE)
# After a long first name, GNU Backgammon leaves no space between its score and the second name.
_SCORE = re.compile(r": *([0-9]{1,9})(?![0-9]) *")
_ROW = re.compile(r"\s*([0-9]{1,6}) ?\)")
_CELL = re.compile(
    r"(?<![^\s)])(?:[0-9]-?[0-9] ?:|(?:re)?double|take|accept|drop|pass|reject|beaver|raccoon|win|los[es]|resign)",
    re.IGNORECASE,
)
_GLUED_ROW = re.compile(r"(?<=\s)(?=[0-9]{1,3}\) +(?:los|win))", re.IGNORECASE)
_ILLEGAL = re.compile(r"illegal play *\(((?:[^;]*+;){39}[^)]*)\)", re.IGNORECASE)
_COUNT = re.compile(r" *-?[0-9]{1,2} *")
_RATING = re.compile(r" *, *[0-9][0-9.,/]*$")


def scan(lines: list[str]) -> Sheet:
    """Sort the lines of a file into a sheet, in one pass."""
    sheet = Sheet()
    for index, whole in enumerate(lines, 1):
        line = whole.rstrip()[:_LONGEST_LINE]
        words = line.expandtabs().strip()
        game = sheet.games[-1] if sheet.games else None
        if not words:
            continue
        if game and game.score is None and not game.cells and (players := _players(words)):
            game.names, game.score = players
        elif words.startswith((";", "#")):
            _comment(sheet, words)
        elif sheet.length is not None and (heading := _GAME.fullmatch(words)):
            sheet.add(GameSheet(int(heading[1]), len(line.expandtabs()) - len(words)))
        elif (not game or sheet.games[0].score is None) and (length := _LENGTH.search(words)):
            # Until a game has its players, everything may still have been a free-text header.
            sheet.length, sheet.games = int(length[1]), []
        elif game and index == len(lines) and "game".startswith(words.lower()):
            sheet.add(GameSheet(game.number + 1))
        elif game:
            for row in _rows(line):
                game.cells += _cells(game, row, at_broken_end=index == len(lines))
    return sheet


def _comment(sheet: Sheet, words: str) -> None:
    if words.lstrip("; ").startswith("Set Pos"):
        raise Unreadable(SETS_UP)
    if not sheet.games and (tag := _TAG.match(words)):
        sheet.tags[tag[1].strip().lower()] = tag[2]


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


def _rows(line: str) -> list[str]:
    """Galaxy may leave out the line break before the row with the result."""
    rows = _GLUED_ROW.split(line, maxsplit=1)
    return rows if rows[0].strip() else [line]


def _cells(game: GameSheet, line: str, *, at_broken_end: bool) -> list[Cell]:
    numbered = _ROW.match(line)
    row = int(numbered[1]) if numbered else game.cells[-1].row if game.cells else 1
    begin = numbered.end() if numbered else 0
    first = len(line) - len(line[begin:].lstrip())
    # The record of an illegal play holds the players' names, which may look like actions.
    masked = _ILLEGAL.sub(lambda found: "x" * len(found[0]), line)
    starts = [found.start() for found in _CELL.finditer(masked, begin)]
    if first not in starts:
        starts = [first, *starts] if numbered else [first]
    texts = [" ".join(line[start:end].lower().split()) for start, end in pairwise([*starts, len(line)])]
    column = int(len(line[:first].expandtabs()) - game.margin >= _RIGHT_COLUMN) if first - begin > 1 else None
    cells = [
        Cell(row, text, seat if len(texts) == 2 else None, column, at_broken_end, _boards(text))
        for seat, text in enumerate(texts)
        if text
    ]
    after_result = any(cell.claim for cell in game.cells[-2:])
    return [cell for cell in cells if numbered or cell.claim or not after_result]


def _boards(text: str) -> tuple[Position, ...]:
    """An illegal play's result is in Snowie's form, whose 26 counts are a bar, the points and the other bar."""
    found = _ILLEGAL.search(text)
    fields = found[1].split(";")[12:38] if found else []
    if not fields or not all(map(_COUNT.fullmatch, fields)):
        return ()
    first_bar, *counts, second_bar = map(int, fields)
    ours = {point: count for point, count in enumerate(counts, 1) if count > 0}
    theirs = {BAR - point: -count for point, count in enumerate(counts, 1) if count < 0}
    bars = (abs(first_bar), abs(second_bar))
    boards = [Position(side_of(ours | {BAR: one}), side_of(theirs | {BAR: other})) for one, other in (bars, bars[::-1])]
    return (*boards, *(board.flipped() for board in boards))
