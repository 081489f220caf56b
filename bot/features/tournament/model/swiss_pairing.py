"""Pairing one Swiss round, as a matching of least cost. It runs in a child, since a large field would hold up taps."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import combinations, groupby, islice
from random import Random
from typing import NamedTuple

Pairs = list[tuple[int, int | None]]

_MOST_CANDIDATES = 25
_STEPS_FOR_A_CANDIDATE = 5_000
_STEPS_FOR_ANY_WAY = 200_000

Pair = tuple[int, int]
_Graph = tuple[int, ...]
"""For each player, a bit for each of those whom they may still meet."""

_FIRST_STEPS = 400


class Contender(NamedTuple):
    """What pairing needs to know of one player."""

    entrant: int
    points: int
    met: frozenset[int]
    byes: int
    has_missed: bool
    """Whether they were away for a round, which must not bring a bye any nearer."""


def pair(field: tuple[Contender, ...], rounds_left: int = 1) -> Pairs:
    """Pair a round. `field` is in order of points and then of seeds, and so are the pairs. A bye comes last.

    Each aim outweighs all that follow it: no rematch or second bye, in this round and then in as many as possible of
    the `rounds_left`, which include it; no bye for one who has missed a round; equal points, with the bye at the
    bottom; and the upper half of a score group against its lower half.
    """
    # Players are numbered apart from their points, so that a way which this round finds, the next finds again.
    places = [*sorted(range(len(field)), key=lambda place: field[place].entrant), *[len(field)] * (len(field) % 2)]
    by_place = _costs(field)
    costs, fresh = {}, {}
    for players in combinations(range(len(places)), 2):
        high, low = sorted(places[player] for player in players)
        costs[players] = by_place[high, low]
        if not _repeats(field, high, low):
            fresh[players] = costs[players]

    chosen = _looking_ahead(len(places), fresh, rounds_left) or _cheapest(costs)
    matched = sorted((sorted(places[each] for each in pair) for pair in chosen), key=lambda e: (e[1] == len(field), e))
    return [(field[high].entrant, field[low].entrant if low < len(field) else None) for high, low in matched]


def _repeats(field: tuple[Contender, ...], high: int, low: int) -> int:
    """Count the earlier meetings of two places in the field. The place after the last is the bye."""
    return field[high].byes if low == len(field) else field[low].entrant in field[high].met


def _costs(field: tuple[Contender, ...]) -> dict[Pair, int]:
    """Return the cost of pairing each two places in the field."""
    size, lowest = len(field), field[-1].points
    halves = [len(group) // 2 for _, each in groupby(field, lambda c: c.points) for group in [[*each]] for _ in group]
    per_point = size**3
    per_missed = per_point * size * (field[0].points - lowest + 2) ** 2
    per_repeat = 2 * per_missed

    costs = {}
    for (high, upper), (low, lower) in combinations(enumerate(field), 2):
        gap, distance = upper.points - lower.points, low - high
        order = distance if gap else distance - halves[high]
        costs[high, low] = per_point * gap**2 + order**2
    for place, each in enumerate(field if size % 2 else ()):
        gap = each.points - lowest + 1
        costs[place, size] = per_missed * each.has_missed + per_point * gap**2 + size * (size - place)
    return {places: cost + per_repeat * _repeats(field, *places) for places, cost in costs.items()}


Round = list[Pair]


def _looking_ahead(size: int, fresh: Mapping[Pair, int], rounds_left: int) -> Round | None:
    """Return a cheap round of `fresh` pairs that leaves the most later ones pairable, or None if any will do."""
    for count in range(rounds_left, 1, -1):
        if is_always_pairable(size, fresh, count):
            return None
        if way := find_rounds(size, fresh, count, _STEPS_FOR_ANY_WAY):
            for candidate in islice(_cheapest_first(size, fresh), _MOST_CANDIDATES):
                if find_rounds(size, fresh.keys() - candidate, count - 1, _STEPS_FOR_A_CANDIDATE):
                    return candidate
            return min(way, key=lambda pairs: sum(fresh[each] for each in pairs))
    return None


def _cheapest_first(size: int, costs: Mapping[Pair, int]) -> Iterator[Round]:
    """Yield every round that these pairs can make, the cheapest first, by Murty's method."""
    queue: list[tuple[int, Round, Round, set[Pair]]] = []

    def offer(kept: Round, barred: set[Pair]) -> None:
        seated = {player for pair in kept for player in pair}
        rest = _cheapest({pair: cost for pair, cost in costs.items() if pair not in barred and seated.isdisjoint(pair)})
        if 2 * len(kept + rest) == size:
            heappush(queue, (sum(costs[pair] for pair in kept + rest), kept, rest, barred))

    offer([], set())
    while queue:
        _, kept, rest, barred = heappop(queue)
        yield kept + rest
        for count, pair in enumerate(rest[:-1]):
            offer(kept + rest[:count], barred | {pair})


def _cheapest(costs: Mapping[Pair, int]) -> Round:
    """Return the cheapest of the rounds that seat the most players."""
    import networkx  # It takes a third of a second and 30 MB, which the bot's own process is spared.

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))


def is_always_pairable(size: int, allowed: Collection[Pair], count: int) -> bool:
    """Whether `count` rounds can be played however each is paired.

    By Dirac's theorem a round can be paired while everyone may still meet half of the field.
    """
    opponents = Counter(player for pair in allowed for player in pair)
    return min(opponents[player] for player in range(size)) - (count - 1) >= size // 2


def find_rounds(size: int, allowed: Collection[Pair], count: int, most_steps: int) -> list[Round] | None:
    """Find `count` rounds for players 0 to `size` - 1, using each allowed pair at most once, lower player first.

    None if there are none, or none were found in time. The same question always gets the same answer.
    """
    graph = _toggled((0,) * size, allowed)
    search, steps = _Search(), _FIRST_STEPS
    while most_steps > 0:
        search.steps_left = steps
        with suppress(_OutOfSteps):
            return search.rounds(graph, count)
        most_steps -= steps
        steps += steps // 8
    return None


class _OutOfSteps(Exception):
    pass


class _Search:
    """A depth-first search for rounds that share no pair, which stops when its steps run out."""

    def __init__(self) -> None:
        self.steps_left = 0
        self._chance = Random(0)
        self._impossible: set[tuple[_Graph, int]] = set()

    def rounds(self, graph: _Graph, count: int) -> list[Round] | None:
        if count == 0:
            return []
        player = min(range(len(graph)), key=lambda each: graph[each].bit_count())
        if graph[player].bit_count() < count or (graph, count) in self._impossible:
            return None
        # The order of rounds is free, so a pair meets either in the first or in none.
        other = self._chance.choice(_members(graph[player]))
        pair = min(player, other), max(player, other)
        for others in self._pairings(graph, (1 << len(graph)) - 1 ^ 1 << player ^ 1 << other):
            first = [pair, *others]
            if (later := self.rounds(_toggled(graph, first), count - 1)) is not None:
                return [first, *later]
        found = self.rounds(_toggled(graph, [pair]), count)
        if found is None:
            self._impossible.add((graph, count))
        return found

    def _pairings(self, graph: _Graph, free: int) -> Iterator[Round]:
        """Every way to pair the players whose bits are in `free`."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise _OutOfSteps
        if not free:
            yield []
            return
        player = min(_members(free), key=lambda each: (graph[each] & free).bit_count())
        opponents = _members(graph[player] & free)
        self._chance.shuffle(opponents)
        for other in opponents:
            for rest in self._pairings(graph, free ^ 1 << player ^ 1 << other):
                yield [(min(player, other), max(player, other)), *rest]


def _members(bits: int) -> list[int]:
    return [player for player in range(bits.bit_length()) if bits >> player & 1]


def _toggled(graph: Sequence[int], pairs: Collection[Pair]) -> _Graph:
    """Return the graph with these pairs if it lacked them, and without if it had them."""
    changed = [*graph]
    for first, second in pairs:
        changed[first] ^= 1 << second
        changed[second] ^= 1 << first
    return tuple(changed)
