"""Nard, the modern Near Eastern game: pinning, shared points, and the whole roll or nothing."""

from ..errors import N_
from ..plays import can_move
from ..position import CHECKERS, HEAD, Position, mirrored
from ..scoring import Scoring
from ..variant import Contact, DiceUse, Variant


def deadlock_rule(variant: Variant, position: Position) -> bool:
    if HEAD in position.mover_pins and HEAD in position.opponent_pins:
        return True
    return not can_move(variant, position) and not can_move(variant, position.flipped())


NARD = Variant(
    name="nard",
    title=N_("Nard"),
    aliases=("нард",),
    start=mirrored({HEAD: CHECKERS}),
    closed_by=range(2, 3),
    contact=Contact.PIN,
    dice_use=DiceUse.ALL_OR_NOTHING,
    match_scoring=Scoring(by_quadrant=True),
    lengths=range(2, 102),
    usual_lengths=(31, 51, 101),
    is_drawn=deadlock_rule,
)
