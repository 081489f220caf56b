"""Everyone meets everyone once. All pairings are made at the start, and none waits for the rest of its round."""

from dataclasses import replace

from .tournament import Draft, Tournament


def drawn(tournament: Tournament) -> Tournament:
    """By the circle method, with the top two seeds meeting last."""
    seeded: list[int | None] = [*tournament.seeded]
    fixed, *circle = seeded + [None] * (len(seeded) % 2)
    drafts = []
    for round_number in range(1, len(circle) + 1):
        ring = [fixed, *circle]
        pairs = [(ring[slot], ring[-1 - slot]) for slot in range(len(ring) // 2)]
        drafts += [Draft(round_number, slot, pair) for slot, pair in enumerate(pairs) if None not in pair]
        circle = [circle[-1], *circle[:-1]]
    return replace(tournament, rounds=len(circle)).paired(drafts)


def with_latecomer(tournament: Tournament, entrant: int) -> Tournament:
    """They meet each of the others in the first round that both have free."""
    for other in tournament.seeded:
        if other != entrant:
            taken = {each.round for each in tournament.pairings if {entrant, other} & {*each.entrants}}
            free = min(set(range(1, len(taken) + 2)) - taken)
            slot = sum(each.round == free for each in tournament.pairings)
            tournament = tournament.paired([Draft(free, slot, (other, entrant))])
    return replace(tournament, rounds=tournament.rounds_paired)
