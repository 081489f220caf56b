"""Backgammon, or short nardy: hitting, gammons and the cube."""

from ..errors import N_
from ..position import BAR, HOME, OFF, Position, mirrored, rearmost
from ..variant import Scoring, Variant


def _pays(loser: Position) -> int:
    if loser.mover[OFF]:
        return 1
    return 3 if rearmost(loser.mover) >= BAR - HOME else 2


def _still_possible(loser: Position) -> tuple[int, ...]:
    can_be_hit = rearmost(loser.mover) + rearmost(loser.opponent) > BAR
    worst = 3 if can_be_hit and not loser.mover[OFF] else _pays(loser)
    return tuple(range(1, worst + 1))


BACKGAMMON = Variant(
    name="backgammon",
    title=N_("Backgammon"),
    aliases=("bg", "short", "short-nardy", "короткие", "короткие-нарды"),
    start=mirrored({24: 2, 13: 5, 8: 3, 6: 5}),
    plays_opening_dice=True,
    has_cube=True,
    scoring=Scoring(_pays, _still_possible, names={2: N_("gammon"), 3: N_("backgammon")}),
)
