"""Pairing one Swiss round, as a matching of least cost. It runs in a child, since a large field would hold up taps."""

from itertools import combinations, groupby
from typing import NamedTuple

Pairs = list[tuple[int, int | None]]


class Contender(NamedTuple):
    entrant: int
    points: int
    met: frozenset[int]
    byes: int
    has_missed: bool
    """Whether they were away for a round, which must not bring a bye any nearer."""


def pair(field: tuple[Contender, ...]) -> Pairs:
    """`field` is in order of points and then of seeds, and so are the pairs. A bye comes last.

    Each aim outweighs all that follow it: no rematch or second bye; no bye for one who has missed a round; equal
    points, with the bye at the bottom; and the upper half of a score group against its lower half.
    """
    import networkx  # It takes a third of a second and 30 MB, which the bot's own process is spared.

    size, lowest = len(field), field[-1].points
    halves = [len(group) // 2 for _, each in groupby(field, lambda c: c.points) for group in [[*each]] for _ in group]
    per_point = size**3
    per_missed = per_point * size * (field[0].points - lowest + 2) ** 2
    per_repeat = 2 * per_missed

    costs = {}
    for (high, upper), (low, lower) in combinations(enumerate(field), 2):
        gap, distance = upper.points - lower.points, low - high
        order = distance if gap else distance - halves[high]
        costs[high, low] = per_repeat * (lower.entrant in upper.met) + per_point * gap**2 + order**2
    for place, each in enumerate(field if size % 2 else ()):
        gap = each.points - lowest + 1
        costs[place, size] = (
            per_repeat * each.byes + per_missed * each.has_missed + per_point * gap**2 + size * (size - place)
        )

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*edge, cost) for edge, cost in costs.items())
    matched = sorted((sorted(edge) for edge in networkx.min_weight_matching(graph)), key=lambda e: (e[1] == size, e))
    return [(field[high].entrant, field[low].entrant if low < size else None) for high, low in matched]
