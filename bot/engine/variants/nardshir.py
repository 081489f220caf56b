"""Nardshir, the 6th-century game: backgammon's hitting, with its own layout and two-step doubles."""

from ..errors import N_
from ..position import mirrored
from ..variant import DiceUse, Variant

NARDSHIR = Variant(
    name="nardshir",
    title=N_("Nardshir"),
    aliases=("нардшир",),
    start=mirrored({24: 2, 13: 3, 8: 3, 7: 2, 6: 3, 3: 2}),
    double_steps=2,
    dice_use=DiceUse.MOST,
)
