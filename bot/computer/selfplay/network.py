"""The network: inputs, a wide hidden layer, a narrow one, and a softmax over the ways a game can end."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.inputs import INPUTS
from bot.computer.selfplay.jit import inner, kernel
from bot.computer.selfplay.lanes import (
    WIDTH,
    Floats,
    add_scaled,
    aligned_zeros,
    differing,
    load,
    lowest_bit,
    rectified,
    store,
    zeros,
)

# The wide layer is summed this many units at a time.
BLOCK = 2 * WIDTH


class Network(NamedTuple):
    """Weights with a row per input. `second` and `third` end in a row of biases; `first` has a constant input."""

    first: Floats
    second: Floats
    third: Floats


class Activity(NamedTuple):
    """The network's state on the last inputs that it saw."""

    inputs: Floats
    sums: Floats
    narrow: Floats
    outputs: Floats
    changed: NDArray[np.int64]
    changes: Floats


def weight_count(hidden: int) -> int:
    return INPUTS * hidden + (hidden + 1) * WIDTH + (WIDTH + 1) * WIDTH


def as_network(weights: Floats, hidden: int) -> Network:
    """View a flat array of `weight_count(hidden)` floats as layers."""
    first, second, third = np.split(weights, [INPUTS * hidden, INPUTS * hidden + (hidden + 1) * WIDTH])
    return Network(first.reshape(INPUTS, hidden), second.reshape(-1, WIDTH), third.reshape(-1, WIDTH))


def new_activity(hidden: int) -> Activity:
    inputs, sums, narrow, outputs = (aligned_zeros(size) for size in (INPUTS, hidden, WIDTH, WIDTH))
    return Activity(inputs, sums, narrow, outputs, np.zeros(INPUTS, np.int64), aligned_zeros(INPUTS))


@inner
def forget(activity: Activity) -> None:
    """Start again from no inputs: needed when the weights change, and it keeps rounding errors from adding up."""
    for start in range(0, INPUTS, WIDTH):
        store(activity.inputs, start, zeros())
    for start in range(0, len(activity.sums), WIDTH):
        store(activity.sums, start, zeros())


@inner
def _update_sums(first: Floats, inputs: Floats, activity: Activity) -> None:
    """Bring the wide layer up to date. Two plays of one roll differ in few inputs, so only those rows are added."""
    hidden = len(activity.sums)
    count = 0
    for start in range(0, INPUTS, WIDTH):
        mask = differing(load(inputs, start), load(activity.inputs, start))
        while mask:
            index = start + lowest_bit(mask)
            mask &= mask - 1
            activity.changed[count] = index * hidden
            activity.changes[count] = inputs[index] - activity.inputs[index]
            count += 1
        store(activity.inputs, start, load(inputs, start))
    for start in range(0, hidden, BLOCK):
        left, right = load(activity.sums, start), load(activity.sums, start + WIDTH)
        for entry in range(count):
            row, change = activity.changed[entry] + start, activity.changes[entry]
            left = add_scaled(left, change, load(first, row))
            right = add_scaled(right, change, load(first, row + WIDTH))
        store(activity.sums, start, left)
        store(activity.sums, start + WIDTH, right)


@inner
def apply_layer(layer: Floats, sums: Floats, outputs: Floats) -> None:
    """Rectify `sums`, and pass them through a layer of `WIDTH` outputs."""
    units = len(sums)
    # Two running totals, so that an addition need not wait for the one before. Most units are silent, and skipped.
    one, other = load(layer, units * WIDTH), zeros()
    for start in range(0, units, WIDTH):
        active = differing(rectified(load(sums, start)), zeros())
        while active:
            unit = start + lowest_bit(active)
            active &= active - 1
            one, other = other, add_scaled(one, sums[unit], load(layer, unit * WIDTH))
    store(outputs, 0, add_scaled(one, 1, other))


@kernel
def forward(network: Network, inputs: Floats, activity: Activity, chances: Floats) -> None:
    """Write the chance of each ending into `chances`."""
    _update_sums(network.first, inputs, activity)
    apply_layer(network.second, activity.sums, activity.narrow)
    apply_layer(network.third, activity.narrow, activity.outputs)

    largest, total = activity.outputs[0], np.float32(0)
    for ending in range(len(chances)):
        largest = max(largest, activity.outputs[ending])
    for ending in range(len(chances)):
        chances[ending] = math.exp(max(activity.outputs[ending] - largest, np.float32(-30)))
        total += chances[ending]
    for ending in range(len(chances)):
        chances[ending] /= total
