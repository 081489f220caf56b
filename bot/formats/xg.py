"""Scans eXtreme Gammon's .xg files into a score sheet, and reads the position in an .xgp. Its player 1 is seat 0."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, takewhile

from xgparse.xgstruct import (
    CubeEntry,
    FooterGameEntry,
    GameRecord,
    HeaderGameEntry,
    HeaderMatchEntry,
    MissingEntry,
    MoveEntry,
)

from bot.engine import BACKGAMMON, BAR, OFF, Cube, Game, Match, Phase, Position, Unreadable
from bot.engine.position import side_of

from .ids import set_up
from .sheet import Cell, GameSheet, Sheet, append_cell
from .xg_records import damaged, read_records

_MONEY = 99999
"""The length of a money session."""
_VARIATIONS = {0: "Backgammon", 1: "Nackgammon", 2: "Hypergammon", 3: "Longgammon"}
_ANSWERS = {0: "drops", 1: "takes"}
_REDOUBLED = 2
_ILLEGAL_PLAY = 2
_HIGHEST_CUBE_POWER = 15
_POSITION_RECORDS = ([CubeEntry], [MoveEntry], [CubeEntry, MoveEntry])


def scan_xg(data: bytes) -> Sheet | Match:
    """The sheet of a match. A file that holds a single turn and no result is a position."""
    records = read_records(data)
    header = next(records, None)
    if not isinstance(header, HeaderMatchEntry) or header.match_length < 0:
        raise damaged()
    first = list(islice(records, 4))
    if first and isinstance(first[0], HeaderGameEntry) and list(map(type, first[1:])) in _POSITION_RECORDS:
        return _position(header, first[0], first[-1])
    return _sheet(header, chain(first, records))


def _position(header: HeaderMatchEntry, game: HeaderGameEntry, turn: CubeEntry | MoveEntry) -> Match:
    """The decision of a turn's last record. A cube record's dice are left over from elsewhere, and are no roll."""
    if header.variation:
        raise Unreadable("This is a match of {game}, which I do not play.", game=_variation(header))
    is_play = isinstance(turn, MoveEntry)
    points, power, dice = (turn.position_i, turn.cube_a, turn.dice) if is_play else (turn.position, turn.cube_b, None)
    if abs(power) > _HIGHEST_CUBE_POWER:
        raise damaged()
    board, seat = _board(points), _seat(turn.active_p)
    state = Game(
        board.flipped() if seat else board,
        seat,
        Phase.MOVE if dice else Phase.ROLL,
        dice,
        cube=Cube(2 ** abs(power), _seat(power) if power else None),
        crawford=game.crawford_apply,
    )
    return set_up(BACKGAMMON, state, _length(header), _score(game), jacoby=header.jacoby, beavers=header.beaver)


def _sheet(header: HeaderMatchEntry, records: Iterable[GameRecord]) -> Sheet:
    length = _length(header)
    rules = {"crawford": header.crawford} if length else {"jacoby": header.jacoby, "beaver": header.beaver}
    sheet = Sheet(length, {rule: "on" if on else "off" for rule, on in rules.items()})
    sheet.tags["variation"] = _variation(header)
    names = (_name(header.player1 or header.s_player1), _name(header.player2 or header.s_player2))
    for record in records:
        if isinstance(record, HeaderGameEntry):
            sheet.add(GameSheet(record.game_number, names=names, score=_score(record)))
        if not sheet.games:
            raise damaged()
        _add(sheet.games[-1].cells, record)
    return sheet


def _add(cells: list[Cell], record: GameRecord) -> None:
    """Add the cells for what one record sets up or plays. The readers refuse those that they do not know."""
    match record:
        case HeaderGameEntry() if any(record.pos_init) and _board(record.pos_init) != BACKGAMMON.start:
            append_cell(cells, 0, "set pos")
        case HeaderGameEntry() if record.number_of_auto_doubles > 0:
            append_cell(cells, 0, "automatic double")
        case MissingEntry():
            append_cell(cells, 0, "missing moves")
        case CubeEntry(double=1):
            _add_double(cells, record)
        case MoveEntry():
            append_cell(cells, _seat(record.active_p), "{}{}: {}".format(*record.dice, _play(record)))
            if any(record.position_end):
                board = _board(record.position_end)
                cells[-1] = cells[-1]._replace(boards=(board, board.flipped()))
        case FooterGameEntry() if record.winner:
            cells.append(Cell(cells[-1].row if cells else 1, f"wins {record.points_won} points", _seat(record.winner)))


def _add_double(cells: list[Cell], record: CubeEntry) -> None:
    """Add a double and its answers, as far as they were given."""
    doubler = _seat(record.active_p)
    append_cell(cells, doubler, "doubles")
    if record.take in _ANSWERS:
        append_cell(cells, 1 - doubler, _ANSWERS[record.take])
    elif record.take == _REDOUBLED:
        append_cell(cells, 1 - doubler, "doubles")
        if answer := (_ANSWERS | {_REDOUBLED: "raccoon"}).get(record.beaver_r):
            append_cell(cells, doubler, answer)


def _play(record: MoveEntry) -> str:
    """A play as a .mat file words it. The record counts points from 0, and ends its steps with -1 or with zeros."""
    if record.invalid_m == _ILLEGAL_PLAY:
        return "illegal play"
    pairs = zip(record.moves[::2], record.moves[1::2], strict=True)
    steps = takewhile(lambda step: step[0] != -1 and step != (0, 0), pairs)
    return " ".join(f"{source + 1}/{max(target + 1, OFF)}" for source, target in steps)


def _board(points: Sequence[int]) -> Position:
    """The board with the positive counts as the mover's. They are in the order of an XGID's letters."""
    return Position(
        side_of({point: count for point, count in enumerate(points) if count > 0}),
        side_of({BAR - point: -count for point, count in enumerate(points) if count < 0}),
    )


def _seat(sign: int) -> int:
    return int(sign < 0)


def _length(header: HeaderMatchEntry) -> int:
    return 0 if header.match_length >= _MONEY else int(header.match_length)


def _score(game: HeaderGameEntry) -> tuple[int, int]:
    if min(game.score1, game.score2) < 0:
        raise damaged()
    return game.score1, game.score2


def _variation(header: HeaderMatchEntry) -> str:
    return _VARIATIONS.get(header.variation, "?")


def _name(units: str) -> str:
    """A name with its surrogate pairs joined, which xgparse leaves apart."""
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
