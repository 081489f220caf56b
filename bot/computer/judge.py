"""What every engine offers, whichever game it plays. A judge is handed states of a match, never the dice seed.

Equities are normalised: +1 is a plain win at the present stake and -1 a plain loss, at this score of the match.
"""

from enum import StrEnum
from random import Random
from typing import NamedTuple, Protocol

from bot.engine import Match, Play


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Chances(NamedTuple):
    """Probabilities for this game. `win` includes the double wins, and those include the triple ones."""

    win: float
    win_double: float = 0.0
    win_triple: float = 0.0
    lose_double: float = 0.0
    lose_triple: float = 0.0
    draw: float = 0.0


class Prospects(NamedTuple):
    """How things stand for the mover."""

    equity: float
    chances: Chances
    match_win: float
    """The probability of winning the match; in a single game, of winning that game."""


class RankedPlay(NamedTuple):
    """A play, and the mover's prospects after it."""

    play: Play
    prospects: Prospects


class Judge(Protocol):
    """An engine for one variant. Its calls block, so they belong in the worker process."""

    def choose(self, match: Match, level: Level, rng: Random) -> Play:
        """The play that this level makes with the dice on the board. `rng` gives the weaker levels their noise."""

    def rank(self, match: Match, include: Play | None = None) -> list[RankedPlay]:
        """Every legal play, best first; the first is hard's choice.

        The best few, and the play with the result of `include`, are searched at full strength.
        """

    def prospects(self, match: Match) -> Prospects:
        """The mover's prospects in the game's position before a roll, whatever dice are on the board."""

    def luck(self, match: Match) -> float:
        """The equity that the dice on the board gained or lost the mover, against the average roll."""

    def worth(self, match: Match, points: int) -> float:
        """The mover's equity if the game ended now with these points, after the cube: negative for a loss."""
