"""Whether a game can go on from a set position. Every position that is judged or played from is checked here."""

from .errors import Illegal
from .plays import can_move
from .position import CHECKERS, OFF, Position
from .variant import Variant
from .variants.long_nardy import forbidden_wall, wall_rule


def require_playable(variant: Variant, position: Position) -> None:
    """Raise Illegal if the game has ended at this position, or might never end from it.

    No play leads from a position that passes to an undecided one in which neither side can move. With hitting, that
    takes two closed boards and both sides on the bar already. In long nardy it takes a forbidden wall. Nard calls it
    a draw.
    """
    if CHECKERS in (position.mover[OFF], position.opponent[OFF]):
        raise Illegal("One side has no checkers left, so the game is over in that position.")
    if end := variant.special_end_at(position):
        raise Illegal(end.reason)
    sides = (position, position.flipped())
    if wall_rule in variant.limits and (wall := next(filter(None, map(forbidden_wall, sides)), None)):
        raise Illegal(
            "No game reaches that position: one side's points {first} to {last} wall in all 15 enemy checkers.",
            first=wall[0],
            last=wall[-1],
        )
    if not any(can_move(variant, side) for side in sides):
        raise Illegal("No game reaches that position: neither side can ever move.")
