"""Writes GNU IDs."""

from base64 import b64encode

from bot.engine import Match, Phase

from .ids import CENTRED, MATCH_ID_FIELDS


def write_gnu_id(match: Match) -> str:
    """`position:match` for a backgammon match, before any provisional steps. It has no place for the beaver rule."""
    game = match.game
    board = "".join("1" * count + "0" for side in (game.position.opponent, game.position.mover) for count in side[1:])
    first_die, second_die = sorted(game.dice or (0, 0), reverse=True)
    field = {
        "cube": game.cube.value.bit_length() - 1,
        "owner": CENTRED if game.cube.owner is None else 1 - game.cube.owner,
        "mover": 1 - game.mover,
        "crawford": game.crawford,
        "state": 2 if game.phase is Phase.OVER else 1,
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
    for name, width in reversed(MATCH_ID_FIELDS.items()):
        bits = bits << width | min(field[name], (1 << width) - 1)
    return f"{_base64(int(board[::-1], 2), 10)}:{_base64(bits, 9)}"


def _base64(number: int, size: int) -> str:
    return b64encode(number.to_bytes(size, "little")).decode().rstrip("=")
