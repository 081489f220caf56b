"""What /rules teaches: a few pages for each game, each with a position to draw."""

from typing import NamedTuple

from bot.engine import BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, Dice
from bot.engine.errors import N_


class Lesson(NamedTuple):
    """The picture shows `position` (the start, if empty) with `play` as arrows, or else the dice's legal steps."""

    title: str
    text: str
    position: str = ""
    dice: Dice | None = None
    play: str = ""


_MOVING = N_("Moving")
_WINNING = N_("Bearing off and winning")

_HITTING = Lesson(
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

LESSONS = {
    BACKGAMMON: (
        Lesson(
            _MOVING,
            N_(
                "Race your 15 checkers from 24 toward your home, points 1 to 6, while your opponent comes the other "
                "way. Each die moves one checker that many points, and a double is played four times. Play as many "
                "dice as you can; if only one of the two can be played, it must be the higher. The higher die of the "
                "opening throw starts, and plays both."
            ),
            dice=(3, 1),
            play="8/5 6/5",
        ),
        _HITTING,
        Lesson(
            _WINNING,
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
        Lesson(
            N_("The cube and matches"),
            N_(
                "Before rolling, you may offer to double the stake. Your opponent passes and pays the old stake, or "
                "takes and alone may double next, up to 64. A match is played to a number of points. The game after a "
                "player first comes within one point of it is the Crawford game, with no cube."
            ),
            "13:2 8:3 6:4 5:2 4:2 3:2 / 24:2 13:5 8:3 6:5",
        ),
    ),
    LONG_NARDY: (
        Lesson(
            N_("The head"),
            N_(
                "All 15 checkers start on the head, point 24, and both sides travel the same way round toward their "
                "homes. Each die moves one checker, and a double is played four times. Only one checker may leave the "
                "head in a turn. On your very first turn, 3-3, 4-4 and 6-6 let two leave."
            ),
            dice=(6, 5),
            play="24/13",
        ),
        Lesson(
            N_("No hitting"),
            N_(
                "Nothing is ever hit. A single checker closes its point to the other side, so you win by taking "
                "points in your opponent's way. Play as many dice as you can; if only one of the two can be played, "
                "it must be the higher. The marks show where White may go with 4-2."
            ),
            "24:10 22:1 19:1 18:1 11:1 9:1 / 24:10 20:1 19:1 17:1 8:1 4:1",
            (4, 2),
        ),
        Lesson(
            N_("The wall"),
            N_(
                "Six points in a row cannot be jumped. You may not hold such a wall, even in the middle of a turn, "
                "while all 15 enemy checkers are behind it. Once one has passed, or is off, any wall is legal. Here "
                "White may not play 16/10."
            ),
            "24:9 16:1 9:1 8:1 7:1 6:1 5:1 / 24:15",
            (6, 1),
        ),
        Lesson(
            _WINNING,
            N_(
                "With all your checkers home, on points 1 to 6, a die takes one off the point of that number, and a "
                "higher die takes the rearmost. The first to bear off all 15 wins 1 point. It is a mars, 2 points, if "
                "the loser has borne off nothing. There is no cube."
            ),
            "5:3 4:3 3:3 2:2 1:1 / 11:2 8:2 6:4 5:3 4:2 3:2",
            (6, 3),
            "5/off 3/off",
        ),
    ),
    NARD: (
        Lesson(
            _MOVING,
            N_(
                "All 15 checkers start on 24, and the sides travel in opposite directions toward their homes, points "
                "1 to 6. Each die moves one checker, and a double is played four times. You must play the whole roll. "
                "If you cannot, you play none of it and the turn is lost."
            ),
            dice=(6, 5),
            play="24/18 24/19",
        ),
        Lesson(
            N_("Exactly two close a point"),
            N_(
                "A point is closed to you only when it holds exactly two enemy checkers. With three or more it is "
                "open, and both colours share it. Here 18 is closed to White, but 19 is open, and 12 is shared."
            ),
            "24:12 12:3 / 24:7 13:3 7:2 6:3",
            (6, 5),
        ),
        Lesson(
            N_("Pinning"),
            N_(
                "Land on a lone enemy checker and you pin it. The captive, drawn by the rail, cannot move, and its "
                "point is closed to its own side until the last captor leaves. If both sides have a captive on their "
                "own 24, or neither can play any roll, the game is drawn. Here White has a captive on 18 and holds "
                "one on 9."
            ),
            "24:10 18:pinned 13:2 9:2 / 24:10 16:pinned 12:3 7:1",
        ),
        Lesson(
            _WINNING,
            N_(
                "Bear off once all your checkers are home; a captive outside home prevents it. A single game pays 1 "
                "point. In a series, the winner scores for every enemy checker left: 1 in the loser's home, 2 on "
                "their 7 to 12, 3 on 13 to 18 and 4 on 19 to 24. There is no cube."
            ),
            "3:1 2:1 / 20:1 15:2 9:2 5:5 3:5",
            (4, 2),
            "3/off 2/off",
        ),
    ),
    NARDSHIR: (
        Lesson(
            _MOVING,
            N_(
                "The 6th-century game has its own starting layout. Race from 24 toward your home, points 1 to 6, "
                "while your opponent comes the other way. Each die moves one checker, and a double is only two steps. "
                "Play both dice if you can; if only one can be played, you choose which."
            ),
            dice=(4, 4),
            play="13/9(2)",
        ),
        _HITTING,
        Lesson(
            _WINNING,
            N_(
                "With all your checkers home, a die takes one off the point of that number, and a higher die takes "
                "the rearmost. The first to bear off all 15 wins. Every win pays 1 point, and there is no cube."
            ),
            "5:3 4:3 3:3 2:2 1:1 / 13:2 8:2 6:4 5:3 4:2 3:2",
            (6, 3),
            "5/off 3/off",
        ),
    ),
}
