"""What the bot and a worker both know: the levels, which engine plays which game, and the form of a job."""

from collections.abc import Callable
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from bot.engine import BACKGAMMON, VARIANTS, Match, Variant

if TYPE_CHECKING:
    from .judge import Judge


class Level(StrEnum):
    """How well the computer plays."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Engine(StrEnum):
    """Whose networks judge a position. The first that can play a game is preferred."""

    SAGE = "bgsage"
    OWN = "own"


GAMES = {Engine.SAGE: (BACKGAMMON,), Engine.OWN: tuple(VARIANTS.values())}
_MODULES = {Engine.SAGE: "bot.computer.sage", Engine.OWN: "bot.computer.selfplay"}


class Job(NamedTuple):
    """A call for a worker to make: `function(judge, match, *arguments)`."""

    function: Callable[..., object]
    match: Match
    arguments: tuple[object, ...] = ()


def engines_for(variant: Variant) -> list[Engine]:
    """The engines that can play a variant, the preferred one first."""
    return [engine for engine in Engine if variant in GAMES[engine]]


def load_judge(variant: Variant, engine: Engine | None = None) -> "Judge":
    """Import, and if need be compile, an engine for the variant. The bot does this only in a worker."""
    judge: Judge = import_module(_MODULES[engine or engines_for(variant)[0]]).load_judge(variant)
    return judge
