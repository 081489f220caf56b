"""What can happen in a match. Its history is a list of these, and replaying them gives its state."""

from dataclasses import dataclass

from .plays import Step
from .position import Dice, Position


@dataclass(frozen=True, slots=True)
class Opened:
    """The opening throw, one die for each seat. After a finished game it begins the next one."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class Rolled:
    seat: int
    dice: Dice


@dataclass(frozen=True, slots=True)
class Played:
    """A whole turn. No steps means that no move was legal."""

    seat: int
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Doubled:
    seat: int


@dataclass(frozen=True, slots=True)
class Beavered:
    """This seat takes a double and redoubles at once, keeping the cube. The doubler takes that or passes."""

    seat: int


@dataclass(frozen=True, slots=True)
class Took:
    seat: int


@dataclass(frozen=True, slots=True)
class Passed:
    seat: int


@dataclass(frozen=True, slots=True)
class Offered:
    """An offer to resign the game at `value`, before the cube."""

    seat: int
    value: int


@dataclass(frozen=True, slots=True)
class Declined:
    """This seat turns down the opponent's offer to resign."""

    seat: int


@dataclass(frozen=True, slots=True)
class Resigned:
    """This seat loses the game at `value`, before the cube: the largest possible, or one that was agreed."""

    seat: int
    value: int


@dataclass(frozen=True, slots=True)
class Conceded:
    """This seat loses the whole match, by giving it up or by running out of time."""

    seat: int
    timed_out: bool = False


@dataclass(frozen=True, slots=True)
class Ended:
    """This seat ends a money session, between games."""

    seat: int


@dataclass(frozen=True, slots=True)
class Misplayed:
    """In a file read leniently: an illegal play that stood. This seat is the mover of `result`."""

    seat: int
    result: Position


@dataclass(frozen=True, slots=True)
class Awarded:
    """In a file read leniently: a game that cannot be followed further goes to this seat, as if by resignation.

    The points are after the cube. With none, the game has no winner.
    """

    seat: int
    points: int


Event = (
    Opened
    | Rolled
    | Played
    | Doubled
    | Beavered
    | Took
    | Passed
    | Offered
    | Declined
    | Resigned
    | Conceded
    | Ended
    | Misplayed
    | Awarded
)
