import numpy as np

from bot.computer.score import ROLL_CHANCES, Stakes
from bot.computer.selfplay.evaluator import NetworkEvaluator
from bot.computer.selfplay.lookahead import answer_replies, new_shortlist, play_every_roll
from bot.computer.selfplay.packed import OTHER, SIZE, pack
from bot.engine import LONG_NARDY, ROLLS, parse_position
from bot.engine.variant import EVERY_PLAY

SHARP = "24:6 20:2 18:2 16:1 15:1 9:2 5:1 / 24:7 22:1 19:2 18:1 14:2 11:1 7:1"


def best_plays(space, position, payoff):
    results, chances = np.empty((len(ROLLS), SIZE), np.int8), np.empty((len(ROLLS), len(payoff)), np.float32)
    play_every_roll(space, position, payoff, results, chances)
    return results, chances


def shortfalls(evaluator, position, margin):
    """For each reply and roll, how far the shortlist's best play is behind the best of all."""
    space, stakes = evaluator._space, Stakes(evaluator.table)
    payoff = stakes.equities(stakes.payoff()).astype(np.float32)
    replies = np.roll(best_plays(space, pack(position)[0], payoff)[0], OTHER, axis=1)
    found = np.full((len(ROLLS), len(ROLLS), len(payoff)), np.nan, np.float32)
    answer_replies(space, new_shortlist(), margin, replies, payoff, found)
    return (np.array([best_plays(space, reply, payoff)[1] for reply in replies]) - found) @ payoff


def test_a_wide_shortlist_misses_nothing(variant, judge_of):
    position = parse_position(variant, "13:5 8:5 6:5 / 13:5 8:5 6:5")
    assert np.abs(shortfalls(judge_of(variant).evaluator, position, EVERY_PLAY)).max() < 1e-4


def test_a_narrow_one_misses_less_than_the_narrowest(judge_of):
    judge, position = judge_of(LONG_NARDY), parse_position(LONG_NARDY, SHARP)
    shipped, narrowest = (shortfalls(judge.evaluator, position, margin) for margin in (judge.settings.shortlist, 0.0))
    assert shipped.min() > -1e-4
    assert ROLL_CHANCES @ shipped @ ROLL_CHANCES < ROLL_CHANCES @ narrowest @ ROLL_CHANCES / 2


def test_a_cube_decision_is_searched_in_full(judge_of):
    judge, position = judge_of(LONG_NARDY), parse_position(LONG_NARDY, SHARP)
    thorough = NetworkEvaluator(
        LONG_NARDY, judge.evaluator._space.network, judge.settings._replace(shortlist=EVERY_PLAY)
    )
    stakes = Stakes(judge.evaluator.table)
    assert np.array_equal(*(each.outlook([position], stakes, 2) for each in (judge.evaluator, thorough)))
