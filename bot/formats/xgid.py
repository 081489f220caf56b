"""XGIDs. Seat 0 is XG's bottom player."""

import re

from bot.engine import BACKGAMMON, BAR, Cube, Game, Match, Phase, Position, Unreadable
from bot.engine.position import side_of

from .setting import RACCOON, set_up

_XGID = re.compile(
    r"(?P<board>[-a-p][-a-pA-P]{24}[-A-P]):(?P<cube>1[0-5]|[0-9]):(?P<owner>-1|0|1):(?P<turn>-1|1)"
    r":(?P<dice>[0-9]{2}|[DBR]):(?P<bottom>[0-9]{1,5}):(?P<top>[0-9]{1,5}):(?P<rules>[0-3]):(?P<length>[0-9]{1,5})"
    r"(?::[0-9]{1,2})?"
)
_SEATS = {"1": 0, "-1": 1}
_SIGNS = {0: 1, 1: -1, None: 0}
_PHASES = {"00": Phase.ROLL, "D": Phase.DOUBLED, "B": Phase.BEAVERED}
_MAX_CUBE = 10
_EXAMPLE = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


def read_xgid(text: str) -> Match:
    """`text` is what follows `XGID=`."""
    found = _XGID.fullmatch(text)
    if not found:
        raise Unreadable("That XGID is damaged. A whole one looks like {example}.", example=_EXAMPLE)
    if found["dice"] == "R":
        raise Unreadable(RACCOON)
    board = found["board"]
    bottom = side_of({point: ord(letter) - ord("A") + 1 for point, letter in enumerate(board) if letter.isupper()})
    top = side_of({BAR - point: ord(letter) - ord("a") + 1 for point, letter in enumerate(board) if letter.islower()})
    mover = _SEATS[found["turn"]]
    phase = _PHASES.get(found["dice"], Phase.MOVE)
    dice = (int(found["dice"][0]), int(found["dice"][1])) if phase is Phase.MOVE else None
    cube = Cube(2 ** int(found["cube"]), _SEATS.get(found["owner"]))
    if phase is Phase.BEAVERED and cube.owner != 1 - mover:
        cube = cube.taken_by(1 - mover)
    rules = int(found["rules"])
    game = Game(
        Position(top, bottom) if mover else Position(bottom, top), mover, phase, dice, cube=cube, crawford=rules == 1
    )
    score = (int(found["bottom"]), int(found["top"]))
    return set_up(BACKGAMMON, game, int(found["length"]), score, jacoby=bool(rules & 1), beavers=bool(rules & 2))


def write_xgid(match: Match) -> str:
    """The XGID of a backgammon match, before any provisional steps."""
    game = match.game
    bottom, top = game.seen_by(0)[:2]
    board = ["-"] * (BAR + 1)
    for point in range(1, BAR + 1):
        if bottom[point]:
            board[point] = chr(ord("A") + bottom[point] - 1)
        if top[point]:
            board[BAR - point] = chr(ord("a") + top[point] - 1)
    dice = {phase: code for code, phase in _PHASES.items()}.get(game.phase) or "{}{}".format(*game.dice or (0, 0))
    cube = game.cube
    if game.phase is Phase.BEAVERED:
        # As with a double on offer, the cube is written as it stood before.
        cube = Cube(cube.value // 2, game.mover if cube.value > 2 else None)
    fields = (
        "".join(board),
        cube.value.bit_length() - 1,
        _SIGNS[cube.owner],
        _SIGNS[game.mover],
        dice,
        *match.score,
        int(game.crawford) if match.length else match.jacoby + 2 * match.beavers,
        match.length,
        _MAX_CUBE,
    )
    return "XGID=" + ":".join(map(str, fields))
