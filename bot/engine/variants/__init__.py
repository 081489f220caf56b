"""The games, a small file each."""

from ..errors import Unreadable, excerpt
from ..variant import Variant
from .backgammon import BACKGAMMON
from .long_nardy import LONG_NARDY
from .nard import NARD
from .nardshir import NARDSHIR
from .sport_nardy import SPORT_NARDY
from .tavla import TAVLA

__all__ = [
    "BACKGAMMON",
    "LONG_NARDY",
    "NARD",
    "NARDSHIR",
    "SPORT_NARDY",
    "TAVLA",
    "VARIANTS",
    "find_variant",
    "parse_variant",
]

VARIANTS = {variant.name: variant for variant in (BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, SPORT_NARDY, TAVLA)}
_BY_WORD = {word: variant for variant in VARIANTS.values() for word in (variant.name, *variant.aliases)}


def find_variant(word: str) -> Variant | None:
    """The game with this name or everyday alias, in any letter case."""
    return _BY_WORD.get("-".join(word.casefold().replace("_", " ").split()))


def parse_variant(word: str) -> Variant:
    """Like `find_variant`, but an unknown word is refused."""
    if variant := find_variant(word):
        return variant
    raise Unreadable(
        "I know no game called “{word}”. There are: {games}.", word=excerpt(word), games=", ".join(VARIANTS)
    )
