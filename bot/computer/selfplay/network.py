"""The network: inputs, a wide hidden layer, a narrow one, and a softmax over the ways a game can end.

Its weights and checkpoints are stored as NumPy archives of plain arrays, with a format number.
"""

import math
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.computer.selfplay.inputs import FORMAT_1_INPUTS, INPUTS
from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.simd import (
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
from bot.engine import VARIANTS, Variant

# The wide layer is summed this many units at a time.
UNIT_BLOCK = 2 * WIDTH
# Raise this when the inputs, the layers or the endings change: old weights would then load, and play nonsense.
# Format 2 added inputs at the end, so format 1 is read by giving those no weight.
FORMAT = 2
SHIPPED = Path(__file__).with_name("weights")


class UnusableFile(Exception):
    """A weights file or checkpoint cannot be used. The message says why."""


class Network(NamedTuple):
    """Weights with a row per input. `second` and `third` end in a row of biases; `first` has a constant input."""

    first: Floats
    second: Floats
    third: Floats


class Activations(NamedTuple):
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


def new_activations(hidden: int) -> Activations:
    inputs, sums, narrow, outputs = (aligned_zeros(size) for size in (INPUTS, hidden, WIDTH, WIDTH))
    return Activations(inputs, sums, narrow, outputs, np.zeros(INPUTS, np.int64), aligned_zeros(INPUTS))


@inlined
def reset(activations: Activations) -> None:
    """Clear the running sums. It is needed when the weights change, and keeps rounding errors from adding up."""
    for start in range(0, INPUTS, WIDTH):
        store(activations.inputs, start, zeros())
    for start in range(0, len(activations.sums), WIDTH):
        store(activations.sums, start, zeros())


@inlined
def _update_sums(first: Floats, inputs: Floats, activations: Activations) -> None:
    """Bring the wide layer up to date. Two plays of one roll differ in few inputs, so only those rows are added."""
    hidden = len(activations.sums)
    count = 0
    for start in range(0, INPUTS, WIDTH):
        mask = differing(load(inputs, start), load(activations.inputs, start))
        while mask:
            index = start + lowest_bit(mask)
            mask &= mask - 1
            activations.changed[count] = index * hidden
            activations.changes[count] = inputs[index] - activations.inputs[index]
            count += 1
        store(activations.inputs, start, load(inputs, start))
    for start in range(0, hidden, UNIT_BLOCK):
        left, right = load(activations.sums, start), load(activations.sums, start + WIDTH)
        for entry in range(count):
            row, change = activations.changed[entry] + start, activations.changes[entry]
            left = add_scaled(left, change, load(first, row))
            right = add_scaled(right, change, load(first, row + WIDTH))
        store(activations.sums, start, left)
        store(activations.sums, start + WIDTH, right)


@inlined
def apply_layer(layer: Floats, sums: Floats, outputs: Floats) -> None:
    """Rectify `sums`, and pass them through a layer of `WIDTH` outputs."""
    units = len(sums)
    # Two running totals, so that an addition need not wait for the one before. Most units are zero, and skipped.
    one, other = load(layer, units * WIDTH), zeros()
    for start in range(0, units, WIDTH):
        active = differing(rectified(load(sums, start)), zeros())
        while active:
            unit = start + lowest_bit(active)
            active &= active - 1
            one, other = other, add_scaled(one, sums[unit], load(layer, unit * WIDTH))
    store(outputs, 0, add_scaled(one, 1, other))


@kernel
def forward(network: Network, inputs: Floats, activations: Activations, chances: Floats) -> None:
    """Write the chance of each ending into `chances`."""
    _update_sums(network.first, inputs, activations)
    apply_layer(network.second, activations.sums, activations.narrow)
    apply_layer(network.third, activations.narrow, activations.outputs)

    largest, total = activations.outputs[0], np.float32(0)
    for ending in range(len(chances)):
        largest = max(largest, activations.outputs[ending])
    for ending in range(len(chances)):
        chances[ending] = math.exp(max(activations.outputs[ending] - largest, np.float32(-30)))
        total += chances[ending]
    for ending in range(len(chances)):
        chances[ending] /= total


def weights_path(variant: Variant, folder: Path = SHIPPED) -> Path:
    return folder / f"{variant.name}.npz"


def write_arrays(path: Path, variant: Variant, arrays: dict[str, ArrayLike]) -> None:
    """Write an archive. It replaces `path` in one step, so that an interruption leaves the old file whole."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, allow_pickle=False, format=FORMAT, game=variant.name, **arrays)
    partial.replace(path)


def read_arrays(path: Path, variant: Variant | None, *names: str) -> list[NDArray[Any]]:
    """The named arrays of a file that was written for this variant, or with None for any."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if archive["format"] not in range(1, FORMAT + 1):
                raise UnusableFile(f"{path} is in format {archive['format']}, and this version reads up to {FORMAT}.")
            if variant and archive["game"] != variant.name:
                raise UnusableFile(f"{path} is for {archive['game']}, not {variant.name}.")
            return [archive[name] for name in names]
    except (OSError, KeyError, ValueError, BadZipFile) as error:
        raise UnusableFile(f"{path} cannot be read: {error}") from error


def save_network(path: Path, variant: Variant, network: Network, games: int) -> None:
    write_arrays(path, variant, {"games": games, **network._asdict()})


def game_of(path: Path) -> Variant:
    """The variant that a file was written for."""
    name = str(*read_arrays(path, None, "game"))
    if name not in VARIANTS:
        raise UnusableFile(f"{path} is for {name}, which this version does not play.")
    return VARIANTS[name]


def load_network(path: Path, variant: Variant) -> Network:
    """Read a variant's weights. Raises UnusableFile."""
    return network_of(read_arrays(path, variant, *Network._fields), path)


def network_of(layers: list[Floats], path: Path) -> Network:
    """Check the layers that were read from `path`, and lay them out for the kernels."""
    hidden = layers[0].shape[-1]
    if hidden % UNIT_BLOCK:  # The kernels check no bounds.
        raise UnusableFile(f"{path} has {hidden} hidden units, which is not a multiple of {UNIT_BLOCK}.")
    network = as_network(aligned_zeros(weight_count(hidden)), hidden)
    first = network.first[:FORMAT_1_INPUTS] if len(layers[0]) == FORMAT_1_INPUTS else network.first
    for stored, layer in zip(layers, network._replace(first=first), strict=True):
        if stored.shape != layer.shape:
            raise UnusableFile(f"{path} has a layer of shape {stored.shape} where {layer.shape} belongs.")
        layer[:] = stored
    return network
