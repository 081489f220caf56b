"""Long nardy: both sides leave their heads the same way round, and nothing is hit."""

from ..dice import Dice
from ..errors import N_
from ..position import CHECKERS, HEAD, Position, mirrored
from ..scoring import Scoring
from ..variant import SAME_WAY, Contact, Variant

_TWO_FROM_THE_HEAD = {(3, 3), (4, 4), (6, 6)}
_WALL = bytes([True] * 6)


def head_rule(start: Position, dice: Dice, after: Position) -> str | None:
    gone = start.mover[HEAD] - after.mover[HEAD]
    if gone < 2:
        return None
    if start.mover[HEAD] == CHECKERS and dice in _TWO_FROM_THE_HEAD:
        return N_("Even on a first turn, only two checkers may leave the head.") if gone > 2 else None
    return N_("Only one checker may leave the head.")


def wall_rule(start: Position, dice: Dice, after: Position) -> str | None:
    # Both rows are in the opponent's numbering, where off is 0: with a checker off, nothing is ahead of them.
    held = bytes(map(bool, after.mover[13:25] + after.mover[1:13]))
    wall = held.find(_WALL)
    if wall >= 0 and not any(after.opponent[: wall + 1]):
        return N_("Six points in a row would wall in all 15 of the other side's checkers.")
    return None


LONG_NARDY = Variant(
    name="long-nardy",
    title=N_("Long nardy"),
    aliases=("long", "nardy", "longnardy", "нарды", "длинные", "длинные-нарды"),
    start=mirrored({HEAD: CHECKERS}),
    facing=SAME_WAY,
    closed_by=range(1, CHECKERS + 1),
    contact=Contact.BLOCK,
    limits=(head_rule, wall_rule),
    scoring=Scoring(gammon=True, names={2: N_("mars")}),
)
