"""Weights and checkpoints on disk: NumPy archives of plain arrays, with a format number."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.computer.selfplay.inputs import FIRST_INPUTS
from bot.computer.selfplay.lanes import Floats, aligned_zeros
from bot.computer.selfplay.network import BLOCK, Network, as_network, weight_count
from bot.engine import VARIANTS, Variant

# Raise this when the inputs, the layers or the endings change: old weights would then load, and play nonsense.
# Format 2 added inputs at the end, so format 1 is read by giving those no weight.
FORMAT = 2
SHIPPED = Path(__file__).with_name("weights")


class UnusableFile(Exception):
    """A weights file or checkpoint cannot be used. The message says why."""


def weights_path(variant: Variant, folder: Path = SHIPPED) -> Path:
    return folder / f"{variant.name}.npz"


def write_arrays(path: Path, variant: Variant, arrays: dict[str, ArrayLike]) -> None:
    """Replace `path` in one step, so that an interruption leaves the old file whole."""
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
    name = str(*read_arrays(path, None, "game"))
    if name not in VARIANTS:
        raise UnusableFile(f"{path} is for {name}, which this version does not play.")
    return VARIANTS[name]


def load_network(path: Path, variant: Variant) -> Network:
    return network_of(read_arrays(path, variant, *Network._fields), path)


def network_of(layers: list[Floats], path: Path) -> Network:
    """Layers as they were stored in `path`, checked and laid out for the kernels."""
    hidden = layers[0].shape[-1]
    if hidden % BLOCK:  # The kernels check no bounds.
        raise UnusableFile(f"{path} has {hidden} hidden units, which is not a multiple of {BLOCK}.")
    network = as_network(aligned_zeros(weight_count(hidden)), hidden)
    first = network.first[:FIRST_INPUTS] if len(layers[0]) == FIRST_INPUTS else network.first
    for stored, layer in zip(layers, network._replace(first=first), strict=True):
        if stored.shape != layer.shape:
            raise UnusableFile(f"{path} has a layer of shape {stored.shape} where {layer.shape} belongs.")
        layer[:] = stored
    return network
