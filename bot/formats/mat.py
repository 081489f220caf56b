"""Scans and writes .mat files. This is layout only: `sheet_reader` applies the rules."""

import re
from itertools import pairwise

from bot.engine import (
    BAR,
    Beavered,
    Conceded,
    Doubled,
    Ended,
    Event,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    Position,
    Record,
    Took,
    Unreadable,
)
from bot.engine.position import side_of

from .sheet import CUSTOM_POSITION, UNNAMED, Cell, GameSheet, Sheet, format_steps, one_line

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

_COLUMN_WIDTH = 34
_NAME_BYTES = 30
# GNU Backgammon ends a name at a colon, takes what follows a comma for a rating, and starts a game at "Game ".
_UNSAFE = re.compile(r'[:,;#"\[\]\\]')

_Action = tuple[int, str]
"""A seat, and what it did."""


def scan_mat(lines: list[str]) -> Sheet:
    """The sheet of a .mat file's lines."""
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
            _read_comment(sheet, words)
        elif sheet.length is not None and (heading := _GAME.fullmatch(words)):
            sheet.add(GameSheet(int(heading[1]), len(line.expandtabs()) - len(words)))
        elif (not game or sheet.games[0].score is None) and (length := _LENGTH.search(words)):
            # Until a game has its players, everything may still have been a free-text header.
            sheet.length, sheet.games = int(length[1]), []
        elif game and index == len(lines) and "game".startswith(words.lower()):
            sheet.add(GameSheet(game.number + 1))
        elif game:
            for row in _split_glued_row(line):
                game.cells += _cells(game, row, maybe_cut_off=index == len(lines))
    return sheet


def _read_comment(sheet: Sheet, words: str) -> None:
    """Keep a header's tag, and refuse a position that is set up."""
    if words.lstrip("; ").startswith("Set Pos"):
        raise Unreadable(CUSTOM_POSITION)
    if not sheet.games and (tag := _TAG.match(words)):
        sheet.tags[tag[1].strip().lower()] = tag[2]


def _players(words: str) -> tuple[tuple[str, str], tuple[int, int]] | None:
    """The names and the score, if this is a game's line of them."""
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


def _split_glued_row(line: str) -> list[str]:
    """The rows on one line. Galaxy may leave out the line break before the row with the result."""
    rows = _GLUED_ROW.split(line, maxsplit=1)
    return rows if rows[0].strip() else [line]


def _cells(game: GameSheet, line: str, *, maybe_cut_off: bool) -> list[Cell]:
    """The cells of one row. Free text after a game's result is dropped."""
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
        Cell(row, text, seat if len(texts) == 2 else None, column, maybe_cut_off, _boards_after_illegal_play(text))
        for seat, text in enumerate(texts)
        if text
    ]
    after_result = any(cell.claim for cell in game.cells[-2:])
    return [cell for cell in cells if numbered or cell.claim or not after_result]


def _boards_after_illegal_play(text: str) -> tuple[Position, ...]:
    """The position that an illegal play records, in each way that it may be meant.

    It is in Snowie's form, whose 26 counts are a bar, the points and the other bar.
    """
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


def write_mat(record: Record) -> str:
    """A backgammon match as a .mat file that GNU Backgammon imports without a warning.

    Tied opening throws, offers to resign and the end of a session have no place in the format, and are left out.
    """
    names = _safe_names(record.names)
    lines = ['; [Site "nardbot"]', f'; [Player 1 "{names[0]}"]', f'; [Player 2 "{names[1]}"]']
    no_crawford = record.start.crawford_played and record.start.length - 1 not in record.start.score
    lines += ['; [Variation "Backgammon"]', _rule_tag("Crawford", not no_crawford)]
    if not record.start.length:
        lines += [_rule_tag("Jacoby", record.start.jacoby), _rule_tag("Beaver", record.start.beavers)]
    moments = [moment for moment in record.walk() if not _only_ends_session(*moment[:2])]
    if moments and isinstance(last := moments[-1][1], Conceded):
        lines.append(f'; [Forfeit "{"time" if last.timed_out else "conceded"}"]')
    lines += ["", f" {record.start.length} point match"]
    games: dict[int, list[tuple[Match, Event, Match]]] = {}
    for before, event, after in moments:
        games.setdefault(after.number, []).append((before, event, after))
    for number, history in games.items() or [(record.start.number, [])]:
        score = history[0][0].score if history else record.start.score
        left = f" {names[0]} : {score[0]}"
        lines += [
            "",
            f" Game {number}",
            f"{left:<{_COLUMN_WIDTH + 3}}  {names[1]} : {score[1]}",
            *_written_rows(_actions(history)),
        ]
        if history:
            lines += _result_line(*history[-1][1:])
    return "\n".join(lines) + "\n"


def _rule_tag(rule: str, on: bool) -> str:
    return f'; [{rule} "{"On" if on else "Off"}"]'


def _only_ends_session(before: Match, event: Event) -> bool:
    return isinstance(event, Ended) or (isinstance(event, Conceded) and before.game.phase is Phase.OVER)


def _safe_names(names: tuple[str, str]) -> list[str]:
    """The names, made short, distinct and free of what other programs would misread."""
    safe = []
    for name, unnamed in zip(names, UNNAMED, strict=True):
        plain = one_line(_UNSAFE.sub(" ", name)).replace("Game ", "Game_")
        plain = plain.encode()[:_NAME_BYTES].decode(errors="ignore").strip()
        safe.append(re.sub("Game$", "Game_", plain) or unnamed)
    return safe if safe[0] != safe[1] else [f"{safe[0][:7]} 1", f"{safe[1][:7]} 2"]


def _actions(history: list[tuple[Match, Event, Match]]) -> list[_Action]:
    """One game's actions, with a last roll that was never played."""
    cells: list[_Action] = []
    for before, event, _ in history:
        match event:
            case Played():
                cells.append((event.seat, f"{_roll_text(before)} {format_steps(event.steps)}"))
            case Doubled():
                cells.append((event.seat, f" Doubles => {2 * before.game.cube.value}"))
            case Beavered():
                cells.append((event.seat, f" Doubles => {4 * before.game.cube.value}"))
            case Took():
                cells.append((event.seat, " Takes"))
            case Passed():
                cells.append((event.seat, " Drops"))
    if history and not isinstance(history[-1][1], Played):
        before, event, after = history[-1]
        last = before if after.game.phase is Phase.OVER and not isinstance(event, Opened) else after
        # GNU Backgammon would make a forced play itself, and that might end the game another way.
        if last.game.phase is Phase.MOVE and len(last.tree.plays) > 1:
            cells.append((last.game.mover, f"{_roll_text(last)} ????"))
    return _with_beavers(cells)


def _with_beavers(cells: list[_Action]) -> list[_Action]:
    """Write a beaver that was taken as `Beavers`, with no `Takes`: the doubler just rolls.

    Where no roll follows it stays a second double, or GNU Backgammon would use the next game's first roll for it.
    """
    written: list[_Action] = []
    for seat, text in cells:
        if text[0].isdigit() and [words.split()[0] for _, words in written[-3:]] == ["Doubles", "Doubles", "Takes"]:
            written[-2:] = [(1 - seat, written[-2][1].replace("Doubles", "Beavers"))]
        written.append((seat, text))
    return written


def _roll_text(match: Match) -> str:
    return "{}{}:".format(*match.tree.dice)


def _written_rows(cells: list[_Action]) -> list[str]:
    rows: list[list[str]] = []
    for seat, text in cells:
        if seat == 0 or not rows:
            rows.append(["", ""])
        rows[-1][seat] = text
    # A row keeps its padding: on a short line GNU Backgammon 1.07 reads the rest of the line before it again.
    return [f"{number:3}) {left:<{_COLUMN_WIDTH}}{right}" for number, (left, right) in enumerate(rows, 1)]


def _result_line(event: Event, after: Match) -> list[str]:
    result = after.game.result
    if result is None or result.winner is None:
        return []
    words = f"Wins {result.points} point{'s' * (result.points != 1)}"
    if after.is_over and (after.length or isinstance(event, Conceded)):
        words += " and the match"
    return [" " * (6 + _COLUMN_WIDTH * result.winner) + words]
