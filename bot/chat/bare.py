"""What a private message with no command means, on every platform that has such messages."""

import re

from bot.engine import is_play
from bot.formats import is_position

# So that a slip in a play gets its reason, rather than the help.
_MISTYPED_PLAY = re.compile(r"(?:\d+|bar)\s*[/→-]", re.IGNORECASE)


def bare_command(text: str, *, has_file: bool = False) -> tuple[str, str]:
    """The name of the command, and its words."""
    if has_file:
        return "review", ""
    if is_position(text):
        return "hint", text
    if is_play(text) or _MISTYPED_PLAY.match(text):
        return "move", text
    return "help", ""
