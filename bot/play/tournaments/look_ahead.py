"""Whether so many more rounds can be played without anyone meeting twice.

That is a search for disjoint perfect matchings, which is NP-hard, so it has a limit on its steps. It begins again in
another order whenever it is slow, since one bad early choice can cost more than many fresh starts.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from random import Random

Pair = tuple[int, int]
Round = list[Pair]
_Graph = tuple[int, ...]
"""For each player, a bit for each of those whom they may still meet."""

_FIRST_STEPS = 400


def is_roomy(size: int, allowed: Collection[Pair], count: int) -> bool:
    """Whether `count` rounds can be played however each is paired.

    By Dirac's theorem a round can be paired while everyone may still meet half of the field.
    """
    opponents = Counter(player for pair in allowed for player in pair)
    return min(opponents[player] for player in range(size)) - (count - 1) >= size // 2


def find_rounds(size: int, allowed: Collection[Pair], count: int, most_steps: int) -> list[Round] | None:
    """`count` rounds for players 0 to `size` - 1, which use each allowed pair at most once, the lower player first.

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
    """With these pairs if it lacked them, and without if it had them."""
    changed = [*graph]
    for first, second in pairs:
        changed[first] ^= 1 << second
        changed[second] ^= 1 << first
    return tuple(changed)
