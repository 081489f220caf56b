"""What a picture shows. A scene is a frozen, hashable value, and every word in it is already translated.

Seat 0 plays the light checkers and seat 1 the dark. A point is always given in one seat's own numbering: checkers
travel from 24 toward 1, `BAR` is 25 and `OFF` is 0.
"""

from dataclasses import dataclass
from typing import Literal, get_args

OFF = 0
BAR = 25

ThemeName = Literal["wood", "dark", "contrast"]
THEMES: tuple[ThemeName, ...] = get_args(ThemeName)

ArrowKind = Literal["played", "provisional", "hint"]


@dataclass(frozen=True, slots=True)
class Side:
    """One player's checkers and plate."""

    counts: tuple[int, ...]
    """26 counts in this side's own numbering: `counts[OFF]`, the points 1-24, `counts[BAR]`. Captives are included."""
    captives: frozenset[int] = frozenset()
    """The points on which a checker of this side is pinned."""
    name: str = ""
    """The player's name, in any script. It is shortened if it is too long. See `can_draw`."""
    pips: int | None = None
    score: int | None = None

    def __post_init__(self) -> None:
        if len(self.counts) != BAR + 1:
            raise ValueError(f"a side needs {BAR + 1} counts, not {len(self.counts)}")


@dataclass(frozen=True, slots=True)
class Die:
    """One use of a die, in its thrower's colour. A double is as many dice as it has uses: four, or two."""

    value: int
    seat: int
    used: bool = False


@dataclass(frozen=True, slots=True)
class Cube:
    """The doubling cube: on its owner's end of the bar, or in the middle when `owner` is None."""

    value: int = 1
    owner: int | None = None
    offered_to: int | None = None
    """The seat that must take or pass. The cube then lies on the board, and `value` is the stake on offer."""


@dataclass(frozen=True, slots=True)
class Arrow:
    """One step of one checker, in the numbering of `seat`. Give a turn's steps in the order of play.

    A "played" or "provisional" step has been made, so the scene holds the position after it.
    A "hint" has not, so the scene holds the position before it.
    """

    seat: int
    source: int
    target: int
    hit: bool = False
    """Whether the step hits or pins."""
    kind: ArrowKind = "played"


@dataclass(frozen=True, slots=True)
class Scene:
    """A board, ready to draw."""

    sides: tuple[Side, Side]

    same_way: bool = False
    """Whether both sides travel the same way round, so that my point p is the opponent's p±12, not 25-p."""
    has_bar: bool = True
    """Whether checkers can be sent to the bar. Otherwise it is only the board's hinge."""

    bottom: int = 0
    """The seat whose home is at the bottom."""
    numbering: int = 0
    """The seat whose point numbers are printed."""
    home_left: bool = False
    theme: ThemeName = "wood"

    turn: int | None = None
    """The seat that must act, whose plate is lit."""
    dice: tuple[Die, ...] = ()
    cube: Cube | None = None
    movable: frozenset[int] = frozenset()
    """Where `turn` may move a checker from, in its numbering; `BAR` included."""
    landings: frozenset[int] = frozenset()
    """Where a checker of `turn` may land, in its numbering; `OFF` included."""
    arrows: tuple[Arrow, ...] = ()

    title: str = ""
    """The text beside the top plate, about 24 letters: "Match to 7"."""
    note: str = ""
    """The text beside the bottom plate, about 24 letters: "Crawford game"."""
    banner: str = ""
    """The result, across the middle of the board. A second line, after a newline, is set smaller."""
    plain_banner: str = ""
    """`banner` with no name: "White wins". It sets the direction, and is shown if the name cannot be drawn."""
    stars: int = 0
    """Above the banner, for a win that pays so many times the stake."""
    cup: bool = False
    """Above the banner, for a won match."""
    pips_label: str = "pips"
    """The word for pips. It stands before each count, so it needs no plural."""
