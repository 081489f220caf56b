"""What sets the three levels apart in each game. The benchmarks in docs/computer.md measure the result."""

from enum import StrEnum
from typing import NamedTuple

from bot.engine import BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, SPORT_NARDY, TAVLA

EVERY_PLAY = 100.0


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Style(NamedTuple):
    """How one evaluator is used in one game."""

    filters: tuple[tuple[int, float], ...]
    """How many plays, within what equity of the best, hard follows one roll ahead, and then two."""
    noise: tuple[float, float]
    """Medium and easy do not look ahead, and misjudge each play by a normal error. Its standard deviation is this
    share of that of the game's result, so they go wrong where the game is open and not where it is decided."""
    full_spread: float = 0.0
    """The noise shrinks where all the plays are closer than this, so that a race is not played aimlessly."""
    cube_efficiency: float = 0.68
    """Janowski's figure for a position with contact."""
    shortlist: float = EVERY_PLAY
    """On our networks' second roll, a play this far from the best after one reply is not tried after the others."""
    rollouts: tuple[float, ...] = ()
    """After that, for each round of short rollouts, how far behind a play may be, as a share of a round's luck."""


CUBE_NOISE = {Level.MEDIUM: 0.05, Level.EASY: 0.12}
"""The standard deviation of what the weaker levels add to the equity before a cube decision."""

SAGE_STYLE = Style(((6, 0.08), (3, 0.03)), noise=(0.06, 0.165), full_spread=0.3)

_BACKGAMMON = Style(((8, 0.12), (4, 0.05)), noise=(0.05, 0.155), full_spread=0.3)
_LONG_NARDY = Style(
    ((10, 0.1), (6, 0.035)),
    noise=(0.069, 0.148),
    cube_efficiency=0.82,
    shortlist=0.04,
    rollouts=(0.35, 0.3, 0.25, 0.2, 0.15, 0.1),
)
_NARD = Style(((8, 0.08),), noise=(0.08, 0.16))
NETWORK_STYLES = {
    BACKGAMMON: _BACKGAMMON,
    LONG_NARDY: _LONG_NARDY,
    NARD: _NARD,
    NARDSHIR: _NARD,
    SPORT_NARDY: _LONG_NARDY,
    TAVLA: _BACKGAMMON,
}
