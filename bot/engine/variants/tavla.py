"""Tavla, or takhteh: backgammon with no cube and no triple win, and no hit-and-run at home."""

from ..errors import N_
from ..position import BAR, HOME, Dice, Position
from ..variant import RulesPage, Scoring, Variant
from .backgammon import BACKGAMMON, HITTING_PAGE


def hit_and_run_rule(start: Position, dice: Dice, after: Position) -> str | None:
    """A checker that hits in its own home stays there for the turn, unless another joins it."""
    # Only a hit empties an enemy point, so the two positions tell where this turn has hit.
    if after.opponent[BAR] != start.opponent[BAR]:
        for point in range(1, HOME + 1):
            if start.opponent[BAR - point] and not after.opponent[BAR - point] and not after.mover[point]:
                return N_("No hit-and-run: a checker that hits at home stays there this turn, unless another joins it.")
    return None


TAVLA = Variant(
    name="tavla",
    title=N_("Tavla"),
    summary=N_("backgammon as Turkey and Iran play it."),
    aliases=("takhteh",),
    start=BACKGAMMON.start,
    limits=(hit_and_run_rule,),
    scoring=Scoring(gammon=True, names={2: N_("mars")}),
    levels=BACKGAMMON.levels,
    pages=(
        RulesPage(
            N_("Moving"),
            N_(
                "Race your 15 checkers from 24 toward your home, points 1 to 6, while your opponent comes the other "
                "way. Each player throws one die, and the higher starts, with a fresh roll of both. Each die moves "
                "one checker that many points, and a double is played four times. Play as many dice as you can; if "
                "only one of the two can be played, it must be the higher."
            ),
            dice=(3, 1),
            play="8/5 6/5",
        ),
        HITTING_PAGE,
        RulesPage(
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
        RulesPage(
            N_("Bearing off and winning"),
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
)
