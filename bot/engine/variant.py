"""A variant is a value made of small rules. Shared code asks for these rules, never for a name."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from .dice import Dice
from .position import BAR, CHECKERS, OFF, Position
from .scoring import ONE_POINT, Scoring

OPPOSITE_WAYS = (OFF, *range(24, 0, -1), BAR)
SAME_WAY = (OFF, *range(13, 25), *range(1, 13), BAR)


class Contact(Enum):
    """What happens to a lone enemy checker when another arrives."""

    HIT = auto()
    PIN = auto()
    BLOCK = auto()


class DiceUse(Enum):
    """What must be played when the whole roll cannot be."""

    MOST_THEN_HIGHER = auto()
    MOST = auto()
    ALL_OR_NOTHING = auto()


Limit = Callable[[Position, Dice, Position], str | None]
"""Given the turn's first position, its roll and the position after a step: the rule that it breaks, if any."""


@dataclass(frozen=True, eq=False, repr=False)
class Variant:
    """The rules of one game. The defaults are backgammon's ways of moving, with no cube and one point a win."""

    name: str
    title: str
    start: Position
    aliases: tuple[str, ...] = ()
    """English words, and the Russian ones that the first release took. The chat has more, in each language's file."""
    facing: tuple[int, ...] = OPPOSITE_WAYS
    """My point p is the opponent's `facing[p]`."""
    closed_by: range = range(2, CHECKERS + 1)
    contact: Contact = Contact.HIT
    double_steps: int = 4
    dice_use: DiceUse = DiceUse.MOST_THEN_HIGHER
    limits: tuple[Limit, ...] = ()
    """Each is a named function, by which other implementations of the rules know it, or refuse the variant."""
    plays_opening_dice: bool = False
    has_cube: bool = False
    scoring: Scoring = ONE_POINT
    match_scoring: Scoring | None = None
    """The scoring in a match, where it differs from a single game's."""
    lengths: range = range(1, 26)
    usual_lengths: tuple[int, ...] = (3, 5, 7)
    is_drawn: Callable[["Variant", Position], bool] | None = None
    has_money_play: bool = False

    @property
    def same_way(self) -> bool:
        """Whether both sides travel in one direction round the board."""
        return self.facing == SAME_WAY

    def uses(self, dice: Dice) -> tuple[int, ...]:
        """The steps that a roll gives, highest first."""
        return (dice[0],) * self.double_steps if dice[0] == dice[1] else (max(dice), min(dice))

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"
