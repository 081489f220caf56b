"""`nardbot verify`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.formats import check_size

from .replay import _read_file


def verify(
    file: Annotated[Path, typer.Argument(help="The file that /fair gives after a match.")],
    commitment: Annotated[str | None, typer.Option(help="The commitment that you saw before the first roll.")] = None,
) -> None:
    """Recompute every roll of a match from its dice proof."""
    from bot.features.match.model.fair_dice import Proof

    check_size(len(data := _read_file(file)))
    proof = Proof.loads(data)
    proof.verify(commitment)
    print(f"All {len(proof.rolls)} rolls follow from the seed, whose commitment is {proof.commitment}.")
    if commitment is None:
        print("Check that this is the commitment that you saw before the first roll.")
