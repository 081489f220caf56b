"""A backgammon match as a .mat file that GNU Backgammon imports without a warning."""

import re

from bot.engine import Conceded, Doubled, Event, Match, Opened, Passed, Phase, Played, Record, Took

from .writing import UNNAMED, one_line, spell_out

_COLUMN = 34
_NAME_BYTES = 30
# GNU Backgammon ends a name at a colon, takes what follows a comma for a rating, and starts a game at "Game ".
_UNSAFE = re.compile(r'[:,;#"\[\]\\]')

Cell = tuple[int, str]
"""A seat, and what it did."""


def write_mat(record: Record) -> str:
    """Tied opening throws and offers to resign have no place in the format, and are left out."""
    names = _names(record.names)
    lines = ['; [Site "nardbot"]', f'; [Player 1 "{names[0]}"]', f'; [Player 2 "{names[1]}"]']
    no_crawford = record.start.crawford_played and record.start.length - 1 not in record.start.score
    lines += ['; [Variation "Backgammon"]', f'; [Crawford "{"Off" if no_crawford else "On"}"]']
    if not record.start.length:
        lines += ['; [Jacoby "Off"]', '; [Beaver "Off"]']
    if record.events and isinstance(last := record.events[-1], Conceded):
        lines.append(f'; [Forfeit "{"time" if last.timed_out else "conceded"}"]')
    lines += ["", f" {record.start.length} point match"]
    games: dict[int, list[tuple[Match, Event, Match]]] = {}
    for before, event, after in record.walk():
        games.setdefault(after.number, []).append((before, event, after))
    for number, history in games.items() or [(record.start.number, [])]:
        score = history[0][0].score if history else record.start.score
        left = f" {names[0]} : {score[0]}"
        lines += ["", f" Game {number}", f"{left:<{_COLUMN + 3}}  {names[1]} : {score[1]}", *_rows(_cells(history))]
        if history:
            lines += _result(*history[-1][1:])
    return "\n".join(lines) + "\n"


def _names(names: tuple[str, str]) -> list[str]:
    safe = []
    for name, unnamed in zip(names, UNNAMED, strict=True):
        plain = one_line(_UNSAFE.sub(" ", name)).replace("Game ", "Game_")
        plain = plain.encode()[:_NAME_BYTES].decode(errors="ignore").strip()
        safe.append(re.sub("Game$", "Game_", plain) or unnamed)
    return safe if safe[0] != safe[1] else [f"{safe[0][:7]} 1", f"{safe[1][:7]} 2"]


def _cells(history: list[tuple[Match, Event, Match]]) -> list[Cell]:
    cells: list[Cell] = []
    for before, event, _ in history:
        match event:
            case Played():
                cells.append((event.seat, f"{_roll(before)} {spell_out(event.steps)}"))
            case Doubled():
                cells.append((event.seat, f" Doubles => {2 * before.game.cube.value}"))
            case Took():
                cells.append((event.seat, " Takes"))
            case Passed():
                cells.append((event.seat, " Drops"))
    if history and not isinstance(history[-1][1], Played):
        before, event, after = history[-1]
        last = before if after.game.phase is Phase.OVER and not isinstance(event, Opened) else after
        # GNU Backgammon would make a forced play itself, and that might end the game another way.
        if last.game.phase is Phase.MOVE and len(last.tree.plays) > 1:
            cells.append((last.game.mover, f"{_roll(last)} ????"))
    return cells


def _roll(match: Match) -> str:
    return "{}{}:".format(*match.tree.dice)


def _rows(cells: list[Cell]) -> list[str]:
    rows: list[list[str]] = []
    for seat, text in cells:
        if seat == 0 or not rows:
            rows.append(["", ""])
        rows[-1][seat] = text
    # A row keeps its padding: on a short line GNU Backgammon 1.07 reads the rest of the line before it again.
    return [f"{number:3}) {left:<{_COLUMN}}{right}" for number, (left, right) in enumerate(rows, 1)]


def _result(event: Event, after: Match) -> list[str]:
    result = after.game.result
    if result is None or result.winner is None:
        return []
    words = f"Wins {result.points} point{'s' * (result.points != 1)}"
    if after.is_over and (after.length or isinstance(event, Conceded)):
        words += " and the match"
    return [" " * (6 + _COLUMN * result.winner) + words]
