"""A match as data for one viewer of the web board. `protocol.d.ts`, beside the page, gives the shapes."""

from .happenings import happenings, recalled
from .lookahead import lookahead
from .parts import Json, Onlooker, words
from .whole import state

__all__ = ["Json", "Onlooker", "happenings", "lookahead", "recalled", "state", "words"]
