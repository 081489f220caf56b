"""A Swiss: a fixed number of rounds, each paired when the last is over."""

from collections import defaultdict
from dataclasses import replace

from .swiss_pairing import Contender, Pairs
from .tournament import Format, NewPairing, Pairing, State, Tournament


def drawn(tournament: Tournament) -> Tournament:
    """Set the number of rounds: by default enough to leave one unbeaten, and never more than a round robin's."""
    size = len(tournament.seeded)
    return replace(tournament, rounds=min(tournament.rounds_asked or (size - 1).bit_length(), size - 1 + size % 2))


def has_rounds_left(tournament: Tournament) -> bool:
    return tournament.format is Format.SWISS and tournament.rounds_paired < tournament.rounds


def rounds_left(tournament: Tournament) -> int:
    """Return how many rounds are still to be paired."""
    return tournament.rounds - tournament.rounds_paired


def repeats(tournament: Tournament) -> list[Pairing]:
    """Return the latest round's rematches and second byes."""
    if tournament.format is not Format.SWISS:
        return []
    latest = tournament.rounds_paired
    earlier = {frozenset(each.entrants) for each in tournament.pairings if each.round < latest}
    return [each for each in tournament.pairings if each.round == latest and frozenset(each.entrants) in earlier]


def bye_holder(tournament: Tournament) -> int | None:
    """Return who has the bye in the round that is being played."""
    last = tournament.pairings[-1] if tournament.format is Format.SWISS and tournament.unsettled else None
    return last.winner if last and last.state is State.BYE else None


def field_to_pair(tournament: Tournament) -> tuple[Contender, ...]:
    """Return the players for `swiss_pairing.pair`, or none unless a round is waiting to be paired."""
    if not (tournament.is_running and has_rounds_left(tournament)) or tournament.unsettled:
        return ()
    past: defaultdict[int, list[Pairing]] = defaultdict(list)
    for pairing in tournament.pairings:
        for entrant in pairing.present:
            past[entrant].append(pairing)
    rounds = tournament.rounds_paired
    field = [
        Contender(
            entrant,
            points=sum(each.winner == entrant for each in past[entrant]),
            met=frozenset(other for each in past[entrant] for other in each.present if other != entrant),
            byes=sum(each.state is State.BYE for each in past[entrant]),
            has_missed=len(past[entrant]) < rounds or tournament.entrants[entrant].has_rejoined,
        )
        for entrant in tournament.seeded
        if tournament.entrants[entrant].out is None
    ]
    return tuple(sorted(field, key=lambda each: -each.points)) if len(field) > 1 else ()


def with_round(tournament: Tournament, field: tuple[Contender, ...], pairs: Pairs) -> Tournament:
    """Add a round's pairings, unless `field` is no longer the one to pair, as when another process was quicker."""
    if field != field_to_pair(tournament):
        return tournament
    round_number = tournament.rounds_paired + 1
    return tournament.paired(NewPairing(round_number, slot, pair) for slot, pair in enumerate(pairs))
