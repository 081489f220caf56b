"""Short bear-offs, against textbook figures and a plain recursion over the referee's own plays."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from pytest import approx

from bot.computer import Level
from bot.computer.advice import decide, hint
from bot.computer.score import ROLL_CHANCES, Stakes
from bot.engine import CHECKERS, OFF, ROLLS, SPORT_NARDY, Doubled, Phase, apply
from bot.engine.referee import with_game
from bot.features.coach.screens.advice import depth_text
from bot.i18n.language import language

from .states import state

FIVE_AGAINST_SIX = "6:2 5:2 1:1 / 3:2 2:2 1:2"


def plain_recursion(match):
    """Functions of a position and stakes: the value of rolling, with beavers if allowed, and the value after a play."""

    @cache
    def results(position):
        rolled = (with_game(match, position=position, phase=Phase.MOVE, dice=dice) for dice in ROLLS)
        return [[play.result for play in each.tree.plays] for each in rolled]

    @cache
    def rolling(position, stakes):
        return ROLL_CHANCES @ [max(after(result, stakes) for result in plays) for plays in results(position)]

    @cache
    def after(result, stakes):
        if result.mover[OFF] == CHECKERS:
            return stakes.value(stakes.cube)
        position, theirs = result.flipped(), stakes.flipped()
        if not theirs.may_double:
            return -rolling(position, theirs)
        answers = [theirs.value(theirs.cube), rolling(position, theirs.doubled())]
        if match.beavers:
            answers.append(max(rolling(position, theirs.doubled().doubled()), -2 * theirs.cube))
        return -max(rolling(position, theirs), min(answers))

    return rolling, after


def assert_exact(judge, match):
    rolling, after = plain_recursion(match)
    stakes, position = Stakes.of(match, judge.evaluator.table), match.game.position
    held, taken = (float(stakes.equities(rolling(position, at))) for at in (stakes, stakes.doubled()))
    assert judge.cube(match)[:2] == approx((held, taken), abs=2e-5)
    prospects = judge.prospects(match)
    assert prospects.equity == approx(max(held, min(taken, 1)) if stakes.may_double else held)
    if not match.beavers:
        assert 2 * prospects.chances.win - 1 == approx(rolling(position, Stakes(stakes.table, highest=1)))
    for dice in (2, 1), (1, 1), (6, 3):
        rolled = with_game(match, phase=Phase.MOVE, dice=dice)
        ranked = judge.rank(rolled)
        expected = [float(stakes.equities(after(each.play.result, stakes))) for each in ranked]
        assert [each.prospects.equity for each in ranked] == approx(expected, abs=1e-8)
        assert expected[0] == approx(max(expected))
        assert judge.luck(rolled) == approx(expected[0] - held)
        assert judge.choose(rolled, Level.HARD, Random(1)) == ranked[0].play


@pytest.mark.parametrize(
    "terms",
    [{}, {"money": True}, {"cube": (2, 0)}, {"cube": (32, 1)}, {"away": (2, 2)}, {"away": (5, 3)}, {"away": (4, 1)}],
)
def test_plays_cube_prospects_and_luck_are_those_of_a_plain_recursion(judge, terms):
    assert_exact(judge, state("4:1 3:1 1:1 / 4:1 2:1 1:1", **terms))


@pytest.mark.parametrize("terms", [{}, {"away": (3, 7), "cube": (2, 0)}])
def test_sport_nardy_is_solved_too(judge_of, terms):
    assert_exact(judge_of(SPORT_NARDY), replace(state("5:1 2:1 1:1 / 4:1 2:1", **terms), variant=SPORT_NARDY))


@pytest.mark.parametrize(
    ("position", "win", "taken"),
    [("6:1 / 1:1", 27 / 36, 1), ("5:1 2:1 / 1:1", 19 / 36, 4 / 36), ("1:4 / 1:4", 186 / 216, 312 / 216)],
)
def test_textbook_last_rolls(judge, position, win, taken):
    found = hint(judge, state(position))
    assert found.best == Doubled(0)
    assert (found.prospects.chances.win, found.cube.double_take) == approx((win, taken), abs=1e-5)


def test_by_the_jacoby_paradox_a_better_position_is_no_redouble(judge):
    assert hint(judge, state("5:1 2:1 / 6:1")).best == Doubled(0)
    assert hint(judge, state("5:1 2:1 / 6:1", cube=(2, 0))).best is None
    assert hint(judge, state("5:1 2:1 / 1:1", cube=(2, 0))).best == Doubled(0)


def test_a_play_and_the_double_that_follows_it_agree(judge):
    match = state(FIVE_AGAINST_SIX, (6, 2))
    found = hint(judge, match)
    assert [each.prospects.equity for each in found.plays] == approx([-0.832, -0.855], abs=0.0005)
    assert hint(judge, apply(match, found.best)).cube.double_take == approx(-found.prospects.equity, abs=1e-5)
    assert depth_text(found, language("en")) == "Depth: to the end of the game."


def test_of_plays_that_all_lead_to_a_pass_the_best_wins_most_often(judge):
    ranked = judge.rank(state("6:2 5:1 2:1 / 2:2 1:2", (2, 1)))
    assert {each.prospects.equity for each in ranked} == {-1}
    assert ranked[0].prospects.chances.win == max(each.prospects.chances.win for each in ranked) > 0


@pytest.mark.parametrize(
    ("match", "is_exact"),
    [
        (state("1:8 / 6:3 5:1"), True),
        (state("1:9 / 1:2"), False),
        (state("1:2 / 6:4"), False),
        (state("6:3 / 6:3"), True),
        (state("6:3 / 6:3 1:1"), False),
        (state("7:1 / 1:2"), False),
        (state("1:4 / 1:4", away=(1, 3), crawford=True), False),
    ],
)
def test_only_a_short_bear_off_with_a_cube_is_called_exact(judge, match, is_exact):
    assert hint(judge, match).is_exact == is_exact


@pytest.mark.parametrize("level", [Level.MEDIUM, Level.EASY])
def test_the_weaker_levels_only_glance(judge, level, monkeypatch):
    monkeypatch.setattr("bot.computer.search.endgame_of", lambda _: pytest.fail("It was solved."))
    assert judge.choose(state(FIVE_AGAINST_SIX, (6, 2)), level, Random(1)).steps
    assert decide(judge, state(FIVE_AGAINST_SIX), 0, level, Random(1)) is None
