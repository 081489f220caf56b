"""A backgammon match as a .mat file that GNU Backgammon imports without a warning."""

import re

from bot.engine import Beavered, Conceded, Doubled, Ended, Event, Match, Opened, Passed, Phase, Played, Record, Took

from .writing import UNNAMED, one_line, spell_out

_COLUMN = 34
_NAME_BYTES = 30
# GNU Backgammon ends a name at a colon, takes what follows a comma for a rating, and starts a game at "Game ".
_UNSAFE = re.compile(r'[:,;#"\[\]\\]')

Cell = tuple[int, str]
"""A seat, and what it did."""


def write_mat(record: Record) -> str:
    """Tied opening throws, offers to resign and the end of a session have no place in the format, and are left out."""
    names = _names(record.names)
    lines = ['; [Site "nardbot"]', f'; [Player 1 "{names[0]}"]', f'; [Player 2 "{names[1]}"]']
    no_crawford = record.start.crawford_played and record.start.length - 1 not in record.start.score
    lines += ['; [Variation "Backgammon"]', _switch("Crawford", not no_crawford)]
    if not record.start.length:
        lines += [_switch("Jacoby", record.start.jacoby), _switch("Beaver", record.start.beavers)]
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
        lines += ["", f" Game {number}", f"{left:<{_COLUMN + 3}}  {names[1]} : {score[1]}", *_rows(_cells(history))]
        if history:
            lines += _result(*history[-1][1:])
    return "\n".join(lines) + "\n"


def _switch(rule: str, on: bool) -> str:
    return f'; [{rule} "{"On" if on else "Off"}"]'


def _only_ends_session(before: Match, event: Event) -> bool:
    return isinstance(event, Ended) or (isinstance(event, Conceded) and before.game.phase is Phase.OVER)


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
            cells.append((last.game.mover, f"{_roll(last)} ????"))
    return _with_beavers(cells)


def _with_beavers(cells: list[Cell]) -> list[Cell]:
    """`Beavers` has no `Takes`: the doubler just rolls.

    Where no roll follows, GNU Backgammon would take the next game's first for it, so there it stays a second double.
    """
    written: list[Cell] = []
    for seat, text in cells:
        if text[0].isdigit() and [words.split()[0] for _, words in written[-3:]] == ["Doubles", "Doubles", "Takes"]:
            written[-2:] = [(1 - seat, written[-2][1].replace("Doubles", "Beavers"))]
        written.append((seat, text))
    return written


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
