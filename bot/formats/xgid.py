"""XGIDs. Seat 0 is XG's bottom player."""

import re

from bot.engine import BAR, Cube, Match, Phase, Position, Unreadable
from bot.engine.position import side_of

from .setting import set_up

_XGID = re.compile(
    r"(?P<board>[-a-p][-a-pA-P]{24}[-A-P]):(?P<cube>1[0-5]|[0-9]):(?P<owner>-1|0|1):(?P<turn>-1|1)"
    r":(?P<dice>[0-9]{2}|[DBR]):(?P<bottom>[0-9]{1,5}):(?P<top>[0-9]{1,5}):(?P<rules>[0-3]):(?P<length>[0-9]{1,5})"
    r"(?::[0-9]{1,2})?"
)
_SEATS = {"1": 0, "-1": 1}
_SIGNS = {0: 1, 1: -1, None: 0}
_MAX_CUBE = 10
_EXAMPLE = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


def read_xgid(text: str) -> Match:
    """`text` is what follows `XGID=`."""
    found = _XGID.fullmatch(text)
    if not found:
        raise Unreadable("That XGID is damaged. A whole one looks like {example}.", example=_EXAMPLE)
    if found["dice"] in "BR":
        raise Unreadable("This match has a beaver, which I do not play.")
    board = found["board"]
    bottom = side_of({point: ord(letter) - ord("A") + 1 for point, letter in enumerate(board) if letter.isupper()})
    top = side_of({BAR - point: ord(letter) - ord("a") + 1 for point, letter in enumerate(board) if letter.islower()})
    mover = _SEATS[found["turn"]]
    return set_up(
        Position(top, bottom) if mover else Position(bottom, top),
        mover=mover,
        dice=None if found["dice"] in ("00", "D") else (int(found["dice"][0]), int(found["dice"][1])),
        doubled=found["dice"] == "D",
        cube=Cube(2 ** int(found["cube"]), _SEATS.get(found["owner"])),
        length=int(found["length"]),
        score=(int(found["bottom"]), int(found["top"])),
        crawford=found["rules"] == "1",
    )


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
    dice = "D" if game.phase is Phase.DOUBLED else "{}{}".format(*game.dice or (0, 0))
    cube = (game.cube.value.bit_length() - 1, _SIGNS[game.cube.owner])
    fields = (
        "".join(board),
        *cube,
        _SIGNS[game.mover],
        dice,
        *match.score,
        int(game.crawford),
        match.length,
        _MAX_CUBE,
    )
    return "XGID=" + ":".join(map(str, fields))
