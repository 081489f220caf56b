"""What forfeits, awards and leavers do to a table."""

from dataclasses import replace
from random import Random

import pytest

from bot.features.tournament.model import changes, progress, round_robin
from bot.features.tournament.model.progress import Verdict
from bot.features.tournament.model.standings import settled_by_seed, standings
from bot.features.tournament.model.tournament import Format, State

from .test_model import begun, driven, played_out, won


def margins(tournament):
    return {each.entrant: each.tie_breaks[2] for each in standings(tournament)}


def missed_by(tournament, entrant):
    pairing = tournament.next_pairing(entrant)
    seat = pairing.entrants.index(entrant)
    return progress.with_verdict(tournament, pairing, Verdict(1 - seat, absent=(seat,)))


def test_a_no_show_and_an_award_cost_the_whole_match():
    tournament = missed_by(begun(Format.SWISS, 6, length=5), 3)
    tournament = changes.award(tournament, tournament.next_pairing(1).number, 1, by=None)
    assert margins(tournament) == {0: 5, 3: -5, 1: 5, 4: -5, 2: 0, 5: 0}


def test_in_single_games_a_forfeit_costs_as_much_as_the_worst_loss():
    assert margins(missed_by(won(begun(Format.SWISS, 6), 0, score=(2, 0)), 4))[4] == -2


@pytest.mark.parametrize("format", [Format.SWISS, Format.ROUND_ROBIN])
def test_on_equal_points_a_forfeit_never_ranks_above_a_played_loss(format):
    compared = 0
    for seed in range(30):
        chance, tournament, forfeiters = Random(seed), begun(format, 6, length=3), set()
        while tournament.is_running:
            loser, winner = chance.sample(tournament.playing[0].present, 2)
            if loser not in forfeiters and chance.random() < 0.25:
                forfeiters.add(loser)
                tournament = driven(missed_by(tournament, loser).with_out(loser, None))
            else:
                tournament = won(tournament, winner, score=(3, chance.randrange(3)))
        table = standings(tournament)
        for points in {each.points for each in table}:
            level = [each.entrant in forfeiters for each in table if each.points == points]
            assert level == sorted(level), seed
            compared += len(set(level)) > 1
    assert compared > 10


def test_a_round_that_was_missed_counts_as_a_forfeit():
    tournament = won(driven(changes.add(begun(Format.SWISS, 4, length=3), 4)), 0, 1)
    assert standings(tournament)[-1][:4:3] == (4, 1)
    assert margins(tournament)[4] == -3


def test_a_leaver_who_has_played_half_of_a_round_robin_stays_in_it():
    tournament = begun(Format.ROUND_ROBIN, 3)
    tournament = driven(changes.leave(won(tournament, 2), 2))
    assert (round_robin.struck(tournament), standings(tournament)[-1][:2]) == (set(), (2, 1))


def test_a_no_shows_other_matches_are_put_off_once():
    tournament = won(driven(missed_by(begun(Format.ROUND_ROBIN, 4), 3)), 1)
    assert [each.state for each in tournament.pairings_of(3)] == [State.WALKOVER, State.WAITING, State.WAITING]
    tournament = played_out(driven(changes.join(tournament, 3)), max)
    assert [each.winner for each in tournament.pairings_of(3)] == [0, 3, 3]


def test_places_that_only_the_seed_settles_are_known():
    assert settled_by_seed(won(begun(Format.SWISS, 4, rounds_asked=1), 0, 1)) == [range(1, 3), range(3, 5)]
    assert settled_by_seed(played_out(begun(Format.ROUND_ROBIN, 4))) == []


def test_a_stored_champion_heads_the_table_whatever_the_tie_breaks_now_say():
    assert standings(replace(played_out(begun(Format.ROUND_ROBIN, 3)), champion=1))[0].entrant == 1
