"""The order of a Swiss, a round robin or a league."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from . import round_robin
from .tournament import Format, Out, State, Tournament


class Placing(NamedTuple):
    """One entrant's line in the standings."""

    entrant: int
    points: int
    """One for each win, walkover or bye. In a league those are two, and a match played and lost is one."""
    tie_breaks: tuple[int, int, int]
    """Buchholz in a Swiss and head-to-head in a round robin; Sonneborn-Berger; match points won less those lost."""
    forfeits: int = 0
    """Matches lost with no score of their own, and rounds of a Swiss that were missed. Fewer breaks a tie."""
    won: int = 0
    lost: int = 0
    """Both of the matches that were played."""
    walkovers: int = 0
    """Matches won without being played."""
    division: int = 0
    """In a league."""

    @property
    def played(self) -> int:
        return self.won + self.lost


def standings(tournament: Tournament) -> list[Placing]:
    """Return the placings, the leader first and the withdrawn last. The seed breaks any tie that remains.

    A league's are given division by division.
    """
    struck = round_robin.struck(tournament)
    counted = [each for each in tournament.pairings if each.is_settled and struck.isdisjoint(each.present)]
    # A single game has no length, so there a forfeit costs as much as the event's worst loss.
    whole = max(1, tournament.length, *(max(each.score) for each in counted if each.score))
    met: defaultdict[int, list[int]] = defaultdict(list)
    beaten: defaultdict[int, list[int]] = defaultdict(list)
    points: Counter[int | None] = Counter(pairing.winner for pairing in counted)
    played = [each for each in counted if each.state is State.PLAYED]
    won = Counter(each.winner for each in played)
    lost = Counter(entrant for each in played for entrant in each.present if entrant != each.winner)
    if tournament.format is Format.LEAGUE:
        points += points + lost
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
        record = (won[entrant], lost[entrant], len(beaten[entrant]) - won[entrant])
        division = tournament.entrants[entrant].division
        return Placing(entrant, points[entrant], (first, second, margin[entrant]), forfeits[entrant], *record, division)

    def rank(each: Placing) -> tuple[int, ...]:
        # A title stands, even if it was won under an earlier release's tie-breaks.
        is_champion = each.entrant == tournament.champion
        has_place = tournament.entrants[each.entrant].out is not Out.GAVE_UP
        return -each.division, is_champion, has_place, each.entrant not in struck, *_merit(tournament, each)

    return sorted(map(placing, tournament.seeded), key=rank, reverse=True)


def division_tables(tournament: Tournament) -> list[list[Placing]]:
    """Return the standings of each division, the top one first. Any other format has one table."""
    return [[*table] for _, table in groupby(standings(tournament), lambda each: each.division)]


def settled_by_seed(tournament: Tournament) -> list[range]:
    """Return the runs of places, from 1, whose players are level on points and on every tie-break."""
    placed = [each for each in standings(tournament) if tournament.entrants[each.entrant].out is None]
    runs, first = [], 1
    for _, level in groupby(placed, lambda each: _merit(tournament, each)):
        runs.append(range(first, first := first + len([*level])))
    return [run for run in runs if len(run) > 1]


def _merit(tournament: Tournament, placing: Placing) -> tuple[int, ...]:
    # A league pays for a loss, so two losses would otherwise outrank a win and an unplayed match.
    wins = placing.won + placing.walkovers if tournament.format is Format.LEAGUE else 0
    is_in = tournament.entrants[placing.entrant].out is None
    return is_in, placing.points, wins, -placing.forfeits, *placing.tie_breaks


def _missed_rounds(tournament: Tournament) -> Counter[int]:
    if tournament.format is not Format.SWISS:
        return Counter()
    paired = Counter(entrant for pairing in tournament.pairings for entrant in pairing.present)
    return Counter(dict.fromkeys(tournament.seeded, tournament.rounds_paired)) - paired
