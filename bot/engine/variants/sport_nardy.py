"""Sport nardy: long nardy in which the starter plays the opening dice, and the cube is used."""

from dataclasses import replace

from ..errors import N_
from .long_nardy import LONG_NARDY

SPORT_NARDY = replace(
    LONG_NARDY,
    name="sport-nardy",
    title=N_("Sport nardy"),
    aliases=("sport", "sportnardy"),
    plays_opening_dice=True,
    has_cube=True,
)
