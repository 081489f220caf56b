"""A Swiss has no rematch or second bye while any way to finish without one exists."""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from bot.features.tournament.model import changes, swiss, swiss_pairing
from bot.features.tournament.model.swiss_pairing import find_rounds
from bot.features.tournament.model.tournament import Format

from .test_model import all_pairings, begun, driven, meetings, played_out, won


def count_repeats(tournament):
    pairs = [frozenset(pair) for pair in meetings(tournament)]
    return len(pairs) - len(set(pairs))


@cache
def can_play(players, allowed, rounds):
    """By trying every way."""
    ways = (frozenset(way) for way in all_pairings(players) if allowed.issuperset(way))
    return rounds == 0 or any(can_play(players, allowed - way, rounds - 1) for way in ways)


def test_the_third_round_of_six_players_leaves_the_fourth_pairable():
    """Paired for itself alone, it would leave two groups of three who can meet only among themselves."""
    tournament = won(begun(Format.SWISS, 6, rounds_asked=4), 0, 1, 2, 1, 3, 5)
    tournament = played_out(tournament)
    assert (len(tournament.pairings), count_repeats(tournament)) == (12, 0)


@pytest.mark.parametrize("size", range(2, 17))
def test_nobody_meets_twice_at_any_allowed_number_of_rounds(size):
    for rounds in range(1, size + size % 2):
        for seed in range(3 if size <= 8 else 1):
            tournament = played_out(begun(Format.SWISS, size, rounds_asked=rounds), Random(100 * seed + rounds).choice)
            assert (tournament.rounds_paired, count_repeats(tournament)) == (rounds, 0), (rounds, seed)


def test_after_a_withdrawal_a_rematch_comes_only_if_no_way_avoids_it():
    avoided = forced = 0
    for seed in range(40):
        chance, size = Random(seed), 7 + seed % 2
        tournament = begun(Format.SWISS, size, rounds_asked=chance.randint(5, 7))
        for _ in range(chance.randint(2, 3) * (size // 2) - 1):
            tournament = won(tournament, chance.choice(tournament.playing[0].present))
        tournament = changes.leave(tournament, tournament.playing[0].present[0])
        players = (*tournament.active, *[None] * (len(tournament.active) % 2))
        met = {frozenset(pair) for pair in meetings(tournament)}
        allowed = frozenset(pair for pair in combinations(players, 2) if frozenset(pair) not in met)
        has_way = can_play(players, allowed, swiss.rounds_left(tournament))
        assert (count_repeats(played_out(driven(tournament), chance.choice)) == 0) == has_way, seed
        avoided, forced = avoided + has_way, forced + (not has_way)
    assert min(avoided, forced) > 5


def test_the_search_agrees_with_trying_every_way():
    chance, found = Random(1), 0
    for _ in range(200):
        size, rounds = chance.choice([4, 6, 8]), chance.randint(1, 3)
        allowed = frozenset(pair for pair in combinations(range(size), 2) if chance.random() < 0.6)
        way = find_rounds(size, allowed, rounds, 10_000)
        assert (way is not None) == can_play(tuple(range(size)), allowed, rounds)
        if way:
            found += 1
            assert all(sorted(sum(pairs, ())) == [*range(size)] for pairs in way)
            assert len(allowed & {pair for pairs in way for pair in pairs}) == rounds * size // 2
    assert 40 < found < 160


def test_a_search_that_cannot_succeed_gives_up():
    two_odd_groups = [*combinations(range(13), 2), *combinations(range(13, 28), 2)]
    assert find_rounds(28, two_odd_groups, 2, 2000) is None


def test_with_no_cheap_round_in_reach_the_way_that_was_found_is_taken(monkeypatch):
    monkeypatch.setattr(swiss_pairing, "_MOST_CANDIDATES", 0)
    assert count_repeats(played_out(begun(Format.SWISS, 10, rounds_asked=9), Random(1).choice)) == 0
