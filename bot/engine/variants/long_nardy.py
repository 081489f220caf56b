"""Long nardy: both sides leave their heads the same way round, and nothing is hit."""

from ..errors import N_
from ..position import CHECKERS, HEAD, Dice, Position, mirrored
from ..variant import SAME_WAY, Contact, LevelSettings, RulesPage, Scoring, Variant

_TWO_FROM_THE_HEAD = {(3, 3), (4, 4), (6, 6)}
_WALL = bytes([True] * 6)


_HELD = bytes(map(bool, range(256)))
"""Turns each count of checkers into 0 or 1."""


def head_rule(start: Position, dice: Dice, after: Position) -> str | None:
    """One checker a turn may leave the head, or two on a first turn of 3-3, 4-4 or 6-6."""
    gone = start.mover[HEAD] - after.mover[HEAD]
    if gone < 2:
        return None
    if start.mover[HEAD] == CHECKERS and dice in _TWO_FROM_THE_HEAD:
        return N_("Even on a first turn, only two checkers may leave the head.") if gone > 2 else None
    return N_("Only one checker may leave the head.")


def wall_rule(start: Position, dice: Dice, after: Position) -> str | None:
    """Six points in a row may not be held while every enemy checker is behind them."""
    if forbidden_wall(after):
        return N_("Six points in a row would wall in all 15 of the other side's checkers.")
    return None


def forbidden_wall(position: Position) -> tuple[int, ...]:
    """The mover's six points, rearmost first, that have every enemy checker behind them. Usually there are none."""
    # Both rows are in the opponent's numbering, where off is 0: with a checker off, nothing is ahead of them.
    held = bytes(position.mover[13:25] + position.mover[1:13]).translate(_HELD)
    wall = held.find(_WALL)
    if wall >= 0 and not any(position.opponent[: wall + 1]):
        return SAME_WAY[wall + len(_WALL) : wall : -1]
    return ()


GOAL_PAGE = RulesPage(
    N_("The goal"),
    N_(
        "Bring your 15 checkers round the board to your home, and take them all off before your opponent does. "
        "White starts on 24, the head, and counts down to its home, the marked points 1 to 6. Black travels the same "
        "way round: from 12 down to 1, and on from 24 to its home, 18 to 13. On your own board the numbers are "
        "always yours, so you too go from 24 toward 1."
    ),
    marks_home=True,
)
PLAY_PAGES = (
    RulesPage(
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
    RulesPage(
        N_("No hitting"),
        N_(
            "Nothing is ever hit. A single checker closes its point to the other side, so you win by taking "
            "points in your opponent's way. Play as many dice as you can; if only one of the two can be played, "
            "it must be the higher. The marks show where White may go with 4-2."
        ),
        "24:10 22:1 19:1 18:1 11:1 9:1 / 24:10 20:1 19:1 17:1 8:1 4:1",
        (4, 2),
    ),
    RulesPage(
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
    RulesPage(
        N_("Bearing off and winning"),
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

LONG_NARDY = Variant(
    name="long-nardy",
    title=N_("Long nardy"),
    summary=N_("a game of blocking, with no hitting."),
    aliases=("long", "nardy"),
    start=mirrored({HEAD: CHECKERS}),
    facing=SAME_WAY,
    closed_by=range(1, CHECKERS + 1),
    contact=Contact.BLOCK,
    limits=(head_rule, wall_rule),
    scoring=Scoring(gammon=True, names={2: N_("mars")}),
    levels=LevelSettings(
        filters=((10, 0.1), (6, 0.035)),
        noise=(0.069, 0.148),
        cube_efficiency=0.82,
        shortlist=0.04,
        rollouts=(0.35, 0.3, 0.25, 0.2, 0.15, 0.1),
    ),
    pages=(
        GOAL_PAGE,
        RulesPage(
            N_("Moving"),
            N_(
                "Each player throws one die, and the higher starts, with a fresh roll of both dice. Each die moves "
                "one checker that many points, and one checker may use both: here 6-5 plays 24/13, by way of 18. A "
                "double is played four times. There is no cube."
            ),
            "24:14 16:1 / 24:14 19:1",
            (6, 5),
            "24/13",
        ),
        *PLAY_PAGES,
    ),
)
