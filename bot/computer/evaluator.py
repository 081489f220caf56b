"""What the judge needs of bgsage, or of one of our networks. An evaluator is handed positions, never the dice seed."""

from collections.abc import Sequence
from typing import Protocol

from bot.engine import Position

from .score import Array, MatchTable, Stakes


class Evaluator(Protocol):
    """The chances of one game's positions, laid out as `score` and `cube` describe. Its calls block."""

    table: MatchTable
    budget: int
    """The work that a search may spend on one step of a decision, in positions: about a second's worth at most."""

    def outlook(self, results: Sequence[Position], stakes: Stakes, depth: int) -> Array:
        """The chances of the side that has just played, `depth` rolls ahead. It may keep those rolls apart."""

    def every_roll(self, position: Position, stakes: Stakes) -> Array:
        """The mover's chances after the best play of each of `ROLLS`."""

    def drifts(self, result: Position, stakes: Stakes, sample: int) -> Array:
        """What a play's equity gains beyond two rolls ahead, in each trial of this sample of dice. 0 if unknown."""

    def search_cube(self, position: Position, stakes: Stakes, depth: int) -> tuple[float, float] | None:
        """The mover's equity without a double and after a take, if it has a better way than its outlook."""

    def breadth(self, position: Position) -> int:
        """How many plays the mover has, over all of `ROLLS`."""

    def tolerance(self, position: Position) -> float:
        """Plays from this position whose equities are this close cannot be told apart."""

    def rolls_left(self, position: Position) -> float:
        """About how long the checkers in the mover's home will take to bear off."""
