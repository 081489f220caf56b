"""Nard, the modern Near Eastern game: pinning, shared points, and the whole roll or nothing."""

from ..dice import ROLLS
from ..errors import N_
from ..plays import can_play_whole
from ..position import CHECKERS, HEAD, Position, mirrored
from ..variant import Contact, DiceUse, Scoring, Variant


def _by_quadrant(loser: Position) -> int:
    return sum(count * ((point + 5) // 6) for point, count in enumerate(loser.mover))


def _is_drawn(variant: Variant, position: Position) -> bool:
    if HEAD in position.mover_pins and HEAD in position.opponent_pins:
        return True
    return not any(can_play_whole(variant, side, dice) for side in (position, position.flipped()) for dice in ROLLS)


NARD = Variant(
    name="nard",
    title=N_("Nard"),
    aliases=("нард",),
    start=mirrored({HEAD: CHECKERS}),
    closed_by=range(2, 3),
    contact=Contact.PIN,
    dice_use=DiceUse.ALL_OR_NOTHING,
    match_scoring=Scoring(_by_quadrant, lambda loser: (_by_quadrant(loser),), rated_by_games=True),
    lengths=range(2, 102),
    usual_lengths=(31, 51, 101),
    is_drawn=_is_drawn,
)
