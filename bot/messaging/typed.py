"""Which command a typed message is, on every platform where people type them."""

import re
from typing import NamedTuple

from bot.engine.notation import is_play
from bot.engine.typed import folded, plain, unmarked
from bot.formats.positions import is_position
from bot.i18n.words import POINT_NAMES, meaning_of

_COMMAND = re.compile(r"/([\w\u200c\u0307]+)(?:@(\w+))?(.*)", re.DOTALL)
# So that a slip in a play gets its reason, rather than the help.
_MISTYPED_PLAY = re.compile(rf"(?:[0-9]+|{'|'.join(map(folded, POINT_NAMES))})\s*[/→-]")

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 12  # 59 bits


class Typed(NamedTuple):
    """A typed command, in its parts."""

    name: str
    """In English, whichever language's alias was typed."""
    addressee: str | None
    words: str


def parse_command(text: str) -> Typed | None:
    """Split a message into its command and its words. Returns None if it does not begin with a command."""
    found = _COMMAND.match(unmarked(text).strip())
    return found and Typed(meaning_of(found[1], "command") or folded(found[1]), found[2], found[3].strip())


def implied_command(text: str, *, has_file: bool = False) -> tuple[str, str]:
    """Return what a private message with no command means: the name of the command, and its words."""
    if has_file:
        return "review", ""
    if is_position(text):
        return "hint", text
    if is_code(text):
        return "join", text
    if is_play(text, POINT_NAMES) or _MISTYPED_PLAY.match(folded(text)):
        return "move", text
    return "help", ""


def is_code(text: str) -> bool:
    """Whether a message is a code and nothing else: whole or in groups of four, and with a digit or in capitals."""
    group = f"[{CODE_LETTERS}]{{4}}"
    is_spelt = re.fullmatch(rf"{group}(?:[ -]?{group}){{{CODE_LENGTH // 4 - 1}}}", plain(text).strip().upper())
    return bool(is_spelt) and (text.isupper() or any(map(str.isdigit, text)))
