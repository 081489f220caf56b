"""A position as someone pastes it."""

import re
from dataclasses import replace

from bot.engine import BACKGAMMON, SINGLE_GAME, Dice, Game, Illegal, Match, Phase, Unreadable, Variant, parse_position

from .gnu_id import read_gnu_id
from .xgid import read_xgid

_LONGEST = 1000
_XGID = re.compile(r"xgid ?[=:] ?(\S*)|^([-a-p]{26}:\S*)", re.IGNORECASE)
_GNU_ID = re.compile(
    r"(?:gnu ?(?:bg|backgammon)? ?(?:id ?[:=]? ?)?)?(?:position id ?: ?)?([a-z0-9+/]{14})"
    r"(?:(?: ?: ?| match id ?: ?| )([a-z0-9+/]{12}))?",
    re.IGNORECASE | re.ASCII,
)
# Phones turn two hyphens into a dash as they are typed.
_DASHES = str.maketrans({"—": "--", "–": "-", "−": "-"})


def has_ids(variant: Variant) -> bool:
    """Whether XGIDs and GNU IDs describe this game's positions."""
    return variant is BACKGAMMON


def read_position(variant: Variant, text: str, dice: Dice | None = None) -> Match:
    """A match at this position, with the mover about to roll or, given dice, to play them.

    Position text is a single game with seat 0 to move and the cube in the middle. An XGID or a GNU ID brings its
    own mover, cube, score and dice; `dice` replaces the last, and takes back a double on offer.
    """
    if len(text) > _LONGEST:
        raise Unreadable("That is too long to be a position.")
    text = " ".join(text.translate(_DASHES).split()).strip("`\"'“”«» ")
    xgid, gnu_id = _XGID.search(text), _GNU_ID.fullmatch(text)
    if (xgid or gnu_id) and not has_ids(variant):
        raise Unreadable("XGIDs and GNU IDs describe backgammon only. For this game, give the position as text.")
    if xgid:
        match = read_xgid(xgid[1] or xgid[2] or "")
    elif gnu_id:
        match = read_gnu_id(gnu_id[1], gnu_id[2])
    elif has_ids(variant) and re.fullmatch(r"[A-Za-z0-9+/]{8,}(:\S*)?", text):
        raise Unreadable("A GNU ID has 14 characters, and may go on with a colon and 12 more.")
    else:
        match = Match(variant, SINGLE_GAME, Game(parse_position(variant, text), phase=Phase.ROLL))
    if dice is None:
        return match
    if not all(1 <= die <= 6 for die in dice):
        raise Illegal("A die shows 1 to 6.")
    return replace(match, game=replace(match.game, phase=Phase.MOVE, dice=dice))
