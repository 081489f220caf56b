"""A match as data for one viewer of the web board. `protocol.d.ts`, beside the page, gives the shapes."""

from .web_events import happenings, recalled
from .web_parts import Json, Viewer, lookahead, words
from .web_state import state

__all__ = ["Json", "Viewer", "happenings", "lookahead", "recalled", "state", "words"]
