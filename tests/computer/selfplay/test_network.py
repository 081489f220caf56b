import numpy as np
import pytest

from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.learning import Optimizer, gradients_of, new_samples
from bot.computer.selfplay.network import as_network, forward, new_activations, weight_count
from bot.computer.selfplay.packed import pack, rules_of
from bot.computer.selfplay.simd import WIDTH
from tests.engine.helpers import legal_plays

HIDDEN = 128


def plain_forward(network, inputs):
    wide = np.maximum(inputs @ network.first, 0)
    narrow = np.maximum(wide @ network.second[:-1] + network.second[-1], 0)
    odds = np.exp((narrow @ network.third[:-1] + network.third[-1])[:5])
    return odds / odds.sum()


def inputs_of(variant, position):
    inputs = np.zeros(INPUTS, np.float32)
    encode(rules_of(variant), pack(position)[0], inputs)
    return inputs


@pytest.fixture
def weights():
    return np.random.default_rng(1).normal(0, 0.15, weight_count(HIDDEN)).astype(np.float32)


def test_updating_the_sums_from_play_to_play_gives_what_plain_matrices_give(variant, weights):
    network, activations, chances = as_network(weights, HIDDEN), new_activations(HIDDEN), np.zeros(5, np.float32)
    for play in legal_plays(variant, variant.start, (2, 2)):
        inputs = inputs_of(variant, play.result)
        forward(network, inputs, activations, chances)
        np.testing.assert_allclose(chances, plain_forward(network, inputs), atol=1e-5)


def test_the_gradients_are_those_of_the_cross_entropy(variant, weights):
    inputs, samples = inputs_of(variant, variant.start), new_samples(2, 5)
    samples.positions[:], samples.targets[:] = pack(variant.start), [0, 0.5, 0.2, 0.3, 0]
    luck_layer = np.zeros((HIDDEN + 1, WIDTH), np.float32)
    *layers, _ = gradients_of(rules_of(variant), as_network(weights, HIDDEN), luck_layer, samples, np.array([0]))
    gradients = np.concatenate([layer.ravel() for layer in layers])

    def loss(moved):
        return -samples.targets[0] @ np.log(plain_forward(as_network(moved, HIDDEN), inputs))

    for nudge in np.random.default_rng(2).normal(0, 1e-7, (5, len(weights))):
        assert loss(weights + nudge) - loss(weights - nudge) == pytest.approx(2 * gradients @ nudge, rel=1e-3)


def test_the_optimizer_fits_inputs_that_nearly_repeat_each_other():
    rng = np.random.default_rng(1)
    inputs = (rng.normal(size=(200, 1)) + 0.03 * rng.normal(size=(200, 8))).astype(np.float32)
    wanted, weights = rng.normal(size=(8, 2)).astype(np.float32), np.zeros((8, 2), np.float32)
    optimizer = Optimizer(weights)
    for step in range(300):
        optimizer.step(inputs.T @ inputs @ (weights - wanted), 0.1 * (1 - step / 300))
    np.testing.assert_allclose(weights, wanted, atol=0.02)
