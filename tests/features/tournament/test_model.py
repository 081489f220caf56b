"""A tournament's pure logic: its draws, standings and directors' acts, and what holds whatever happens."""

from collections import Counter
from contextlib import suppress
from itertools import combinations
from random import Random

import pytest

from bot.engine import Refusal
from bot.features.tournament.model import (
    changes,
    knockout,
    progress,
    swiss,
    swiss_pairing,
)
from bot.features.tournament.model.progress import Verdict
from bot.features.tournament.model.standings import standings
from bot.features.tournament.model.swiss_pairing import Contender
from bot.features.tournament.model.tournament import Format, Out, Stage, State, Tournament

from .seasons import Calendar, check_season

KNOCKOUT, SWISS, ROUND_ROBIN, LEAGUE = Format


def begun(format, size, **more):
    """Entrant 0 is the top seed."""
    tournament = Tournament(format, **more)
    for number in range(size):
        tournament = changes.join(tournament, number)
    return driven(progress.started(tournament, {number: -number for number in range(size)}))


def driven(tournament):
    """As the due work leaves it."""
    tournament = progress.advanced(tournament)
    if progress.is_held_up(tournament):
        tournament = progress.advanced(progress.without_waiting(tournament))
    if field := swiss.field_to_pair(tournament):
        pairs = swiss_pairing.pair(field, swiss.rounds_left(tournament))
        tournament = progress.advanced(swiss.with_round(tournament, field, pairs))
    for pairing in progress.ready(tournament):
        tournament = progress.with_match(tournament, pairing, pairing.number + 1)
    return tournament


def won(tournament, *winners, score=(3, 0)):
    for winner in winners:
        pairing = tournament.next_pairing(winner)
        assert pairing.state is State.PLAYING
        seat = pairing.entrants.index(winner)
        tournament = driven(progress.with_verdict(tournament, pairing, Verdict(seat, score[:: -1 if seat else 1])))
    return tournament


def played_out(tournament, choose=min):
    while tournament.is_running:
        tournament = won(tournament, choose(tournament.playing[0].present))
    return tournament


def meetings(tournament, **only):
    return [each.entrants for each in tournament.pairings if all(getattr(each, k) == v for k, v in only.items())]


def test_seeds_go_by_rating_and_then_by_who_first_joined():
    tournament = Tournament(KNOCKOUT)
    for number in range(4):
        tournament = changes.join(tournament, number)
    tournament = changes.join(changes.leave(tournament, 2), 2)
    assert progress.started(tournament, {0: 1400, 1: 1500, 2: 1500, 3: 1600}).seeded == [3, 1, 2, 0]


@pytest.mark.parametrize("size", [*range(2, 18), 33, 100, 255, 256])
def test_a_knockouts_byes_are_all_in_round_one_and_go_to_the_top_seeds(size):
    tournament = played_out(begun(KNOCKOUT, size))
    byes = [each for each in tournament.pairings if each.state is State.BYE]
    assert {each.round for each in byes} <= {1}
    assert sorted(each.winner for each in byes) == list(range(2**tournament.rounds - size))
    assert len(meetings(tournament, state=State.PLAYED)) == size - 1
    assert (meetings(tournament, round=tournament.rounds), tournament.champion) == ([(0, 1)], 0)


def test_the_consolation_takes_all_who_lose_their_first_match_and_the_end_waits_for_it():
    tournament = won(begun(KNOCKOUT, 5, consolation=True), 3, 3, 1)
    assert {entrant for pair in meetings(tournament, consolation=True) for entrant in pair} == {0, 2, 4, None}
    tournament = won(tournament, 3)
    assert tournament.is_running
    tournament = won(tournament, 4, 2)
    assert (tournament.champion, knockout.Bracket(tournament).final(consolation=True).winner) == (3, 2)


@pytest.mark.parametrize("size", range(2, 17))
def test_in_a_round_robin_everyone_meets_once(size):
    tournament = played_out(begun(ROUND_ROBIN, size))
    assert sorted(map(sorted, meetings(tournament))) == list(map(list, combinations(range(size), 2)))
    assert (tournament.rounds, tournament.champion) == (size - 1 + size % 2, 0)


def test_a_swiss_sets_the_top_half_against_the_bottom_and_then_equals_against_each_other():
    tournament = begun(SWISS, 9)
    assert meetings(tournament) == [(0, 4), (1, 5), (2, 6), (3, 7), (8, None)]
    tournament = won(begun(SWISS, 8), 0, 5, 2, 7)
    assert (tournament.rounds, meetings(tournament, round=2)) == (3, [(0, 5), (2, 7), (1, 4), (3, 6)])


def all_pairings(entrants):
    if not entrants:
        yield []
    for other in entrants[1:]:
        for rest in all_pairings([each for each in entrants[1:] if each != other]):
            yield [(entrants[0], other), *rest]


def test_a_swiss_round_has_as_few_rematches_and_second_byes_as_any_pairing_could():
    chance = Random(1)
    for _ in range(150):
        size = chance.randint(2, 8)
        met = {pair for pair in combinations(range(size), 2) if chance.random() < 0.5}
        points = sorted((chance.randint(0, 6) for _ in range(size)), reverse=True)
        field = tuple(
            Contender(n, points[n], frozenset(sum(p) - n for p in met if n in p), chance.randint(0, 1), n % 3 == 0)
            for n in range(size)
        )

        def repeats(pairs, field=field, met=met):
            return sum(field[a].byes if b is None else (a, b) in met for a, b in pairs)

        best = min(map(repeats, all_pairings([*range(size), *[None] * (size % 2)])))
        assert repeats(swiss_pairing.pair(field)) == best, field


def test_a_round_that_was_paired_for_another_field_is_not_entered():
    waiting = progress.started(
        changes.join(changes.join(changes.join(Tournament(SWISS), 0), 1), 2), dict.fromkeys(range(3), 0)
    )
    field = swiss.field_to_pair(waiting)
    paired = swiss.with_round(waiting, field, swiss_pairing.pair(field))
    for changed in (paired, changes.leave(waiting, 2)):
        assert swiss.with_round(changed, field, swiss_pairing.pair(field)) == changed


def test_a_swiss_tie_goes_to_the_stronger_opponents():
    tournament = won(begun(SWISS, 4), 0, 3, 0, 1)
    assert [(each.entrant, each.points, each.tie_breaks) for each in standings(tournament)] == [
        (0, 2, (1, 1, 6)),
        (3, 1, (3, 1, 0)),
        (1, 1, (1, 0, 0)),
        (2, 0, (3, 0, -6)),
    ]


def test_a_round_robins_tie_goes_to_the_winner_between_them_and_a_circle_to_the_points():
    results = {(0, 1): 1, (0, 2): 0, (0, 3): 0, (1, 2): 1, (1, 3): 3, (2, 3): 2}
    assert played_out(begun(ROUND_ROBIN, 4), lambda pair: results[tuple(sorted(pair))]).champion == 1
    tournament = won(won(won(begun(ROUND_ROBIN, 3), 1, score=(3, 2)), 2), 0, score=(3, 2))
    assert (tournament.champion, [each.points for each in standings(tournament)]) == (2, [1, 1, 1])


def test_both_absent_are_both_out_and_a_final_that_nobody_comes_to_has_no_champion():
    tournament = begun(KNOCKOUT, 4)
    tournament = won(driven(progress.with_verdict(tournament, tournament.playing[0], Verdict(absent=(0, 1)))), 2)
    assert (tournament.stage, tournament.champion) == (Stage.FINISHED, 2)
    final = begun(KNOCKOUT, 2)
    assert driven(progress.with_verdict(final, final.playing[0], Verdict(absent=(0, 1)))).stage is Stage.DESERTED


def test_whoever_comes_back_to_a_swiss_has_nothing_for_the_missed_round_and_is_last_in_line_for_a_bye():
    tournament = won(driven(changes.leave(begun(SWISS, 7), 5)), 0, 1)
    tournament = won(changes.join(tournament, 5), *(min(each.present) for each in tournament.playing))
    assert [each.points for each in standings(tournament) if each.entrant == 5] == [0]
    assert None not in tournament.next_pairing(5).entrants
    with pytest.raises(Refusal, match="come back once"):
        changes.join(driven(changes.leave(begun(SWISS, 9).with_entrant(5, tournament.entrants[5]), 5)), 5)


def test_an_award_undoes_what_rested_on_the_result_unless_that_has_been_played():
    tournament = won(begun(KNOCKOUT, 8), 0, 3)
    first = tournament.pairings_of(0)[0].number
    awarded = driven(changes.award(tournament, first, 7, by=None))
    assert awarded.next_pairing(3).entrants == (7, 3)
    assert driven(changes.replay(tournament, first, by=None)).next_pairing(3) is None
    with pytest.raises(Refusal, match="later match has been played"):
        changes.award(won(tournament, 3), first, 7, by=None)


def test_a_director_decides_no_match_of_their_own():
    tournament = won(begun(KNOCKOUT, 4), 0, 1)
    final, other_semi = tournament.playing[0].number, tournament.pairings_of(1)[0].number
    for act in (
        lambda: changes.award(tournament, final, 0, by=0),
        lambda: changes.replay(tournament, final, by=0),
        lambda: changes.award(tournament, other_semi, 2, by=0),
    ):
        with pytest.raises(Refusal, match="Ask an admin"):
            act()


def test_a_latecomer_fills_a_bye_or_meets_everyone():
    tournament = driven(changes.add(begun(KNOCKOUT, 6), 6))
    assert tournament.next_pairing(6).entrants == (1, 6)
    with pytest.raises(Refusal, match="none is left"):
        changes.add(won(tournament, 3), 7)
    assert len(meetings(played_out(driven(changes.add(won(begun(ROUND_ROBIN, 4), 0), 4))))) == 10


@pytest.mark.parametrize(("format", "most"), [(SWISS, 256), (ROUND_ROBIN, 16)])
def test_a_full_tournament_says_so(format, most):
    tournament = Tournament(format)
    for number in range(most):
        tournament = changes.join(tournament, number)
    with pytest.raises(Refusal, match=f"takes {most} players"):
        changes.join(tournament, most)


def anything(tournament, chance, calendar):
    """One thing that a player, a match or a director might do, whether or not it is allowed."""
    if tournament.format is LEAGUE and (not tournament.playing or chance.random() < 0.6):
        return calendar.anything(tournament, chance)
    entrant = chance.randrange(len(tournament.entrants))
    pairing = chance.choice(tournament.pairings)
    by = chance.choice([None, chance.randrange(len(tournament.entrants))])
    live = chance.choice(tournament.playing)
    seat = chance.randrange(2)
    happenings = [
        (60, lambda: progress.with_verdict(tournament, live, Verdict(seat, (3 - 2 * seat, 1 + 2 * seat)))),
        (3, lambda: progress.with_verdict(tournament, live, Verdict())),
        (4, lambda: progress.with_verdict(tournament, live, Verdict(seat, absent=(1 - seat,)))),
        (3, lambda: progress.with_verdict(tournament, live, Verdict(absent=(0, 1)))),
        (5, lambda: changes.leave(tournament, entrant)),
        (9, lambda: changes.join(tournament, entrant)),
        (1, lambda: tournament.with_out(entrant, Out.FORGOTTEN)),
        (2, lambda: changes.drop(tournament, entrant, by)),
        (3, lambda: changes.add(tournament, chance.choice([entrant, len(tournament.entrants)]))),
        (5, lambda: changes.award(tournament, pairing.number, pairing.entrants[seat], by)),
        (5, lambda: changes.replay(tournament, pairing.number, by)),
        (0.1, lambda: changes.cancel(tournament)),
    ]
    return chance.choices([act for _, act in happenings], [weight for weight, _ in happenings])[0]()


def check(tournament):
    busy = Counter(entrant for pairing in tournament.playing for entrant in pairing.entrants)
    assert set(busy.values()) <= {1}, "two matches at once"
    assert set(busy) <= set(tournament.active)
    may_wait = tournament.format is LEAGUE and tournament.is_running and tournament.season.closed_at is None
    assert bool(tournament.playing or may_wait) == tournament.is_running, "stuck, or over while a match is running"
    assert (tournament.champion is not None) == (tournament.stage is Stage.FINISHED)
    in_rounds = Counter((each.consolation, each.round, e) for each in tournament.pairings for e in each.present)
    assert set(in_rounds.values()) <= {1}, "paired twice in a round"


def points(tournament, entrant):
    return sum(pairing.winner == entrant for pairing in tournament.pairings)


@pytest.mark.parametrize("format", Format)
def test_whatever_happens_a_tournament_ends_in_good_order(format):
    endings = Counter()
    runs = 40 if format is LEAGUE else 100
    for seed in range(runs):
        chance = Random(seed)
        size = chance.randint(2, {KNOCKOUT: 24, SWISS: 14, ROUND_ROBIN: 8, LEAGUE: 12}[format])
        size = 130 if (format, seed) == (KNOCKOUT, 0) else size
        rules = {"consolation": seed % 2 == 0, "rounds_asked": chance.choice([0, 0, 2, 6])}
        tournament, calendar = begun(format, size, **rules, divisions_asked=seed % 4, weeks=1 + seed % 2), Calendar()
        for _ in range(5000):
            check(tournament)
            if tournament.has_ended:
                break
            with suppress(Refusal):
                tournament = driven(anything(tournament, chance, calendar))
            if format is LEAGUE:
                calendar.follow(tournament)
        if format is LEAGUE and tournament.stage is not Stage.CANCELLED:
            check_season(tournament, calendar)
        endings[tournament.stage] += 1
    assert set(endings) <= {Stage.FINISHED, Stage.DESERTED, Stage.CANCELLED}
    assert endings[Stage.FINISHED] > 0.75 * runs


@pytest.mark.parametrize("format", [KNOCKOUT, SWISS, ROUND_ROBIN])
def test_leaving_and_rejoining_earns_nothing(format):
    came_back = 0
    for seed in range(60):
        chance = Random(seed)
        tournament = begun(format, chance.randint(5, 11))
        for _ in range(chance.randrange(3)):
            tournament = won(tournament, chance.choice(chance.choice(tournament.playing).present))
        entrant = chance.choice([each for each in tournament.active if progress.has_more_to_play(tournament, each)])
        before, seed_before = points(tournament, entrant), tournament.entrants[entrant].seed
        tournament = driven(changes.leave(tournament, entrant))
        for _ in range(chance.randrange(5)):
            tournament = won(tournament, tournament.playing[0].present[0]) if tournament.is_running else tournament
        with suppress(Refusal):
            tournament = driven(changes.join(tournament, entrant))
            came_back += 1
        # They lose all that they play from here on, so any new point would be a gift.
        tournament = played_out(tournament, lambda pair, entrant=entrant: min(pair, key=entrant.__eq__))
        assert (points(tournament, entrant), tournament.entrants[entrant].seed) == (before, seed_before), seed
    assert came_back > 3
