"""Sport nardy: long nardy in which the starter plays the opening dice, and the cube is used."""

from dataclasses import replace

from ..errors import N_
from ..variant import RulesPage
from .backgammon import CUBE_PAGE
from .long_nardy import GOAL_PAGE, LONG_NARDY, PLAY_PAGES

SPORT_NARDY = replace(
    LONG_NARDY,
    name="sport-nardy",
    title=N_("Sport nardy"),
    summary=N_("long nardy, with a doubling cube in real games."),
    aliases=("sport",),
    plays_opening_dice=True,
    has_cube=True,
    pages=(
        GOAL_PAGE,
        RulesPage(
            N_("Moving"),
            N_(
                "This is long nardy with two changes: the opening, and the cube. Each player throws one die, and the "
                "higher starts by playing those two dice. Each die moves one checker that many points, and one "
                "checker may use both: here 6-5 plays 24/13, by way of 18. A double is played four times."
            ),
            "24:14 16:1 / 24:14 19:1",
            (6, 5),
            "24/13",
        ),
        *PLAY_PAGES,
        CUBE_PAGE._replace(position="24:5 20:1 19:1 18:1 11:2 10:2 9:2 8:1 / 24:11 17:1 15:1 14:1 4:1"),
    ),
)
