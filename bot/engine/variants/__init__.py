"""The variants, one file each."""

from .backgammon import BACKGAMMON
from .long_nardy import LONG_NARDY
from .nard import NARD
from .nardshir import NARDSHIR
from .sport_nardy import SPORT_NARDY
from .tavla import TAVLA

__all__ = ["BACKGAMMON", "LONG_NARDY", "NARD", "NARDSHIR", "SPORT_NARDY", "TAVLA", "VARIANTS"]

VARIANTS = {variant.name: variant for variant in (BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, SPORT_NARDY, TAVLA)}
"""Every variant by its name, in the order in which menus list them."""
