"""The hook by which the coach adds its lines to a guided game's board."""

from collections.abc import Callable

from bot.core.hooks import Hook
from bot.i18n.text import Text

from .scenes import ShownGame

lesson_texts = Hook[Callable[[ShownGame, bool], list[Text]]]()
"""Each returns what the coach says in a guided game, given whether it is for the web board."""


def lesson_lines(shown_game: ShownGame, *, on_web: bool = False) -> list[Text]:
    return [line for lines_of in lesson_texts for line in lines_of(shown_game, on_web)]
