"""Everyone meets everyone once. All pairings are made at the start, and none waits for the rest of its round."""

from collections.abc import Sequence
from dataclasses import replace

from .tournament import Format, NewPairing, Out, Pairing, State, Tournament


def drawn(tournament: Tournament) -> Tournament:
    return all_paired(tournament, tournament.seeded)


def all_paired(tournament: Tournament, field: Sequence[int]) -> Tournament:
    """Pair every round by the circle method, with the top two seeds meeting last."""
    seeded: list[int | None] = [*field]
    fixed, *circle = seeded + [None] * (len(seeded) % 2)
    new_pairings = []
    for round_number in range(1, len(circle) + 1):
        ring = [fixed, *circle]
        pairs = [(ring[slot], ring[-1 - slot]) for slot in range(len(ring) // 2)]
        new_pairings += [NewPairing(round_number, slot, pair) for slot, pair in enumerate(pairs) if None not in pair]
        circle = [circle[-1], *circle[:-1]]
    return replace(tournament, rounds=max(tournament.rounds, len(circle))).paired(new_pairings)


def with_latecomer(tournament: Tournament, entrant: int, field: Sequence[int]) -> Tournament:
    """Pair a new entrant with each of the others, in the first round that both have free."""
    for other in field:
        if other != entrant:
            taken = {each.round for each in tournament.pairings if {entrant, other} & {*each.entrants}}
            free = min(set(range(1, len(taken) + 2)) - taken)
            slot = sum(each.round == free for each in tournament.pairings)
            tournament = tournament.paired([NewPairing(free, slot, (other, entrant))])
    return replace(tournament, rounds=tournament.rounds_paired)


def struck(tournament: Tournament) -> set[int]:
    """Return those who withdrew too early. None of their results count, for anyone.

    That is before half of their matches, or in a league with any not begun: a win for those would reward whoever had
    put theirs off.
    """
    if tournament.format not in (Format.ROUND_ROBIN, Format.LEAGUE):
        return set()

    def is_early(entrant: int) -> bool:
        theirs = tournament.pairings_of(entrant)
        if tournament.format is Format.LEAGUE:
            return not all(each.match_id or each.winner is not None for each in theirs)
        return 2 * sum(each.state is State.PLAYED or each.awarded for each in theirs) < len(theirs)

    return {entrant for entrant in tournament.seeded if tournament.entrants[entrant].out and is_early(entrant)}


def would_be_struck(tournament: Tournament, entrant: int | None) -> bool:
    """Whether withdrawing an entrant now would take their results out of the table."""
    return entrant is not None and entrant in struck(tournament.with_out(entrant, Out.LEFT))


def awaited(tournament: Tournament) -> set[int]:
    """Return the no-shows who have matches left, and may still come back for them."""
    if tournament.format is not Format.ROUND_ROBIN:
        return set()
    left = {entrant: tournament.entrants[entrant] for each in tournament.unsettled for entrant in each.present}
    return {number for number, entrant in left.items() if entrant.out is Out.ABSENT and not entrant.has_rejoined}


def put_off(tournament: Tournament) -> list[Pairing]:
    """Return the pairings of those who are `awaited`. All others are played first."""
    away = awaited(tournament)
    return [each for each in tournament.pairings if each.state is State.WAITING and not away.isdisjoint(each.present)]
