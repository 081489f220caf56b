"""The kind of a position, from facts on the board alone. docs/players/coach.md lists the rules."""

from bot.engine import Position, Variant
from bot.engine.errors import N_
from bot.engine.position import BAR, HEAD, HOME, Side, pips, rearmost

KINDS = {
    "opening": N_("Opening"),
    "middle": N_("Middle game"),
    "holding": N_("Holding game"),
    "blitz": N_("Attack"),
    "prime": N_("Prime"),
    "backgame": N_("Backgame"),
    "head": N_("Leaving the head"),
    "home": N_("Coming home"),
    "race": N_("Race"),
    "bearoff": N_("Bear-off"),
}

_HALF = 12
_OPENING_PIPS = 30
_SAME_WAY_OPENING_PIPS = 60
_BACKGAME_PIPS = 50
_FAR_HOME = range(BAR - HOME, BAR)


def kind_of(variant: Variant, position: Position) -> str:
    """The kind of a position for its mover, who is the one to decide."""
    if rearmost(position.mover) <= HOME:
        return "bearoff"
    travelled = pips(variant.start.mover) - min(pips(position.mover), pips(position.opponent))
    return (_same_way_kind if variant.same_way else _opposed_kind)(variant, position, travelled)


def _same_way_kind(variant: Variant, position: Position, travelled: int) -> str:
    if max(rearmost(position.mover), rearmost(position.opponent)) <= _HALF:
        return "race"
    if travelled <= _SAME_WAY_OPENING_PIPS:
        return "opening"
    if any(_has_prime(variant, side, 5) for side in (position, position.flipped())):
        return "prime"
    return "head" if position.mover[HEAD] else "home"


def _opposed_kind(variant: Variant, position: Position, travelled: int) -> str:
    sides = position, position.flipped()
    if rearmost(position.mover) + rearmost(position.opponent) < BAR:
        return "race"
    if any(_points(side.mover, _FAR_HOME) >= 2 and _deficit(side) >= _BACKGAME_PIPS for side in sides):
        return "backgame"
    if any(_is_attacked(side) for side in sides):
        return "blitz"
    if any(_has_prime(variant, side, 4) for side in sides):
        return "prime"
    if travelled <= _OPENING_PIPS:
        return "opening"
    anchors = range(BAR - HOME - 1, BAR)
    if any(_points(side.mover, anchors) and rearmost(side.opponent) < anchors.start for side in sides):
        return "holding"
    return "middle"


def _points(side: Side, among: range) -> int:
    return sum(side[point] >= 2 for point in among)


def _deficit(position: Position) -> int:
    return pips(position.mover) - pips(position.opponent)


def _is_attacked(position: Position) -> bool:
    """Whether the mover is hit or pinned, with no anchor, against three or more home points."""
    is_caught = bool(position.mover[BAR] or position.mover_pins)
    return is_caught and not _points(position.mover, _FAR_HOME) and _points(position.opponent, range(1, HOME + 1)) >= 3


def _has_prime(variant: Variant, position: Position, length: int) -> bool:
    """Whether the opponent holds this many points in a row in front of one of the mover's checkers."""
    path = range(1, rearmost(position.mover))
    closed = bytes(position.opponent[variant.facing[point]] in variant.closed_by for point in path)
    return bytes([True] * length) in closed
