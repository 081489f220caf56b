"""Backgammon, or short nardy: hitting, gammons and the cube."""

from ..errors import N_
from ..position import mirrored
from ..scoring import Scoring
from ..variant import Variant

BACKGAMMON = Variant(
    name="backgammon",
    title=N_("Backgammon"),
    aliases=("bg", "short", "short-nardy", "короткие", "короткие-нарды"),
    start=mirrored({24: 2, 13: 5, 8: 3, 6: 5}),
    plays_opening_dice=True,
    has_cube=True,
    has_money_play=True,
    scoring=Scoring(gammon=True, backgammon=True, names={2: N_("gammon"), 3: N_("backgammon")}),
)
