"""The order of a Swiss or a round robin."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from . import round_robin
from .tournament import Format, Tournament


class Placing(NamedTuple):
    """One entrant's line in the standings."""

    entrant: int
    points: int
    """One for each win, walkover or bye."""
    tie_breaks: tuple[int, int, int]
    """Buchholz in a Swiss and head-to-head in a round robin; Sonneborn-Berger; match points won less those lost."""
    forfeits: int = 0
    """Matches lost with no score of their own, and rounds of a Swiss that were missed. Fewer is the first tie-break."""


def standings(tournament: Tournament) -> list[Placing]:
    """Return the placings, the leader first and the withdrawn last. The seed breaks any tie that remains."""
    struck = round_robin.struck(tournament)
    counted = [each for each in tournament.pairings if each.is_settled and struck.isdisjoint(each.present)]
    # A single game has no length, so there a forfeit costs as much as the event's worst loss.
    whole = max(1, tournament.length, *(max(each.score) for each in counted if each.score))
    met: defaultdict[int, list[int]] = defaultdict(list)
    beaten: defaultdict[int, list[int]] = defaultdict(list)
    points: Counter[int | None] = Counter(pairing.winner for pairing in counted)
    forfeits = _missed_rounds(tournament)
    margin = Counter({entrant: -whole * missed for entrant, missed in forfeits.items()})
    for pairing in counted:
        for half, entrant in enumerate(pairing.present if len(pairing.present) == 2 else ()):
            other, has_won = pairing.present[1 - half], pairing.winner == entrant
            met[entrant].append(other)
            beaten[entrant] += [other] * has_won
            if pairing.score:
                margin[entrant] += pairing.score[half] - pairing.score[1 - half]
            else:
                margin[entrant] += whole if has_won else -whole
                forfeits[entrant] += not has_won

    def placing(entrant: int) -> Placing:
        if tournament.format is Format.SWISS:
            first = sum(points[other] for other in met[entrant])
        else:
            first = sum(points[other] == points[entrant] for other in beaten[entrant])
        second = sum(points[other] for other in beaten[entrant])
        return Placing(entrant, points[entrant], (first, second, margin[entrant]), forfeits[entrant])

    # A title stands, even if it was won under an earlier release's tie-breaks.
    return sorted(
        map(placing, tournament.seeded),
        key=lambda each: (each.entrant == tournament.champion, each.entrant not in struck, _merit(tournament, each)),
        reverse=True,
    )


def settled_by_seed(tournament: Tournament) -> list[range]:
    """Return the runs of places, from 1, whose players are level on points and on every tie-break."""
    placed = [each for each in standings(tournament) if tournament.entrants[each.entrant].out is None]
    runs, first = [], 1
    for _, level in groupby(placed, lambda each: _merit(tournament, each)):
        runs.append(range(first, first := first + len([*level])))
    return [run for run in runs if len(run) > 1]


def _merit(tournament: Tournament, placing: Placing) -> tuple[int, ...]:
    return tournament.entrants[placing.entrant].out is None, placing.points, -placing.forfeits, *placing.tie_breaks


def _missed_rounds(tournament: Tournament) -> Counter[int]:
    if tournament.format is not Format.SWISS:
        return Counter()
    paired = Counter(entrant for pairing in tournament.pairings for entrant in pairing.present)
    return Counter(dict.fromkeys(tournament.seeded, tournament.rounds_paired)) - paired
