"""What a variant is made of. Shared code asks a variant for these rules, never for its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .errors import Illegal
from .position import BAR, CHECKERS, HOME, OFF, Dice, Position, rearmost

OPPOSITE_WAYS = (OFF, *range(24, 0, -1), BAR)
SAME_WAY = (OFF, *range(13, 25), *range(1, 13), BAR)

EVERY_PLAY = 100.0
"""An equity margin that is wide enough to keep every play."""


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
"""A rule that forbids some steps. It takes the turn's first position, the roll and the position after a step, and
returns the catalogue key of its refusal, or None."""


@dataclass(frozen=True, eq=False)
class Scoring:
    """What a lost game costs, before the cube. The default is 1 point. The methods take the loser as mover."""

    gammon: bool = False
    """Whether a loser who has borne off nothing pays 2."""
    backgammon: bool = False
    """Whether such a loser pays 3 with a checker on the bar or in the winner's home."""
    by_quadrant: bool = False
    """Whether the loser pays instead for each checker left: from 1 at home to 4 in the furthest quadrant."""
    names: Mapping[int, str] = field(default_factory=dict)
    """Catalogue keys for the wins that have a name of their own."""

    @property
    def rated_by_games(self) -> bool:
        """Whether a match counts for ratings by its games, because its points are too many to be a length."""
        return self.by_quadrant

    def pays(self, loser: Position) -> int:
        """What the loser pays if the game ends like this."""
        if self.by_quadrant:
            return sum(count * ((point + 5) // 6) for point, count in enumerate(loser.mover))
        if loser.mover[OFF] or not self.gammon:
            return 1
        return 3 if self.backgammon and rearmost(loser.mover) >= BAR - HOME else 2

    def still_possible(self, loser: Position) -> tuple[int, ...]:
        """The values at which the game may be resigned, smallest first."""
        worst = self.pays(loser)
        if self.by_quadrant:
            return (worst,)
        if self.backgammon and worst > 1 and rearmost(loser.mover) + rearmost(loser.opponent) > BAR:
            worst = 3
        return tuple(range(1, worst + 1))


ONE_POINT = Scoring()


class SpecialEnd(NamedTuple):
    """The end of a game by a variant's own rule."""

    reason: str
    """The catalogue key of a sentence that tells the players why the game is over."""
    value: int = 0
    """What the side that has just played wins, before the cube. It is negative for a loss, and 0 for a draw."""


class LevelSettings(NamedTuple):
    """How the computer's three levels use a network. docs/contributors/measurements.md has the result."""

    filters: tuple[tuple[int, float], ...]
    """How many plays hard follows one roll ahead, and within what equity of the best; then the same for two rolls."""
    noise: tuple[float, float]
    """The error that medium and easy add to each play's equity, as a share of the result's standard deviation.
    They therefore go wrong where the game is open, and not where it is decided. Neither looks ahead."""
    full_spread: float = 0.0
    """The spread of the plays' equities below which the noise shrinks, so that a race is not played aimlessly."""
    cube_efficiency: float = 0.68
    """Janowski's figure for a position with contact."""
    shortlist: float = EVERY_PLAY
    """How far from the best after one reply a play may be, for our networks to try it after the other replies."""
    rollouts: tuple[float, ...] = ()
    """How far behind a play may be in each round of short rollouts, as a share of a round's luck."""


class RulesPage(NamedTuple):
    """One page of /rules. `title` and `text` are catalogue keys, and the rest describes its picture."""

    title: str
    text: str
    position: str = ""
    """Position text, or empty for the start."""
    dice: Dice | None = None
    play: str = ""
    """Drawn as arrows. Without one, the legal steps of the dice are marked."""
    banned: bool = False
    """Whether the play breaks the rule that the page teaches."""
    marks_home: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Variant:
    """One kind of game. The defaults are backgammon's ways of moving, with no cube and one point a win."""

    name: str
    title: str
    """A catalogue key, like `summary`."""
    summary: str
    """The few words that follow the title in a list of games."""
    start: Position
    pages: tuple[RulesPage, ...]
    levels: LevelSettings
    aliases: tuple[str, ...] = ()
    """Its other names in English. Each other language lists its own."""
    facing: tuple[int, ...] = OPPOSITE_WAYS
    """For each of the mover's points, the opponent's number for it."""
    closed_by: range = range(2, CHECKERS + 1)
    """How many enemy checkers close a point."""
    contact: Contact = Contact.HIT
    double_steps: int = 4
    dice_use: DiceUse = DiceUse.MOST_THEN_HIGHER
    limits: tuple[Limit, ...] = ()
    """Named functions, because the networks' kernels recognise each one, or else refuse the variant."""
    special_end: Callable[["Variant", Position], SpecialEnd | None] | None = None
    """Asked after every turn, before bearing off counts. The position has the next player as its mover."""
    plays_opening_dice: bool = False
    has_cube: bool = False
    has_money_play: bool = False
    scoring: Scoring = ONE_POINT
    match_scoring: Scoring | None = None
    """The scoring in a match, where it differs from a single game's."""
    lengths: range = range(1, 26)
    usual_lengths: tuple[int, ...] = (3, 5, 7)

    @property
    def same_way(self) -> bool:
        """Whether both sides travel in one direction round the board."""
        return self.facing == SAME_WAY

    def dice_to_play(self, dice: Dice) -> tuple[int, ...]:
        """The dice that a roll gives to play, highest first."""
        return (dice[0],) * self.double_steps if dice[0] == dice[1] else (max(dice), min(dice))

    def special_end_at(self, position: Position) -> SpecialEnd | None:
        """How the variant's own rule ends the game after a turn that leaves this position, if it does."""
        return self.special_end(self, position) if self.special_end else None

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"


def check_position(variant: Variant, position: Position) -> None:
    """Raise Illegal if the checkers cannot stand like this in the variant."""
    if position.mover[OFF] == position.opponent[OFF] == CHECKERS:
        raise Illegal("Both sides cannot have borne off every checker.")
    for side, other, pins, other_pins in (position, position.flipped()):
        if (count := sum(side[1:])) > CHECKERS:
            raise Illegal("A side has 15 checkers, not {count}.", count=count)
        if side[BAR] and variant.contact is not Contact.HIT:
            raise Illegal("Nothing is hit in this game, so it has no bar.")
        if pins and variant.contact is not Contact.PIN:
            raise Illegal("Nothing is pinned in this game.")
        for point in range(1, BAR):
            enemies = other[variant.facing[point]]
            if side[point] and enemies and variant.contact is not Contact.PIN:
                raise Illegal("Both colours stand on point {point}, which this game does not allow.", point=point)
            if point in pins and (not enemies or variant.facing[point] in other_pins):
                raise Illegal("The captive on {point} has no captor.", point=point)
