"""The cube model and the match equity tables, and Jacoby and beavers over both engines."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from pytest import approx

from bot.computer import Level
from bot.computer.advice import decide, hint
from bot.computer.cube import without_doubling
from bot.computer.score import MatchTable, Owner, Stakes
from bot.engine import BACKGAMMON, NARDSHIR, SPORT_NARDY, Beavered, Doubled, Offered, Passed, Resigned, Took, apply
from bot.formats import read_position

from .states import START, state
from .test_backgammon import CLOSED_OUT, answer, does

FOR_MONEY = Stakes(MatchTable.blank((1, 2, 3), 1))


@pytest.mark.parametrize(("win", "loss"), [(1, 1), (1.5, 1), (1.2, 1.4)])
@pytest.mark.parametrize("efficiency", [0, 0.68, 1])
def test_the_take_point_for_money_is_janowskis(win, loss, efficiency):
    p = (loss - 0.5) / (win + loss + efficiency / 2)
    chances = [[0, p * (2 - win), p * (win - 1), 0, (1 - p) * (2 - loss), (1 - p) * (loss - 1), 0]]
    taken = without_doubling(np.array(chances), FOR_MONEY._replace(cube=2, owner=Owner.MINE), efficiency)
    assert taken == approx([-1], abs=0.005)


def test_the_two_sides_values_cancel_at_any_score(sage):
    table, rng = sage.evaluator.table, np.random.default_rng(1)
    chances = rng.dirichlet([1e-9, 4, 1, 0.2, 4, 1, 0.2], 20)
    for away, their_away, cube, owner in [(0, 0, 1, 0), (2, 4, 1, 0), (5, 1, 1, 0), (7, 3, 2, 1), (9, 25, 4, -1)]:
        stakes = Stakes(table, away, their_away, cube, Owner(owner))
        theirs = without_doubling(chances[:, table.opposites], stakes.flipped(), 0.68)
        assert without_doubling(chances, stakes, 0.68) == approx(-theirs, abs=1e-6)


def test_our_computed_backgammon_table_is_close_to_the_one_that_bgsage_ships(sage, judge_of):
    ours, theirs = judge_of(BACKGAMMON).evaluator.table, sage.evaluator.table
    assert ours.chances == approx(theirs.chances, abs=0.02)
    assert ours.after_crawford[1] == approx(theirs.after_crawford[1], abs=0.02)


def test_under_jacoby_no_centred_cube_is_too_good_to_turn(judge):
    assert does(judge, state(CLOSED_OUT, money=True)) == Doubled(0)
    assert does(judge, state(CLOSED_OUT, money=True, cube=(2, 0))) is None


def test_under_jacoby_a_plain_resignation_is_all_there_is_to_have(judge):
    assert does(judge, apply(state(CLOSED_OUT, money=True), Offered(1, 1))) == Resigned(1, 1)


@pytest.mark.parametrize("level", Level)
def test_an_underdogs_double_is_beavered_only_where_that_is_allowed(judge, level):
    def reply(match):
        return decide(judge, apply(match, Doubled(0)), 1, level, Random(1))

    match = state("6:2 / 1:2", money=True)
    assert reply(match) == Beavered(1)
    assert reply(replace(match, beavers=False)) == Took(1)
    assert reply(state("6:2 / 1:2", money=True, cube=(32, 0))) == Took(1)


def test_a_sound_double_is_taken_and_not_beavered(judge):
    assert answer(judge, state("1:8 / 1:8", money=True)) == Took(1)


def test_a_hint_counts_the_beaver_in_the_price_of_a_double(judge):
    plain, beavered = (hint(judge, replace(state(START), beavers=allowed)) for allowed in (False, True))
    assert (plain.cube.beaver, beavered.cube.beaver) == (False, True)
    assert beavered.cube.double_take == approx(2 * plain.cube.double_take)


@pytest.mark.parametrize(
    ("position", "best", "equity"), [("5:1 2:1 / 1:1", Took(0), 4 / 36), ("6:2 / 1:2", Passed(0), -1)]
)
def test_a_beaver_is_taken_or_passed_like_any_double(judge, position, best, equity):
    match = apply(apply(state(position, money=True), Doubled(0)), Beavered(1))
    advice = hint(judge, match)
    assert advice.best == does(judge, match) == best
    assert advice.prospects.equity == approx(equity, abs=0.001)
    assert advice.cube.should_take == (best == Took(0))


def test_sport_nardy_doubles_takes_and_passes_by_the_score(judge_of):
    def sport(position, **score):
        return replace(state(position, **score), variant=SPORT_NARDY)

    judge, opening = judge_of(SPORT_NARDY), replace(state(START), variant=SPORT_NARDY)
    opening = replace(opening, game=replace(opening.game, position=SPORT_NARDY.start))
    assert does(judge, opening) is None
    assert does(judge, replace(opening, length=5, score=(2, 4), crawford_played=True)) == Doubled(0)
    assert (does(judge, sport("1:6 / 1:6")), answer(judge, sport("1:6 / 1:6"))) == (Doubled(0), Passed(1))
    assert answer(judge, sport("1:8 / 1:8")) == Took(1)
    assert answer(judge, sport("1:8 / 1:8", away=(2, 2))) == Passed(1)


def test_scattered_checkers_are_searched_less_deeply_so_that_the_cost_is_bounded(judge, monkeypatch):
    depths = []
    for name in ("outlook", "search_cube"):
        real = getattr(judge.evaluator, name)
        monkeypatch.setattr(judge.evaluator, name, lambda *args, real=real: depths.append(args[-1]) or real(*args))
    blots = " / ".join(" ".join(f"{point}:1" for point in range(24, end, -1)) for end in (9, 15))
    hint(judge, state(blots, (6, 5))), hint(judge, apply(state(blots), Doubled(0)))
    assert max(depths) < 2
    hint(judge, state(START, (6, 5)))
    assert max(depths) == 2


def test_an_engines_nan_is_an_error_and_never_advice(judge, monkeypatch):
    monkeypatch.setattr(judge.evaluator, "outlook", lambda results, *_: np.full((len(results), 7), np.nan))
    with pytest.raises(ValueError, match="NaN"):
        hint(judge, state(START, (3, 1)))


@pytest.mark.parametrize("score", [(0, 24), (24, 0), (23, 0)])
def test_where_every_win_pays_one_a_hopeless_score_changes_no_equity(judge_of, score):
    level = read_position(NARDSHIR, "6:4 8:5 13:6 / 6:4 8:5 13:6", (6, 5))
    lopsided = judge_of(NARDSHIR).rank(replace(level, length=25, score=score))
    expected = [each.prospects.equity for each in judge_of(NARDSHIR).rank(level)]
    assert [each.prospects.equity for each in lopsided] == approx(expected, abs=1e-4)
