"""The games, a small file each."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..errors import Unreadable, excerpt
from ..typed import NO_WORDS, folded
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


@lru_cache(maxsize=1024)  # Every alias is compared with every word of a message.
def _key(name: str) -> str:
    """The same for `long nardy`, `Long-Nardy` and `long_nardy`."""
    return "".join(re.split(r"(?<=\w)[-_ ](?=\w)", " ".join(folded(name).split())))


_BY_WORD = {_key(word): variant for variant in VARIANTS.values() for word in (variant.name, *variant.aliases)}


def find_variant(word: str, aliases: Mapping[str, str] = NO_WORDS) -> Variant | None:
    """The game with this name or everyday alias, however it is typed. `aliases` adds words, each with a game's name."""
    key = _key(word)
    return _BY_WORD.get(key) or next((VARIANTS[name] for alias, name in aliases.items() if _key(alias) == key), None)


def parse_variant(word: str, aliases: Mapping[str, str] = NO_WORDS) -> Variant:
    """Like `find_variant`, but an unknown word is refused."""
    if variant := find_variant(word, aliases):
        return variant
    raise Unreadable(
        "I know no game called “{word}”. There are: {games}.", word=excerpt(word), games=", ".join(VARIANTS)
    )
