"""Backgammon, or short nardy: hitting, gammons and the cube."""

from ..errors import N_
from ..position import mirrored
from ..variant import LevelSettings, RulesPage, Scoring, Variant

HITTING_PAGE = RulesPage(
    N_("Hitting and the bar"),
    N_(
        "Two or more checkers close a point to the other side. A lone checker can be hit: it goes to the bar and "
        "starts again. With a checker on the bar you move nothing else until it has entered: a 1 enters on 24, a 2 on "
        "23, and so on. Here White enters with the 3 and hits with the 6."
    ),
    "bar:1 24:1 13:5 8:3 6:5 / 24:1 18:1 13:4 8:3 6:4 5:2",
    (6, 3),
    "bar/22 13/7",
)

CUBE_PAGE = RulesPage(
    N_("The cube and matches"),
    N_(
        "Before rolling, you may offer to double the stake. Your opponent passes and pays the old stake, or "
        "takes and alone may double next, up to 64. A match is played to a number of points. The game after a "
        "player first comes within one point of it is the Crawford game, with no cube."
    ),
    "13:2 8:3 6:4 5:2 4:2 3:2 / 24:2 13:5 8:3 6:5",
)

BACKGAMMON = Variant(
    name="backgammon",
    title=N_("Backgammon"),
    summary=N_("the best-known game, also called short nardy."),
    aliases=("bg", "short", "short-nardy"),
    start=mirrored({24: 2, 13: 5, 8: 3, 6: 5}),
    plays_opening_dice=True,
    has_cube=True,
    has_money_play=True,
    scoring=Scoring(gammon=True, backgammon=True, names={2: N_("gammon"), 3: N_("backgammon")}),
    levels=LevelSettings(filters=((8, 0.12), (4, 0.05)), noise=(0.05, 0.155), full_spread=0.3),
    pages=(
        RulesPage(
            N_("Moving"),
            N_(
                "Race your 15 checkers from 24 toward your home, points 1 to 6, while your opponent comes the other "
                "way. Each die moves one checker that many points, and a double is played four times. Play as many "
                "dice as you can; if only one of the two can be played, it must be the higher. The higher die of the "
                "opening throw starts, and plays both."
            ),
            dice=(3, 1),
            play="8/5 6/5",
        ),
        HITTING_PAGE,
        RulesPage(
            N_("Bearing off and winning"),
            N_(
                "With all your checkers home, a die takes one off the point of that number, and a higher die takes "
                "the rearmost. The first to bear off all 15 wins 1 point. It is a gammon, 2 points, if the loser has "
                "borne off nothing, and a backgammon, 3 points, if they also have a checker on the bar or in the "
                "winner's home."
            ),
            "5:3 4:3 3:3 2:2 1:1 / 13:2 8:2 6:4 5:3 4:2 3:2",
            (6, 3),
            "5/off 3/off",
        ),
        CUBE_PAGE,
        RulesPage(
            N_("Money play"),
            N_(
                "A money session is single games with a running score, until either player ends it between games. "
                "Only points are at stake. By the Jacoby rule, a gammon pays as a plain win until a double has been "
                "taken. If you are doubled and think that you are the favourite, you may beaver: take and redouble "
                "at once, keeping the cube. The doubler takes that, or passes and pays the once-doubled stake."
            ),
            "24:2 13:4 8:3 6:4 5:2 / 24:1 21:1 13:4 9:1 8:3 6:5",
        ),
    ),
)
