"""What a lost game costs, before the cube."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .position import BAR, HOME, OFF, Position, rearmost


@dataclass(frozen=True, eq=False)
class Scoring:
    """A way of scoring, as data. The default pays 1 for any win. Both methods take the loser as mover."""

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
