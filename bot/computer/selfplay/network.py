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
    dot,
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
    wide: Floats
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
    inputs, sums, wide, narrow, outputs = (aligned_zeros(size) for size in (INPUTS, hidden, hidden, WIDTH, WIDTH))
    return Activity(inputs, sums, wide, narrow, outputs, np.zeros(INPUTS, np.int64), aligned_zeros(INPUTS))


@inner
def forget(activity: Activity) -> None:
    """Start again from no inputs: needed when the weights change, and it keeps rounding errors from adding up."""
    for start in range(0, INPUTS, WIDTH):
        store(activity.inputs, start, zeros())
    for start in range(0, len(activity.sums), WIDTH):
        store(activity.sums, start, zeros())


@inner
def _update_sums(first: Floats, inputs: Floats, activity: Activity) -> int:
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
    return count


@inner
def _apply_layer(layer: Floats, sums: Floats, values: Floats, outputs: Floats) -> None:
    """Rectify `sums` into `values`, and pass those through a layer of `WIDTH` outputs."""
    units = len(sums)
    for start in range(0, units, WIDTH):
        store(values, start, rectified(load(sums, start)))
    # Four running totals, so that an addition need not wait for the one before.
    a, b, c, d = load(layer, units * WIDTH), zeros(), zeros(), zeros()
    for quarter in range(units // 4):
        unit = 4 * quarter
        a = add_scaled(a, values[unit], load(layer, unit * WIDTH))
        b = add_scaled(b, values[unit + 1], load(layer, (unit + 1) * WIDTH))
        c = add_scaled(c, values[unit + 2], load(layer, (unit + 2) * WIDTH))
        d = add_scaled(d, values[unit + 3], load(layer, (unit + 3) * WIDTH))
    store(outputs, 0, add_scaled(add_scaled(a, 1, b), 1, add_scaled(c, 1, d)))


@kernel
def forward(network: Network, inputs: Floats, activity: Activity, chances: Floats) -> int:
    """Write the chance of each ending into `chances`. Returns how many inputs changed since the last call."""
    count = _update_sums(network.first, inputs, activity)
    _apply_layer(network.second, activity.sums, activity.wide, activity.narrow)
    _apply_layer(network.third, activity.narrow, activity.narrow, activity.outputs)

    largest, total = activity.outputs[0], np.float32(0)
    for ending in range(len(chances)):
        largest = max(largest, activity.outputs[ending])
    for ending in range(len(chances)):
        chances[ending] = math.exp(max(activity.outputs[ending] - largest, np.float32(-30)))
        total += chances[ending]
    for ending in range(len(chances)):
        chances[ending] /= total
    return count


@inner
def _back_through(layer: Floats, slopes: Floats, values: Floats, errors: Floats) -> None:
    """Add one layer's slopes for the errors at its outputs, and replace its input `values` by their own errors."""
    above = load(errors, 0)
    for unit in range(len(values)):
        at = unit * WIDTH
        if values[unit] > 0:
            store(slopes, at, add_scaled(load(slopes, at), values[unit], above))
            values[unit] = dot(load(layer, at), above)
        else:
            values[unit] = 0
    biases = len(values) * WIDTH
    store(slopes, biases, add_scaled(load(slopes, biases), 1, above))


@kernel
def add_slopes(
    network: Network, inputs: Floats, target: Floats, activity: Activity, chances: Floats, slopes: Network
) -> None:
    """Add to `slopes` the gradient of the cross-entropy between `target` and the network's answer to `inputs`."""
    forget(activity)
    count = forward(network, inputs, activity, chances)
    store(activity.outputs, 0, zeros())
    for ending in range(len(chances)):
        activity.outputs[ending] = chances[ending] - target[ending]
    _back_through(network.third, slopes.third, activity.narrow, activity.outputs)
    _back_through(network.second, slopes.second, activity.sums, activity.narrow)
    for start in range(0, len(activity.sums), BLOCK):
        left, right = load(activity.sums, start), load(activity.sums, start + WIDTH)
        for entry in range(count):
            row, value = activity.changed[entry] + start, activity.changes[entry]
            store(slopes.first, row, add_scaled(load(slopes.first, row), value, left))
            store(slopes.first, row + WIDTH, add_scaled(load(slopes.first, row + WIDTH), value, right))
    forget(activity)
