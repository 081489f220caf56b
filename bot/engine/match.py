"""The state of a match and of its current game, and what they allow. Seats are 0 and 1."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from .errors import N_, Illegal
from .events import Offered
from .plays import PlayTree, Step, play_tree
from .position import Dice, Position
from .variant import ONE_POINT, Scoring, Variant

HIGHEST_CUBE = 64

SINGLE_GAME = 0
"""The length of a single game, and of a money session."""

CRAWFORD = N_("This is the Crawford game, which is played without the cube.")
ONE_POINT_MATCH = N_("A 1-point match has no cube.")
AT_HIGHEST = N_("The cube goes no higher than 64.")


class Cube(NamedTuple):
    """The stake, and the seat that alone may raise it: None while the cube is in the middle."""

    value: int = 1
    owner: int | None = None

    def taken_by(self, seat: int) -> "Cube":
        """The cube after this seat takes a double."""
        return Cube(self.value * 2, seat)


class Phase(StrEnum):
    OPENING = "opening"
    """The opening throw is still to be made."""
    ROLL = "roll"
    """The mover is to roll, or to double first."""
    DOUBLED = "doubled"
    """The mover has doubled, and the opponent is to answer."""
    BEAVERED = "beavered"
    """The opponent has taken, as the cube shows, and redoubled at once. The mover is to answer."""
    MOVE = "move"
    OVER = "over"


class Ending(StrEnum):
    BORNE_OFF = "borne-off"
    PASSED = "passed"
    RESIGNED = "resigned"
    CONCEDED = "conceded"
    TIMED_OUT = "timed-out"
    DRAWN = "drawn"
    SPECIAL = "special"
    """Won by the variant's own rule."""


class Result(NamedTuple):
    """How a game ended. `value` is before the cube and `points` after it; a draw has no winner."""

    winner: int | None
    value: int
    points: int
    ending: Ending


@dataclass(frozen=True, slots=True)
class Game:
    """One game. `position` is from the side of `mover`, as it stood before this turn's provisional `steps`."""

    position: Position
    mover: int = 0
    phase: Phase = Phase.OPENING
    dice: Dice | None = None
    steps: tuple[Step, ...] = ()
    cube: Cube = field(default_factory=Cube)
    crawford: bool = False
    offer: Offered | None = None
    """The resignation that awaits an answer. It lapses with the turn."""
    offered: frozenset[int] = frozenset()
    """The seats that have offered to resign in this turn."""
    result: Result | None = None

    @property
    def to_act(self) -> int:
        """The seat that the game is waiting for."""
        return 1 - self.mover if self.phase is Phase.DOUBLED else self.mover

    def seen_by(self, seat: int) -> Position:
        """The position with this seat as its mover."""
        return self.position if seat == self.mover else self.position.flipped()


@dataclass(frozen=True, slots=True)
class Match:
    """A match and its current game. `referee.apply` gives each next state."""

    variant: Variant
    length: int
    game: Game
    score: tuple[int, int] = (0, 0)
    """Each seat's points, with the current game's once that is over."""
    number: int = 1
    """The number of the current game, from 1."""
    turn: int = 0
    """The number of the current turn, counted through all the games."""
    crawford_played: bool = False
    """Whether the Crawford game has begun."""
    winner: int | None = None
    unlimited_cube: bool = False
    """Whether to allow what other servers do: doubling a dead cube or past 64, and resigning for more than is due."""
    money: bool = False
    """Whether this is a session: single games with a running score, until it is `ended`. The leader then wins."""
    ended: bool = False
    jacoby: bool = False
    beavers: bool = False

    @classmethod
    def new(cls, variant: Variant, length: int = SINGLE_GAME, *, money: bool = False) -> "Match":
        """A match before its first throw. A money session has no length, and plays the Jacoby rule and beavers."""
        if money:
            check_money_play(variant)
            return cls(variant, SINGLE_GAME, Game(variant.start), money=True, jacoby=True, beavers=True)
        if length != SINGLE_GAME:
            check_length(variant, length)
        return cls(variant, length, Game(variant.start))

    @property
    def is_single_game(self) -> bool:
        """Whether one game decides it, with no score to keep."""
        return self.length == SINGLE_GAME and not self.money

    @property
    def is_over(self) -> bool:
        if self.money:
            return self.ended
        return self.winner is not None or (self.length == SINGLE_GAME and self.game.phase is Phase.OVER)

    @property
    def cut_short(self) -> Ending | None:
        """CONCEDED or TIMED_OUT, if that is how a match to some length ended. Otherwise None."""
        result = self.game.result
        return (
            result.ending if self.length and result and result.ending in (Ending.CONCEDED, Ending.TIMED_OUT) else None
        )

    @property
    def shown_score(self) -> tuple[int, int]:
        """The score to show: for a match that was cut short, as it stood before its last game."""
        first, second = self.score
        if not (self.cut_short and (result := self.game.result)):
            return first, second
        return (first, second - result.points) if result.winner else (first - result.points, second)

    @property
    def special_reason(self) -> str | None:
        """Why the variant's own rule ended this game, as a catalogue key. None for any other ending."""
        result = self.game.result
        by_rule = result and result.ending in (Ending.DRAWN, Ending.SPECIAL)
        end = self.variant.special_end_at(self.game.position) if by_rule else None
        return end.reason if end else None

    @property
    def scoring(self) -> Scoring:
        """How the game is scored as the cube now stands."""
        if self.jacoby and self.game.cube.owner is None:
            return ONE_POINT
        return self.variant.match_scoring if self.length and self.variant.match_scoring else self.variant.scoring

    @property
    def tree(self) -> PlayTree:
        """The ways to play the dice that are on the board."""
        if self.game.phase is not Phase.MOVE or self.game.dice is None:
            raise Illegal("There is no roll to play yet.")
        return play_tree(self.variant, self.game.position, self.game.dice)

    @property
    def cube_in_play(self) -> bool:
        """Whether this game has a cube at all."""
        return self.variant.has_cube and self.length != 1 and not self.game.crawford

    @property
    def may_double(self) -> bool:
        """Whether the mover may double now."""
        return self.game.phase is Phase.ROLL and self.why_no_double(self.game.mover) is None

    def why_no_double(self, seat: int) -> str | None:
        """What keeps this seat from doubling before its roll, as a catalogue key."""
        cube = self.game.cube
        if not self.variant.has_cube:
            return N_("This game is played without the cube.")
        if self.game.crawford:
            return CRAWFORD
        if cube.owner not in (None, seat):
            return N_("The cube belongs to your opponent.")
        if self.unlimited_cube:
            return None
        if self.length == 1:
            return ONE_POINT_MATCH
        if cube.value >= HIGHEST_CUBE:
            return AT_HIGHEST
        if self.length and self.score[seat] + cube.value >= self.length:
            return N_("The present stake already wins you the match.")
        return None

    @property
    def may_beaver(self) -> bool:
        """Whether the double on offer may be beavered."""
        return self.game.phase is Phase.DOUBLED and self.why_no_beaver() is None

    def why_no_beaver(self) -> str | None:
        """What keeps the cube on offer from being beavered, as a catalogue key."""
        if not self.beavers:
            return N_("Beavers belong to money sessions.")
        if self.game.phase is Phase.BEAVERED:
            return N_("A beaver is taken or passed: there are no raccoons.")
        return AT_HIGHEST if 4 * self.game.cube.value > HIGHEST_CUBE and not self.unlimited_cube else None

    def resignations(self, seat: int) -> tuple[int, ...]:
        """The values, before the cube, at which this seat could still lose the game. Smallest first."""
        return self.scoring.still_possible(self.game.seen_by(seat))


def check_length(variant: Variant, length: int) -> None:
    """Raise Illegal unless a match of the variant can be played to this many points."""
    if length not in variant.lengths:
        raise Illegal(
            "A match of this game is played to between {low} and {high} points, not {length}.",
            low=variant.lengths[0],
            high=variant.lengths[-1],
            length=length,
        )


def check_money_play(variant: Variant) -> None:
    """Raise Illegal unless the variant has money sessions."""
    if not variant.has_money_play:
        raise Illegal(
            "Money sessions are for backgammon. A match of this game is played to between {low} and {high} points.",
            low=variant.lengths[0],
            high=variant.lengths[-1],
        )
