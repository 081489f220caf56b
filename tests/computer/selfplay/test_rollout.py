from random import Random

import numpy as np
import pytest

from benchmarks.long_nardy_loss import Rollouts, loss_of_first
from bot.computer import Level
from bot.computer.score import ROLL_CHANCES, Stakes
from bot.computer.selfplay.lookahead import trial_rolls
from bot.engine import LONG_NARDY, ROLLS, format_position, parse_position

from .test_judge import turn
from .test_shortlist import SHARP


def test_every_turn_of_the_trials_has_each_roll_in_its_true_share():
    assert not np.array_equal(trial_rolls(0), trial_rolls(1))
    for rolls in trial_rolls(0).T:
        assert np.bincount(rolls) / len(rolls) == pytest.approx(ROLL_CHANCES)


def test_a_rollouts_gain_is_what_playing_the_trials_by_the_readable_engine_gives(judge_of):
    evaluator, start = judge_of(LONG_NARDY).evaluator, parse_position(LONG_NARDY, SHARP)
    stakes, gains = Stakes(evaluator.table), []
    for rolls in trial_rolls(2):
        position, equities = start, []
        for roll in rolls:
            match = turn(LONG_NARDY, format_position(position.flipped()), ROLLS[roll])
            results = [play.result for play in match.tree.plays]
            values = evaluator.outlook(results, stakes, 0) @ stakes.payoff()
            position = results[values.argmax()]
            equities.append(values.max())
        gains.append(equities[-1] - equities[1])
    assert evaluator.rollout_gains(start, stakes, 2) == pytest.approx(gains, abs=1e-4)


def test_a_rollout_gains_nothing_once_the_tables_know_the_result(judge_of):
    evaluator = judge_of(LONG_NARDY).evaluator
    assert not evaluator.rollout_gains(
        parse_position(LONG_NARDY, "6:5 3:4 / 5:6 2:3"), Stakes(evaluator.table), 0
    ).any()


def test_a_rollout_changes_hards_choice_among_close_plays_and_not_the_best_equity(judge_of, monkeypatch):
    judge = judge_of(LONG_NARDY)
    monkeypatch.setattr(judge.evaluator, "rollout_gains", lambda *_: np.zeros(36))
    rankings = ((match, judge.rank(match)) for match in (turn(LONG_NARDY, SHARP, dice) for dice in ROLLS))
    match, (best, second, *_) = next(
        (match, ranked)
        for match, ranked in rankings
        if len(ranked) > 1 and 0.001 < ranked[0].prospects.equity - ranked[1].prospects.equity < 0.004
    )
    monkeypatch.setattr(
        judge.evaluator, "rollout_gains", lambda result, *_: np.full(36, result == second.play.result) / 10
    )
    assert judge.choose(match, Level.HARD, Random()) == second.play
    assert judge.rank(match)[0].prospects.equity == pytest.approx(best.prospects.equity)


def test_the_benchmarks_long_rollouts_find_what_a_bad_play_loses(judge_of):
    judge, rng = judge_of(LONG_NARDY), np.random.default_rng(1)
    rankings = (judge.rank(turn(LONG_NARDY, SHARP, dice)) for dice in ROLLS)
    best, *_, worst = next(
        ranked for ranked in rankings if ranked[0].prospects.equity > ranked[-1].prospects.equity + 0.3
    )
    rollouts, results = Rollouts(judge, turns=10), [worst.play.result, best.play.result]
    gap = best.prospects.equity - worst.prospects.equity
    assert loss_of_first(rollouts, results, 288, rng) == pytest.approx((gap, gap), abs=0.15)
    assert loss_of_first(rollouts, results[::-1], 288, rng) == (0, 0)
