"""What /rules teaches: a few pages for each game, each with a position to draw."""

from dataclasses import replace
from typing import NamedTuple

from bot.engine import (
    BACKGAMMON,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    SINGLE_GAME,
    SPORT_NARDY,
    TAVLA,
    Dice,
    Game,
    Match,
    Phase,
    Variant,
    parse_play,
    parse_position,
)
from bot.engine.errors import N_
from bot.engine.position import HOME
from bot.engine.referee import with_game
from renderer import Scene

from .phrases import colour
from .scenes import Look, position_scene, with_arrows, with_marks


class Lesson(NamedTuple):
    """The picture shows `position` (the start, if empty) with `play` as arrows, or else the dice's legal steps."""

    title: str
    text: str
    position: str = ""
    dice: Dice | None = None
    play: str = ""
    banned: bool = False
    """Whether the play breaks the rule that the page teaches."""
    marks_home: bool = False


def lesson_scene(variant: Variant, lesson: Lesson, look: Look) -> Scene:
    position = parse_position(variant, lesson.position) if lesson.position else variant.start
    game = Game(position, 0, Phase.MOVE if lesson.dice else Phase.ROLL, lesson.dice)
    match = Match(replace(variant, limits=()) if lesson.banned else variant, SINGLE_GAME, game)
    steps = parse_play(match.tree, lesson.play).steps if lesson.play else ()
    names = colour(0, look.t), colour(1, look.t)
    if lesson.banned:
        made = position_scene(with_game(match, steps=steps), look, names, viewer=0)
        return replace(with_arrows(made, 0, steps, "played"), dice=(), banner=look.t("Not allowed"))
    scene = position_scene(match, look, names, viewer=0)
    if lesson.marks_home:
        return replace(scene, landings=frozenset(range(1, HOME + 1)))
    return with_arrows(scene, 0, steps, "hint") if steps else with_marks(scene, match)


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

_CUBE = Lesson(
    N_("The cube and matches"),
    N_(
        "Before rolling, you may offer to double the stake. Your opponent passes and pays the old stake, or "
        "takes and alone may double next, up to 64. A match is played to a number of points. The game after a "
        "player first comes within one point of it is the Crawford game, with no cube."
    ),
    "13:2 8:3 6:4 5:2 4:2 3:2 / 24:2 13:5 8:3 6:5",
)

_LONG_ROUTE = Lesson(
    N_("The goal"),
    N_(
        "Bring your 15 checkers round the board to your home, and take them all off before your opponent does. "
        "White starts on 24, the head, and counts down to its home, the marked points 1 to 6. Black travels the same "
        "way round: from 12 down to 1, and on from 24 to its home, 18 to 13. On your own board the numbers are "
        "always yours, so you too go from 24 toward 1."
    ),
    marks_home=True,
)
_LONG_PLAY = (
    Lesson(
        N_("The head"),
        N_(
            "Only one checker may leave the head in a turn, though it may go on with the other die. The one exception "
            "is your very first turn, when 3-3, 4-4 and 6-6 let two leave. Here White begins with 6-6, and plays "
            "24/18 twice. Black's head on 12 stops both, so the other two sixes are lost."
        ),
        "24:15 / 24:14 19:1",
        (6, 6),
        "24/18(2)",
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
            "White may not play 16/10 with 5-1: it would hold 10 to 5, and no black checker has passed."
        ),
        "24:9 16:1 9:1 8:1 7:1 6:1 5:1 / 24:14 23:1",
        (5, 1),
        "16/10",
        banned=True,
    ),
    Lesson(
        _WINNING,
        N_(
            "With all your checkers home, on points 1 to 6, a die takes one off the point of that number, and a "
            "higher die takes the rearmost: here 6-3 plays 5/off 3/off. The first to bear off all 15 wins 1 point. "
            "It is a mars, 2 points, if the loser has borne off nothing."
        ),
        "5:3 4:3 3:3 2:2 1:1 / 11:2 8:2 6:4 5:3 4:2 3:2",
        (6, 3),
        "5/off 3/off",
    ),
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
        _CUBE,
        Lesson(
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
    LONG_NARDY: (
        _LONG_ROUTE,
        Lesson(
            _MOVING,
            N_(
                "Each player throws one die, and the higher starts, with a fresh roll of both dice. Each die moves "
                "one checker that many points, and one checker may use both: here 6-5 plays 24/13, by way of 18. A "
                "double is played four times. There is no cube."
            ),
            "24:14 16:1 / 24:14 19:1",
            (6, 5),
            "24/13",
        ),
        *_LONG_PLAY,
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
            play="24/19 24/18",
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
    SPORT_NARDY: (
        _LONG_ROUTE,
        Lesson(
            _MOVING,
            N_(
                "This is long nardy with two changes: the opening, and the cube. Each player throws one die, and the "
                "higher starts by playing those two dice. Each die moves one checker that many points, and one "
                "checker may use both: here 6-5 plays 24/13, by way of 18. A double is played four times."
            ),
            "24:14 16:1 / 24:14 19:1",
            (6, 5),
            "24/13",
        ),
        *_LONG_PLAY,
        _CUBE._replace(position="24:5 20:1 19:1 18:1 11:2 10:2 9:2 8:1 / 24:11 17:1 15:1 14:1 4:1"),
    ),
    TAVLA: (
        Lesson(
            _MOVING,
            N_(
                "Race your 15 checkers from 24 toward your home, points 1 to 6, while your opponent comes the other "
                "way. Each player throws one die, and the higher starts, with a fresh roll of both. Each die moves "
                "one checker that many points, and a double is played four times. Play as many dice as you can; if "
                "only one of the two can be played, it must be the higher."
            ),
            dice=(3, 1),
            play="8/5 6/5",
        ),
        _HITTING,
        Lesson(
            N_("No hit-and-run"),
            N_(
                "A checker that hits in your own home must stay there for the rest of the turn, unless another has "
                "joined it. Here White may hit on 5 with the 3, but may not run on to 3 with the 2. Some play "
                "without this ban; here it always holds."
            ),
            "24:2 13:4 8:3 6:4 3:2 / 24:1 20:1 13:5 8:3 6:5",
            (3, 2),
            "8/5*/3",
            banned=True,
        ),
        Lesson(
            _WINNING,
            N_(
                "With all your checkers home, a die takes one off the point of that number, and a higher die takes "
                "the rearmost. The first to bear off all 15 wins 1 point. It is a mars, 2 points, if the loser has "
                "borne off nothing. There is no triple win, and no cube."
            ),
            "5:3 4:3 3:3 2:2 1:1 / 13:2 8:2 6:4 5:3 4:2 3:2",
            (6, 3),
            "5/off 3/off",
        ),
    ),
}
