"""A league's divisions: who plays in which. Each is a round robin, and division 1 is the top."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.engine import Refusal

from . import round_robin
from .tournament import LARGEST_DIVISION, Format, State, Tournament

_USUAL_SIZE = 10
_SIZES = range(2, LARGEST_DIVISION + 1)


def count(tournament: Tournament) -> int:
    """Return how many divisions a league has, or would have if it started now."""
    if tournament.rounds:
        return max(tournament.entrants[entrant].division for entrant in tournament.seeded)
    size, last_season = len(tournament.active), max((each.earned for each in tournament.entrants), default=0)
    wanted = tournament.divisions_asked or last_season or -(-size // _USUAL_SIZE)
    return max(min(wanted, size // _SIZES.start), -(-size // LARGEST_DIVISION), 1)


def members(tournament: Tournament, division: int) -> list[int]:
    """Return the entrants of a division that has begun, the top seed first."""
    return [entrant for entrant in tournament.seeded if tournament.entrants[entrant].division == division]


def seeding(tournament: Tournament, ratings: Mapping[int, float]) -> list[int]:
    """Return a sign-up's entrants in the order of their seeds: by the last season, by rating, and by who came first."""

    def key(number: int) -> tuple[bool, int, int, float]:
        entrant = tournament.entrants[number]
        return not entrant.earned, entrant.earned, entrant.last_place, -ratings[number]

    return sorted(tournament.active, key=key)


def planned(tournament: Tournament, order: Sequence[int]) -> dict[int, int]:
    """Return the division in which each of a sign-up's entrants would start, given their `seeding`.

    The divisions are filled evenly from the top, but nobody is put below the one that they earned. A director's move
    shifts nobody else. Only if that leaves a division too small or too large are they evened out again.
    """
    total, entrants = count(tournament), tournament.entrants
    plan, left = dict.fromkeys(order, total), list(order)
    for division in range(1, total):
        even, odd_places = divmod(len(left), total - division + 1)
        # After the first season an odd place goes below, or it would undo a relegation.
        even += odd_places > 0 and not any(each.earned for each in entrants)
        size = max(even, sum(0 < entrants[each].earned <= division for each in left))
        plan |= dict.fromkeys(left[:size], division)
        left = left[size:]
    moved = {each: min(entrants[each].division, total) for each in order if entrants[each].division}
    plan |= moved
    sizes = Counter(plan.values())
    return plan if all(sizes[each] in _SIZES for each in range(1, total + 1)) else _evened(order, moved, total)


def preview(tournament: Tournament, ratings: Mapping[int, float]) -> list[list[int]]:
    """Return the members of each division that a sign-up would start with."""
    order = seeding(tournament, ratings)
    plan = planned(tournament, order)
    return [[each for each in order if plan[each] == division] for division in sorted({*plan.values()})]


def _evened(order: Sequence[int], moved: Mapping[int, int], total: int) -> dict[int, int]:
    """Share out equal places: first to those whom the director has moved, and then by seed."""
    places = sorted(place % total + 1 for place in range(len(order)))
    plan = {}
    for entrant, division in moved.items():
        if division in places:
            places.remove(division)
            plan[entrant] = division
    return plan | dict(zip([each for each in order if each not in plan], places, strict=True))


def drawn(tournament: Tournament) -> Tournament:
    """Fix the divisions, and pair everyone with each of the others in theirs."""
    plan = planned(tournament, tournament.seeded)
    entrants = tuple(each._replace(division=plan.get(number, 0)) for number, each in enumerate(tournament.entrants))
    tournament = replace(tournament, entrants=entrants)
    for division in sorted({*plan.values()}):
        tournament = round_robin.all_paired(tournament, members(tournament, division))
    return tournament


def with_latecomer(tournament: Tournament, entrant: int) -> Tournament:
    """Put a new entrant in the lowest division that has room."""
    for division in range(count(tournament), 0, -1):
        if len(members(tournament, division)) < LARGEST_DIVISION:
            return _entered(tournament, entrant, division)
    raise Refusal("Every division is full: each takes {most} players.", most=LARGEST_DIVISION)


def move(tournament: Tournament, number: int, division: int) -> Tournament:
    """Put an entrant in another division, on the director's word, until their first match."""
    if tournament.format is not Format.LEAGUE or not 1 <= division <= count(tournament):
        raise Refusal("There is no such division.")
    if number not in tournament.active:
        raise Refusal("That player is not in this tournament.")
    entrant, theirs = tournament.entrants[number], tournament.pairings_of(number)
    if entrant.division == division:
        raise Refusal("That player is already in that division.")
    if tournament.is_signing_up:
        return tournament.with_entrant(number, entrant._replace(division=division))
    if any(each.state is not State.WAITING for each in theirs):
        raise Refusal("That player has begun their matches, and so stays in their division.")
    if len(theirs) not in _SIZES or len(members(tournament, division)) + 1 not in _SIZES:
        raise Refusal("A division has between 2 and {most} players.", most=LARGEST_DIVISION)
    return _entered(tournament.without(*theirs), number, division)


def _entered(tournament: Tournament, number: int, division: int) -> Tournament:
    tournament = tournament.with_entrant(number, tournament.entrants[number]._replace(division=division))
    return round_robin.with_latecomer(tournament, number, members(tournament, division))
