"""Finding an ID in whatever was pasted around it. Labels come in every language, so IDs are known by their shape."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bot.engine import Match, Refusal, Unreadable

from .gnu_id import read_gnu_id
from .xgid import read_xgid

_XGID_LABEL = r"xgid\s?[=:]\s?"
_XGID = re.compile(rf"(?:{_XGID_LABEL}|(?<![-a-z]))([-a-p]{{26}}:[-0-9][-0-9a-z:]*)", re.IGNORECASE | re.ASCII)
_DAMAGED_XGID = re.compile(_XGID_LABEL, re.IGNORECASE)
_POSITION_ID = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{14}(?![A-Za-z0-9+/])")
_MATCH_ID = r"([A-Za-z0-9+/]{12})(?![A-Za-z0-9+/])"
_MATCH_ID_AFTER = re.compile(rf"(?:[^:：]{{0,80}}[:：]\s*|\s+){_MATCH_ID}")
_MATCH_ID_BEFORE = re.compile(rf"(?<![A-Za-z0-9+/]){_MATCH_ID}(?:\s*:|\s[^:：]{{0,60}}[:：])\s*$")
_LOST_MATCH_ID = re.compile(r":\S|[^:：]{0,80}ID[^:：\n]{0,20}[:：]")
_LABEL = re.compile(r"(?:gnu ?(?:bg|backgammon)?\s*)?(?:(?:position[- ]?)?id)?\s*[:=]?\s*$", re.IGNORECASE)
_NEAR = 100


class Found(NamedTuple):
    """An ID that has yet to be read, and the text on either side of it and its label."""

    read: Callable[[], Match]
    before: str
    after: str


def find_id(text: str) -> Found | None:
    """The first XGID, or else the first GNU ID. Where both are given, the XGID says more."""
    if xgid := _XGID.search(text):
        return Found(partial(read_xgid, xgid[1]), text[: xgid.start()], text[xgid.end() :])
    for candidate in _POSITION_ID.finditer(text):
        if _is_a_board(candidate[0]):
            return _with_match_id(candidate[0], text[: candidate.start()], text[candidate.end() :])
    return Found(partial(read_xgid, ""), "", "") if _DAMAGED_XGID.search(text) else None


def damaged_gnu_id() -> Match:
    raise Unreadable("A GNU ID has 14 characters, and may go on with a colon and 12 more.")


def _is_a_board(position_id: str) -> bool:
    """A word of 14 letters has far too many bits set to be one."""
    try:
        read_gnu_id(position_id, None)
    except Refusal:
        return False
    return True


def _with_match_id(position_id: str, before: str, after: str) -> Found:
    match_id = None
    if (found := _MATCH_ID_AFTER.match(after)) and _is_a_match_id(found[1]):
        match_id, after = found[1], after[found.end() :]
    elif (found := _MATCH_ID_BEFORE.search(before, max(len(before) - _NEAR, 0))) and _is_a_match_id(found[1]):
        match_id, before = found[1], before[: found.start()]
    elif _LOST_MATCH_ID.match(after):
        return Found(damaged_gnu_id, "", "")
    return Found(partial(read_gnu_id, position_id, match_id), before[:-_NEAR] + _LABEL.sub("", before[-_NEAR:]), after)


def _is_a_match_id(word: str) -> bool:
    """Its last character holds only the Jacoby bit and the top of a score, so no word or name ends as it does."""
    return word[-1] in "ABCDEFGH" and not (word.isalpha() and word.isupper() and "AA" not in word)
