"""Which command a typed message is, on every platform where people type them."""

import re
from typing import NamedTuple

from bot.engine import BAR
from bot.engine.notation import is_play
from bot.engine.typed import folded, plain, unmarked
from bot.formats.positions import is_position
from bot.i18n.words import POINT_NAMES, meaning_of

_COMMAND = re.compile(r"/([\w\u200c\u0307]+)(?:@(\w+))?(.*)", re.DOTALL)
# So that a slip in a play gets its reason, and is never passed on as talk.
_POINT = rf"(?:[0-9]+|\b(?:{'|'.join(map(folded, POINT_NAMES))})\b)"
_BEGINS_AS_PLAY = re.compile(rf"{_POINT}\s*-")
_HAS_STEP = re.compile(rf"{_POINT}\s*(?:[/\\→]|->)|[/\\→]\s*[0-9]{{1,2}}\b")
_ONLY_POINTS = re.compile(r"[\s.,;*()x×>_|-]*")
_LETTERS = re.compile(r"[^\W\d_]+")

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
    """Return what a private message with no command means: the name of the command, and its words.

    The name is empty if it is ordinary text.
    """
    if has_file:
        return "review", ""
    if is_position(text):
        return "hint", text
    if is_code(text):
        return "join", text
    if is_play(text, POINT_NAMES) or _is_mistyped_play(folded(text)):
        return "move", text
    return "", text


def _is_mistyped_play(text: str) -> bool:
    """Whether a text has a step in it, or is nothing but several points: `l3/8 6/5`, `8 5 6 5`, `8565`."""
    points = re.findall(_POINT, text)
    is_bare = _ONLY_POINTS.fullmatch(re.sub(_POINT, "", text)) and (len(points) > 1 or re.search("[0-9]{4}", text))
    has_step = _BEGINS_AS_PLAY.match(text) or ("://" not in text and _HAS_STEP.search(text))
    return bool(is_bare or has_step or _is_worded_step(text, points))


def _is_worded_step(text: str, points: list[str]) -> bool:
    """Whether a text has only points, with signs, stray letters or a step's words: `24:16`, `24ю16`, `24 to 16`."""
    words = _LETTERS.findall(re.sub(_POINT, " ", text))
    is_on_board = all(len(point) <= 2 and int(point) <= BAR for point in points if point.isdigit())
    return len(points) > 1 and is_on_board and all(len(word) == 1 or meaning_of(word, "step") for word in words)


def is_code(text: str) -> bool:
    """Whether a message is a code and nothing else: whole or in groups of four, and with a digit or in capitals."""
    group = f"[{CODE_LETTERS}]{{4}}"
    is_spelt = re.fullmatch(rf"{group}(?:[ -]?{group}){{{CODE_LENGTH // 4 - 1}}}", plain(text).strip().upper())
    return bool(is_spelt) and (text.isupper() or any(map(str.isdigit, text)))
