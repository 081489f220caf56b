"""GNU Backgammon's position and match IDs. Seat 0 is its player 1, who sits at the bottom as in an XGID."""

from base64 import b64decode, b64encode

from bot.engine import BACKGAMMON, BAR, Cube, Game, Match, Phase, Position, Unreadable
from bot.engine.position import side_of

from .setting import set_up

_WIDTHS = {
    "cube": 4,
    "owner": 2,
    "mover": 1,
    "crawford": 1,
    "state": 3,
    "to_act": 1,
    "doubled": 1,
    "resignation": 2,
    "first_die": 3,
    "second_die": 3,
    "length": 15,
    "score_0": 15,
    "score_1": 15,
    "no_jacoby": 1,
}
"""The fields of a match ID, from the lowest bit up."""
_MIDDLE = 3
_PLAYING, _OVER = 1, 2


def read_gnu_id(position_id: str, match_id: str | None) -> Match:
    """Both IDs are Base64 of the right length. Without a match ID it is a single game with the cube in the middle."""
    points = f"{_number(position_id + '=='):080b}"[::-1].split("0")
    if len(points) <= 2 * BAR or any(points[2 * BAR :]):
        raise Unreadable("That GNU position ID is damaged: it does not describe a board.")
    opponent, mover = (side_of(dict(enumerate(map(len, points[at : at + BAR]), 1))) for at in (0, BAR))
    field = dict.fromkeys(_WIDTHS, 0) | {"owner": _MIDDLE, "mover": 1, "no_jacoby": 1}
    if match_id:
        bits = _number(match_id)
        for name, width in _WIDTHS.items():
            bits, field[name] = divmod(bits, 1 << width)
    dice = (field["first_die"], field["second_die"])
    seat, cube = 1 - field["mover"], Cube(2 ** field["cube"], {0: 1, 1: 0}.get(field["owner"]))
    phase = Phase.MOVE if any(dice) else Phase.ROLL
    if field["doubled"]:
        phase = Phase.BEAVERED if field["to_act"] == field["mover"] and cube.owner == 1 - seat else Phase.DOUBLED
    game = Game(
        Position(mover, opponent), seat, phase, dice if any(dice) else None, cube=cube, crawford=bool(field["crawford"])
    )
    score = (field["score_1"], field["score_0"])
    return set_up(BACKGAMMON, game, field["length"], score, jacoby=not field["no_jacoby"])


def write_gnu_id(match: Match) -> str:
    """`position:match` for a backgammon match, before any provisional steps. It has no place for the beaver rule."""
    game = match.game
    board = "".join("1" * count + "0" for side in (game.position.opponent, game.position.mover) for count in side[1:])
    first_die, second_die = sorted(game.dice or (0, 0), reverse=True)
    field = {
        "cube": game.cube.value.bit_length() - 1,
        "owner": _MIDDLE if game.cube.owner is None else 1 - game.cube.owner,
        "mover": 1 - game.mover,
        "crawford": game.crawford,
        "state": _OVER if game.phase is Phase.OVER else _PLAYING,
        "to_act": 1 - game.to_act,
        "doubled": game.phase in (Phase.DOUBLED, Phase.BEAVERED),
        "resignation": 0,
        "first_die": first_die,
        "second_die": second_die,
        "length": match.length,
        "score_0": match.score[1],
        "score_1": match.score[0],
        "no_jacoby": not match.jacoby,
    }
    bits = 0
    for name, width in reversed(_WIDTHS.items()):
        bits = bits << width | min(field[name], (1 << width) - 1)
    return f"{_text(int(board[::-1], 2), 10)}:{_text(bits, 9)}"


def _number(text: str) -> int:
    return int.from_bytes(b64decode(text), "little")


def _text(number: int, size: int) -> str:
    return b64encode(number.to_bytes(size, "little")).decode().rstrip("=")
