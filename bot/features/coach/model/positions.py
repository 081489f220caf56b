"""A position that is to be judged: its code for buttons and links, and how near it is to another."""

import re
from collections.abc import Iterator
from itertools import accumulate

from bot.engine import (
    BAR,
    CHECKERS,
    ROLLS,
    VARIANTS,
    Cube,
    Game,
    Match,
    Phase,
    PlayTree,
    Position,
    Variant,
)
from bot.engine.playable import require_playable
from bot.engine.position import Side, pips
from bot.formats.ids import set_up
from bot.messaging.registry import damaged_link

# Posted buttons hold codes, so none of these may change. A new variant comes last in VARIANTS.
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_SIDE_BITS = CHECKERS + BAR
_MOST_VARIANTS, _MOST_DOUBLES, _MOST_POINTS = 16, 32, 100_000
_TURNS = ((Phase.ROLL, None), (Phase.DOUBLED, None), (Phase.BEAVERED, None), *((Phase.MOVE, dice) for dice in ROLLS))
_OWNERS = (None, 0, 1)

_CODE = re.compile(r"[0-9a-z]{1,32}")
_MOST_PIPS = 24


def position_code(match: Match) -> str:
    """The position with its game, dice, cube, score and rules, as one field of a button. Nothing is stored."""
    number = 0
    for value, radix in reversed([*_fields(match)]):
        number = number * radix + value
    code = ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        code = _DIGITS[digit] + code
    return code


def _fields(match: Match) -> Iterator[tuple[int, int]]:
    """Each number in a code with how many values it has, in the order that `position_of` takes them."""
    variant, game, position = match.variant, match.game, match.game.position
    yield [*VARIANTS.values()].index(variant), _MOST_VARIANTS
    for side in position[:2]:
        yield int("0".join("1" * count for count in side), 2), 2**_SIDE_BITS
    for point in _shared_points(variant, position.mover, position.opponent):
        yield (point in position.mover_pins) + 2 * (variant.facing[point] in position.opponent_pins), 3
    yield game.mover, 2
    yield _TURNS.index((game.phase, game.dice and (max(game.dice), min(game.dice)))), len(_TURNS)
    yield game.cube.value.bit_length() - 1, _MOST_DOUBLES
    yield _OWNERS.index(game.cube.owner), len(_OWNERS)
    for rule in (game.crawford, match.jacoby, match.beavers):
        yield rule, 2
    yield match.length, _MOST_POINTS
    for points in match.score if match.length else ():
        yield points, match.length


def position_of(code: str) -> Match:
    """The match at the position that a code holds. Anyone can write a code, so it is checked as typed text is."""
    number = int(code, len(_DIGITS)) if _CODE.fullmatch(code) else 0

    def take(radix: int) -> int:
        nonlocal number
        number, value = divmod(number, radix)
        return value

    variant = dict(enumerate(VARIANTS.values())).get(take(_MOST_VARIANTS))
    mover, opponent = (tuple(map(len, f"{take(2**_SIDE_BITS):0{_SIDE_BITS}b}".split("0"))) for _ in range(2))
    if variant is None or not sum(mover) == sum(opponent) == CHECKERS:
        raise damaged_link()
    captives = {point: take(3) for point in _shared_points(variant, mover, opponent)}
    own_pins = frozenset(point for point, whose in captives.items() if whose == 1)
    their_pins = frozenset(variant.facing[point] for point, whose in captives.items() if whose == 2)
    seat, (phase, dice) = take(2), _TURNS[take(len(_TURNS))]
    cube = Cube(2 ** take(_MOST_DOUBLES), _OWNERS[take(len(_OWNERS))])
    crawford, jacoby, beavers = (bool(take(2)) for _ in range(3))
    length = take(_MOST_POINTS)
    score = (take(length), take(length)) if length else (0, 0)
    game = Game(Position(mover, opponent, own_pins, their_pins), seat, phase, dice, cube=cube, crawford=crawford)
    return set_up(variant, game, length, score, jacoby=jacoby, beavers=beavers)


def _shared_points(variant: Variant, mover: Side, opponent: Side) -> list[int]:
    return [point for point in range(1, BAR) if mover[point] and opponent[variant.facing[point]]]


def require_open(match: Match) -> None:
    """Refuse a position in which the game has already ended, or might never end."""
    require_playable(match.variant, match.game.position)


def are_a_play_apart(first: Match, second: Match) -> bool:
    """Whether one play leads from either position to the other. It may list plays, so call it in a thread."""
    return any(
        _leads_to(earlier, position)
        for earlier, later in ((first, second), (second, first))
        for position in (later.game.position, later.game.position.flipped())
    )


def _leads_to(match: Match, result: Position) -> bool:
    """Whether the mover can reach a position with the dice on the board, or before the roll with any."""
    start, dice = match.game.position, match.game.dice
    may_follow = (
        0 < pips(start.mover) - pips(result.mover) <= _MOST_PIPS
        and all(now >= was for now, was in zip(accumulate(result.mover), accumulate(start.mover), strict=True))
        and all(now <= was for now, was in zip(result.opponent[:BAR], start.opponent[:BAR], strict=True))
    )
    return may_follow and any(
        play.result == result
        for roll in ([dice] if dice else ROLLS)
        for play in PlayTree(match.variant, start, roll).plays
    )
