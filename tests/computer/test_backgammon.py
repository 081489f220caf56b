from dataclasses import replace
from random import Random

import pytest
from pytest import approx

from bot.computer import Level
from bot.computer.advice import decide, hint
from bot.engine import (
    ROLLS,
    Declined,
    Doubled,
    Illegal,
    Offered,
    Passed,
    Played,
    Resigned,
    Took,
    apply,
    format_play,
    parse_play,
)

from .states import START, state

CLOSED_OUT = "6:3 5:3 4:3 3:2 2:2 1:2 / bar:3 13:5 8:3 6:4"
"""The mover wins a gammon nine times in ten."""


def does(judge, match, seat=0, level=Level.HARD):
    return decide(judge, match, seat, level, Random(1))


def answer(judge, match):
    return does(judge, apply(match, Doubled(0)), seat=1)


@pytest.mark.parametrize(("dice", "play"), [((3, 1), "8/5 6/5"), ((6, 1), "13/7 8/7"), ((6, 5), "24/13")])
def test_hard_knows_the_opening_plays(judge, dice, play):
    assert format_play(does(judge, state(START, dice)).steps) == play


def test_the_hint_ranks_every_play_and_begins_with_hards(judge):
    match = state(START, (4, 2))
    advice = hint(judge, match, 100)
    equities = [prospects.equity for _, prospects in advice.plays]
    assert {play.result for play, _ in advice.plays} == {play.result for play in match.tree.plays}
    assert equities == sorted(equities, reverse=True)
    assert advice.best == does(judge, match)
    assert advice.prospects.chances.win == approx(0.535, abs=0.01)


def test_each_level_gives_away_more_than_the_one_above_but_never_plays_at_random(judge):
    rng, lost, at_random = Random(3), dict.fromkeys([Level.MEDIUM, Level.EASY], 0.0), 0.0
    for dice in [(2, 1), (3, 1), (4, 3), (6, 2)]:
        match = state(START, dice)
        ranked = judge.rank(match)
        losses = {play.result: ranked[0].prospects.equity - prospects.equity for play, prospects in ranked}
        at_random += sum(losses.values()) / len(losses)
        for level in lost:
            lost[level] += sum(losses[judge.choose(match, level, rng).result] for _ in range(50)) / 50
    assert 0 < lost[Level.MEDIUM] < lost[Level.EASY] < 0.6 * at_random


@pytest.mark.parametrize("level", Level)
def test_every_level_bears_off_when_the_game_is_won_anyway(judge, level):
    match = state("6:1 5:1 2:1 1:1 / 6:5 5:5 4:4", (2, 1))
    assert {format_play(judge.choose(match, level, Random(seed)).steps) for seed in range(10)} == {"2/off 1/off"}


@pytest.mark.parametrize("level", Level)
def test_a_turn_with_no_move_is_played_as_none(judge, level):
    assert does(judge, state("bar:1 6:14 / 6:3 5:3 4:3 3:2 2:2 1:2", (6, 5)), level=level) == Played(0, ())


def test_nobody_doubles_the_starting_position_for_money(judge):
    assert [does(judge, state(START), level=level) for level in (Level.MEDIUM, Level.HARD)] == [None, None]


def test_a_last_roll_that_wins_19_times_in_36_is_a_double_and_a_take(judge):
    match = state("5:1 2:1 / 1:1")
    assert (does(judge, match), answer(judge, match)) == (Doubled(0), Took(1))
    assert hint(judge, match).cube[:3] == approx((2 / 36, 4 / 36, 1), abs=0.001)


def test_the_take_follows_the_score(judge):
    """Four rolls each wins about 25% for the taker, three rolls 21%."""
    three_rolls = "1:6 / 1:6"
    assert answer(judge, state(three_rolls)) == Passed(1)
    assert answer(judge, state(three_rolls, away=(2, 4))) == Took(1)
    assert answer(judge, state("1:8 / 1:8")) == Took(1)
    assert answer(judge, state("1:8 / 1:8", away=(2, 2))) == Passed(1)


@pytest.mark.parametrize("level", Level)
def test_the_trailer_doubles_at_once_after_the_crawford_game_but_not_in_it(judge, level):
    assert does(judge, state(START, away=(3, 1)), level=level) == Doubled(0)
    assert does(judge, state(START, away=(3, 1), crawford=True), level=level) is None


def test_a_likely_gammon_is_too_good_to_double(judge):
    advice = hint(judge, state(CLOSED_OUT))
    assert (advice.best, advice.cube.too_good) == (None, True)


def test_a_match_beyond_the_equity_table_is_played_as_for_money(judge):
    assert hint(judge, replace(state("1:6 / 1:6"), length=51)).cube == hint(judge, state("1:6 / 1:6")).cube


@pytest.mark.parametrize("level", Level)
def test_a_plain_resignation_is_declined_while_a_gammon_is_likely(judge, level):
    assert does(judge, apply(state(CLOSED_OUT), Offered(1, 1)), level=level) == Declined(0)


def test_a_resignation_is_accepted_when_no_more_can_be_expected(judge):
    assert does(judge, apply(state(START, (3, 1)), Offered(1, 1))) == Resigned(1, 1)
    assert does(judge, apply(state(START), Offered(0, 1)), seat=1) == Resigned(0, 1)
    assert does(judge, apply(state(CLOSED_OUT), Offered(1, 2))) == Resigned(1, 2)


def test_a_plain_resignation_is_enough_when_it_wins_the_match(judge):
    assert does(judge, apply(state(CLOSED_OUT, away=(2, 5), cube=(2, 1)), Offered(1, 1))) == Resigned(1, 1)


def test_the_loser_cannot_escape_a_gammon_by_offering_on_their_own_turn(judge):
    match = state(" / ".join(CLOSED_OUT.split(" / ")[::-1]), (6, 5), cube=(2, 0))
    assert does(judge, apply(match, Offered(0, 1)), seat=1) == Declined(1)


def test_it_resigns_only_a_bear_off_that_is_lost_for_certain_and_for_one_point(judge):
    assert does(judge, state("6:14 / 1:6", (2, 1))) == Resigned(0, 1)
    assert isinstance(does(judge, state("6:15 / 1:6", (2, 1))), Played)
    assert isinstance(does(judge, state("6:8 / 1:6", (6, 6))), Played)


def test_luck_averages_nothing_over_all_rolls(judge):
    luck = {dice: judge.luck(state("6:2 5:2 / 6:2 5:2", dice)) for dice in ROLLS}
    assert sum(value * (1 if high == low else 2) for (high, low), value in luck.items()) == approx(0, abs=1e-6)
    assert (max(luck, key=luck.get), luck[2, 1] < -0.1) == ((6, 6), True)


def test_a_bad_play_is_searched_when_it_is_asked_about(judge):
    match = state(START, (3, 1))
    bad = parse_play(match.tree, "6/3 6/5")
    ranked = judge.rank(match, bad)
    loss = ranked[0].prospects.equity - next(after.equity for play, after in ranked if play.result == bad.result)
    assert loss == approx(0.42, abs=0.05)


def test_there_is_nothing_to_decide_out_of_turn_or_after_the_end(judge):
    with pytest.raises(Illegal, match="not your turn"):
        does(judge, state(START), seat=1)
    with pytest.raises(Illegal, match="game is over"):
        hint(judge, state("6:2 / -", (3, 1)))
