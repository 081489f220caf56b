"""Tavla, or takhteh: backgammon with no cube and no triple win, and no hit-and-run at home."""

from ..dice import Dice
from ..errors import N_
from ..position import BAR, HOME, Position
from ..scoring import Scoring
from ..variant import Variant
from .backgammon import BACKGAMMON


def hit_and_run_rule(start: Position, dice: Dice, after: Position) -> str | None:
    # Only a hit empties an enemy point, so the two positions tell where this turn has hit.
    if after.opponent[BAR] != start.opponent[BAR]:
        for point in range(1, HOME + 1):
            if start.opponent[BAR - point] and not after.opponent[BAR - point] and not after.mover[point]:
                return N_("No hit-and-run: a checker that hits at home stays there this turn, unless another joins it.")
    return None


TAVLA = Variant(
    name="tavla",
    title=N_("Tavla"),
    aliases=("takhteh",),
    start=BACKGAMMON.start,
    limits=(hit_and_run_rule,),
    scoring=Scoring(gammon=True, names={2: N_("mars")}),
)
