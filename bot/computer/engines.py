"""Which engine plays which game. An engine is imported only when its judge is loaded, in its own worker."""

from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING

from bot.engine import BACKGAMMON, VARIANTS, Variant

if TYPE_CHECKING:
    from .judge import Judge


class Engine(StrEnum):
    """Whose networks judge a position. The first that can play a game is preferred."""

    SAGE = "bgsage"
    OWN = "own"


GAMES = {Engine.SAGE: (BACKGAMMON,), Engine.OWN: tuple(VARIANTS.values())}
_MODULES = {Engine.SAGE: "bot.computer.sage", Engine.OWN: "bot.computer.selfplay"}


def engines_for(variant: Variant) -> list[Engine]:
    return [engine for engine in Engine if variant in GAMES[engine]]


def load_judge(variant: Variant, engine: Engine | None = None) -> "Judge":
    """Load, and if need be compile, an engine for the variant in this process."""
    judge: Judge = import_module(_MODULES[engine or engines_for(variant)[0]]).load_judge(variant)
    return judge
