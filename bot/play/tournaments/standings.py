"""The order of a Swiss or a round robin."""

from collections import Counter, defaultdict
from typing import NamedTuple

from .tournament import Format, Tournament


class Placing(NamedTuple):
    entrant: int
    points: int
    """One for each win, walkover or bye."""
    tie_breaks: tuple[int, int, int]
    """Buchholz in a Swiss and head-to-head in a round robin; Sonneborn-Berger; match points won less those lost."""


def standings(tournament: Tournament) -> list[Placing]:
    """The leader first, and those who have withdrawn last. The seed breaks what the tie-breaks do not."""
    met: defaultdict[int, list[int]] = defaultdict(list)
    beaten: defaultdict[int, list[int]] = defaultdict(list)
    points: Counter[int | None] = Counter(pairing.winner for pairing in tournament.pairings)
    margin: Counter[int] = Counter()
    for pairing in tournament.pairings:
        if pairing.is_settled and len(pairing.present) == 2:
            score = pairing.score or (0, 0)
            for half, entrant in enumerate(pairing.present):
                other = pairing.present[1 - half]
                met[entrant].append(other)
                beaten[entrant] += [other] * (pairing.winner == entrant)
                margin[entrant] += score[half] - score[1 - half]

    def placing(entrant: int) -> Placing:
        if tournament.format is Format.SWISS:
            first = sum(points[other] for other in met[entrant])
        else:
            first = sum(points[other] == points[entrant] for other in beaten[entrant])
        second = sum(points[other] for other in beaten[entrant])
        return Placing(entrant, points[entrant], (first, second, margin[entrant]))

    return sorted(
        map(placing, tournament.seeded),
        key=lambda each: (tournament.entrants[each.entrant].out is None, each.points, each.tie_breaks),
        reverse=True,
    )
