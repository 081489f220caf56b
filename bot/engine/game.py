"""The state of one game. Seats are 0 and 1."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from .cube import Cube
from .dice import Dice
from .events import Offered
from .position import Position
from .steps import Step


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
    """`position` is from the side of `mover`, as it stood before this turn's provisional `steps`."""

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
