import numpy as np
import pytest

from bot.computer.selfplay.bridge import boards_of, rules_of
from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.network import add_slopes, as_network, forward, new_activity, weight_count
from bot.engine import legal_plays

HIDDEN = 128


def plain_forward(network, inputs):
    wide = np.maximum(inputs @ network.first, 0)
    narrow = np.maximum(wide @ network.second[:-1] + network.second[-1], 0)
    odds = np.exp((narrow @ network.third[:-1] + network.third[-1])[:5])
    return odds / odds.sum()


def inputs_of(variant, position):
    inputs = np.zeros(INPUTS, np.float32)
    encode(rules_of(variant), boards_of(position)[0], inputs)
    return inputs


@pytest.fixture
def weights():
    return np.random.default_rng(1).normal(0, 0.15, weight_count(HIDDEN)).astype(np.float32)


def test_updating_the_sums_from_play_to_play_gives_what_plain_matrices_give(variant, weights):
    network, activity, chances = as_network(weights, HIDDEN), new_activity(HIDDEN), np.zeros(5, np.float32)
    for play in legal_plays(variant, variant.start, (2, 2)):
        inputs = inputs_of(variant, play.result)
        forward(network, inputs, activity, chances)
        np.testing.assert_allclose(chances, plain_forward(network, inputs), atol=1e-5)


def test_the_slopes_are_those_of_the_cross_entropy(variant, weights):
    inputs, target = inputs_of(variant, variant.start), np.array([0, 0.5, 0.2, 0.3, 0], np.float32)
    slopes, chances = np.zeros_like(weights), np.zeros(5, np.float32)
    add_slopes(as_network(weights, HIDDEN), inputs, target, new_activity(HIDDEN), chances, as_network(slopes, HIDDEN))

    def loss(moved):
        return -target @ np.log(plain_forward(as_network(moved, HIDDEN), inputs))

    for nudge in np.random.default_rng(2).normal(0, 1e-7, (5, len(weights))):
        assert loss(weights + nudge) - loss(weights - nudge) == pytest.approx(2 * slopes @ nudge, rel=1e-3)
