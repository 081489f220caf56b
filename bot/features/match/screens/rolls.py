"""The rolls as they are called out. Turkish and Persian add the names that their coffee houses use."""

from bot.engine import Dice
from bot.engine.errors import N_
from bot.i18n.language import Language

_ROLLS = (
    (N_("roll|1-1"),),
    (N_("roll|2-1"), N_("roll|2-2")),
    (N_("roll|3-1"), N_("roll|3-2"), N_("roll|3-3")),
    (N_("roll|4-1"), N_("roll|4-2"), N_("roll|4-3"), N_("roll|4-4")),
    (N_("roll|5-1"), N_("roll|5-2"), N_("roll|5-3"), N_("roll|5-4"), N_("roll|5-5")),
    (N_("roll|6-1"), N_("roll|6-2"), N_("roll|6-3"), N_("roll|6-4"), N_("roll|6-5"), N_("roll|6-6")),
)


def roll_text(dice: Dice, t: Language) -> str:
    """Return a roll's numbers, with its name if the language has one: `6-5 (şeş beş)`."""
    return t(_ROLLS[max(dice) - 1][min(dice) - 1])
