"""Nardshir, the 6th-century game: backgammon's hitting, with its own layout and two-step doubles."""

from ..errors import N_
from ..position import mirrored
from ..variant import DiceUse, LevelSettings, RulesPage, Variant
from .backgammon import HITTING_PAGE

NARDSHIR = Variant(
    name="nardshir",
    title=N_("Nardshir"),
    summary=N_("the 6th-century game."),
    start=mirrored({24: 2, 13: 3, 8: 3, 7: 2, 6: 3, 3: 2}),
    double_steps=2,
    dice_use=DiceUse.MOST,
    levels=LevelSettings(filters=((8, 0.08),), noise=(0.08, 0.16)),
    pages=(
        RulesPage(
            N_("Moving"),
            N_(
                "The 6th-century game has its own starting layout. Race from 24 toward your home, points 1 to 6, "
                "while your opponent comes the other way. Each die moves one checker, and a double is only two steps. "
                "Play both dice if you can; if only one can be played, you choose which."
            ),
            dice=(4, 4),
            play="13/9(2)",
        ),
        HITTING_PAGE,
        RulesPage(
            N_("Bearing off and winning"),
            N_(
                "With all your checkers home, a die takes one off the point of that number, and a higher die takes "
                "the rearmost. The first to bear off all 15 wins. Every win pays 1 point, and there is no cube."
            ),
            "5:3 4:3 3:3 2:2 1:1 / 13:2 8:2 6:4 5:3 4:2 3:2",
            (6, 3),
            "5/off 3/off",
        ),
    ),
)
