"""A seeded bracket, and a consolation for those who lose their first match."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from .tournament import NewPairing, Pairing, State, Tournament


class Unknown(Enum):
    """Stands for an entrant whom an unfinished match will decide."""

    YET = auto()


Arrival = int | Unknown | None
"""Who comes to one half of a slot. None is nobody, which gives the other half a bye."""


class Slot(NamedTuple):
    """A place for one pairing in a bracket."""

    consolation: bool
    round: int
    slot: int


def drawn(tournament: Tournament) -> Tournament:
    """Pair the first round. The top seeds get the byes, and meet as late as they can."""
    seeded = tournament.seeded
    rounds, order = (len(seeded) - 1).bit_length(), [0]
    for _ in range(rounds):
        order = [place for better in order for place in (better, 2 * len(order) - 1 - better)]
    lines = [seeded[place] if place < len(seeded) else None for place in order]
    begun = replace(tournament, rounds=rounds)
    return begun.paired(NewPairing(1, slot, (lines[2 * slot], lines[2 * slot + 1])) for slot in range(len(lines) // 2))


class Bracket:
    """A knockout's pairings by slot, and where each result leads."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self.pairings = {Slot(each.consolation, each.round, each.slot): each for each in tournament.pairings}

    def rounds(self, consolation: bool) -> int:
        if consolation:
            return self._tournament.rounds - 1 if self._tournament.consolation else 0
        return self._tournament.rounds

    def slots(self, consolation: bool, round_number: int) -> list[Slot]:
        return [Slot(consolation, round_number, slot) for slot in range(2 ** (self.rounds(consolation) - round_number))]

    def later_slots(self) -> Iterator[Slot]:
        """Yield every slot but the first round's, each after those that lead to it."""
        for consolation in (False, True):
            for round_number in range(1 if consolation else 2, self.rounds(consolation) + 1):
                yield from self.slots(consolation, round_number)

    def arrivals(self, at: Slot) -> tuple[Arrival, Arrival]:
        """Return who comes to each half of one of the `later_slots`."""
        if at.round == 1:
            return self._first_loser(2 * at.slot), self._first_loser(2 * at.slot + 1)
        before = at._replace(round=at.round - 1, slot=2 * at.slot)
        return self._winner(before), self._winner(before._replace(slot=before.slot + 1))

    def final(self, consolation: bool = False) -> Pairing | None:
        return self.pairings.get(Slot(consolation, self.rounds(consolation), 0))

    def awaits(self, entrant: int) -> Slot | None:
        """Return the slot at which an entrant waits for an opponent who is not yet known."""
        return next((at for at in self.later_slots() if at not in self.pairings and entrant in self.arrivals(at)), None)

    def _winner(self, at: Slot) -> Arrival:
        pairing = self.pairings.get(at)
        return pairing.winner if pairing and pairing.is_settled else Unknown.YET

    def _first_loser(self, slot: int) -> Arrival:
        """The loser of a first-round slot, or the holder of its bye if they then lose."""
        first = self.pairings[Slot(False, 1, slot)]
        decisive = first if len(first.present) == 2 else self.pairings.get(Slot(False, 2, slot // 2))
        if decisive is None or not decisive.is_settled:
            return Unknown.YET
        losers = [each for each in first.present if each in decisive.entrants and each != decisive.winner]
        return next((each for each in losers if self._tournament.entrants[each].out is None), None)


def next_pairings(tournament: Tournament) -> list[NewPairing]:
    """Return a pairing for each empty slot to which both halves have come."""
    bracket, new_pairings = Bracket(tournament), []
    for at in bracket.later_slots():
        if at not in bracket.pairings:
            first, second = bracket.arrivals(at)
            if not (isinstance(first, Unknown) or isinstance(second, Unknown)):
                new_pairings.append(NewPairing(at.round, at.slot, (first, second), at.consolation))
    return new_pairings


def waits_on_the_way(tournament: Tournament, entrant: int, other: int) -> bool:
    """Whether an entrant is through to a match that `other` would reach by winning."""
    theirs, others = (
        max(tournament.pairings_of(each), key=lambda pairing: (pairing.consolation, pairing.round))
        for each in (entrant, other)
    )
    rounds = theirs.round + 1 - others.round
    is_same_bracket = theirs.consolation == others.consolation
    return theirs.winner == entrant and is_same_bracket and rounds > 0 and others.slot >> rounds == theirs.slot // 2


def dependent_pairings(tournament: Tournament, pairing: Pairing) -> list[Pairing]:
    """Return the pairings that were made from this one's result, directly or not."""
    bracket, affected = Bracket(tournament), {Slot(pairing.consolation, pairing.round, pairing.slot)}
    found = []
    for at in bracket.later_slots():
        if at in bracket.pairings and not affected.isdisjoint(_sources(bracket, at)):
            affected.add(at)
            found.append(bracket.pairings[at])
    return found


def _sources(bracket: Bracket, at: Slot) -> list[Slot]:
    if at.round > 1:
        return [Slot(at.consolation, at.round - 1, 2 * at.slot + half) for half in (0, 1)]
    firsts = [Slot(False, 1, 2 * at.slot + half) for half in (0, 1)]
    has_bye = any(len(bracket.pairings[first].present) < 2 for first in firsts)
    return [*firsts, Slot(False, 2, at.slot)] if has_bye else firsts


def open_bye(tournament: Tournament) -> Pairing | None:
    """Return the lowest seed's first-round bye that can be taken back without stopping or undoing a match."""
    byes = [
        pairing
        for pairing in tournament.pairings
        if (pairing.round, pairing.consolation, pairing.state) == (1, False, State.BYE)
        and all(later.state is State.WAITING for later in dependent_pairings(tournament, pairing))
    ]
    return max(byes, key=lambda bye: tournament.entrants[bye.present[0]].seed or 0, default=None)
