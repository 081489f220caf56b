"""Weights and checkpoints on disk: NumPy archives of plain arrays, with a format number."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.computer.selfplay.lanes import aligned_zeros
from bot.computer.selfplay.network import BLOCK, Network, as_network, weight_count
from bot.engine import Variant

# Raise this when the inputs, the layers or the endings change: old weights would then load, and play nonsense.
FORMAT = 1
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


def read_arrays(path: Path, variant: Variant, *names: str) -> list[NDArray[Any]]:
    """The named arrays of a file that was written for this variant in the present format."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            if archive["format"] != FORMAT:
                raise UnusableFile(f"{path} is in format {archive['format']}, and this version reads format {FORMAT}.")
            if archive["game"] != variant.name:
                raise UnusableFile(f"{path} is for {archive['game']}, not {variant.name}.")
            return [archive[name] for name in names]
    except (OSError, KeyError, ValueError, BadZipFile) as error:
        raise UnusableFile(f"{path} cannot be read: {error}") from error


def save_network(path: Path, variant: Variant, network: Network, games: int) -> None:
    write_arrays(path, variant, {"games": games, **network._asdict()})


def load_network(path: Path, variant: Variant) -> Network:
    layers = read_arrays(path, variant, *Network._fields)
    hidden = layers[0].shape[-1]
    if hidden % BLOCK:  # The kernels check no bounds.
        raise UnusableFile(f"{path} has {hidden} hidden units, which is not a multiple of {BLOCK}.")
    network = as_network(aligned_zeros(weight_count(hidden)), hidden)
    for stored, layer in zip(layers, network, strict=True):
        if stored.shape != layer.shape:
            raise UnusableFile(f"{path} has a layer of shape {stored.shape} where {layer.shape} belongs.")
        layer[:] = stored
    return network
