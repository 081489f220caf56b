"""Reads and writes plays, positions and dice as text."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from types import MappingProxyType

from .errors import Ambiguous, Illegal, Unreadable, excerpt
from .explain import why_incomplete, why_not
from .plays import Play, PlayTree, Stage, Step
from .position import BAR, HEAD, OFF, Dice, Position, Side, occupied, point_name, side_of
from .typed import folded, plain
from .variant import Variant, check_position

Leg = tuple[int, int]
"""A checker's way from one named point to the next, by one die or several."""

_LONGEST = 200
_NO_NAMES: Mapping[str, int] = MappingProxyType({})
_POINT_NAMES = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}
_WORD = re.compile(r"[^\W\d]+")
_ROLL = re.compile(r"([1-6])-?([1-6])(?:\s*:|\s+(?=\w+/))")
_SEPARATOR = re.compile(r"\s*(?:->|[-–—/\\→←>])\s*")
_MOVE = re.compile(r"([0-9]{1,2}\*?(?:/[0-9]{1,2}\*?)+)(?:\(([1-4])\))?\*?")
_NO_MOVE = {"", "cannot move", "can't move", "no move"}

_STACK = re.compile(r"(bar|[0-9]{1,2}):([0-9]{1,3}|pinned)")


def format_play(steps: Sequence[Step], numbers: Sequence[int] = range(BAR + 1)) -> str:
    """A play in standard notation, such as `24/18*/13` or `13/11(2)`. Empty for no move.

    `numbers` gives each point the number to write, where that is not the mover's own.
    """
    routes: list[list[Step]] = []
    for step in sorted(steps, key=lambda step: -step.source):
        for route in routes:
            if route[-1].target == step.source:
                route.append(step)
                break
        else:
            routes.append([step])
    routes.sort(key=lambda route: (-route[0].source, -route[-1].target))
    words = []
    for _, group in groupby(routes, key=lambda route: _format_route(route, numbers).rstrip("*")):
        alike = [_format_route(route, numbers) for route in group]
        words.append(max(alike, key=len) + (f"({len(alike)})" if len(alike) > 1 else ""))
    return " ".join(words)


def _format_route(steps: list[Step], numbers: Sequence[int]) -> str:
    """One checker's steps as one word, which names a stop only where it captures."""
    stops = [step for step in steps[:-1] if step.captures] + steps[-1:]
    names = (point_name(numbers[step.target]) + "*" * step.captures for step in stops)
    return "/".join([point_name(numbers[steps[0].source]), *names])


def parse_play(tree: PlayTree, text: str, names: Mapping[str, int] = _NO_NAMES) -> Play:
    """The legal play that the text means. `names` adds words for BAR and OFF.

    Where a checker has two routes it takes the one that does not hit. Raises Unreadable, Illegal or Ambiguous.
    """
    found: dict[Position, tuple[Step, ...]] = {}
    furthest: tuple[tuple[int, int], Stage, list[Leg]] | None = None

    def follow(stage: Stage, legs: list[Leg], steps: tuple[Step, ...], in_order: bool) -> None:
        nonlocal furthest
        progress = (-len(legs), len(steps))
        if in_order and (furthest is None or progress > furthest[0]):
            furthest = (progress, stage, legs)
        if not legs and tree.is_complete(stage):
            found.setdefault(stage[0], steps)
        for index, (source, target) in enumerate(legs):
            for step, following in tree.branches(stage):
                fits = step.source == source if in_order else source - step.source in _distances(following[1])
                if fits and _on_the_way(step, target, following[1]):
                    rest = [leg for leg in ((source, step.source), (step.target, target)) if leg[0] != leg[1]]
                    follow(following, legs[:index] + rest + legs[index + 1 :], (*steps, step), in_order)

    legs = _legs_for_roll(tree, text, names)
    follow(tree.root, legs, (), in_order=True)
    if not found:
        # 21/12 also stands for 15/12 and then 21/15, which may be legal where the other order would build a wall.
        follow(tree.root, legs, (), in_order=False)
    if not found:
        assert furthest is not None
        _, stage, legs = furthest
        raise why_not(tree, stage, *legs[0]) if legs else why_incomplete(tree, stage)
    fewest = min(map(_captive_count, found))
    plays = [Play(steps, result) for result, steps in found.items() if _captive_count(result) == fewest]
    if len(plays) > 1:
        first, second = (format_play(play.steps) for play in plays[:2])
        raise Ambiguous("That could mean {first} or {second}. Please name the stop.", first=first, second=second)
    return plays[0]


def _distances(unplayed: tuple[int, ...]) -> list[int]:
    """How far the unplayed dice can take one checker, from none of them to all."""
    return [sum(unplayed[:count]) for count in range(len(unplayed) + 1)]


def _on_the_way(step: Step, target: int, unplayed: tuple[int, ...]) -> bool:
    """Whether the checker is at `target` after this step, or can reach it with the unplayed dice."""
    left, sums = step.target - target, _distances(unplayed)
    return left in sums or (target == OFF and left < sums[-1])


def _captive_count(position: Position) -> int:
    return position.opponent[BAR] + len(position.opponent_pins)


def is_play(text: str, names: Mapping[str, int] = _NO_NAMES) -> bool:
    """Whether a message is spelt as a play, legal or not, and so is no ordinary talk."""
    try:
        _read_moves(text, names)
    except Unreadable:
        return False
    return any(map(str.isalnum, text))


def read_legs(text: str, names: Mapping[str, int] = _NO_NAMES) -> list[Leg]:
    """The legs that a play names, whatever the dice and the position."""
    legs: list[Leg] = []
    for points, times in _read_moves(text, names):
        if max(points) > BAR:
            raise Unreadable("There is no point {point}.", point=max(points))
        if any(source <= target for source, target in pairwise(points)):
            move = "/".join(map(point_name, points))
            raise Illegal("{move} goes backward: checkers travel from 24 toward 1.", move=move)
        legs += list(pairwise(points)) * times
    return legs


def _legs_for_roll(tree: PlayTree, text: str, names: Mapping[str, int]) -> list[Leg]:
    """The legs of a play, once any roll before it and its number of steps are checked against the tree's."""
    roll = _ROLL.match(folded(text[:_LONGEST]).strip())
    if roll and sorted(map(int, roll.groups())) != sorted(tree.dice):
        raise Illegal("The roll is {dice}.", dice="-".join(map(str, tree.dice)))
    legs = read_legs(text, names)
    if len(legs) > len(tree.root[1]):
        raise Illegal("That is more steps than the roll gives.")
    return legs


def _read_moves(text: str, names: Mapping[str, int]) -> list[tuple[list[int], int]]:
    """The points that each word of a play names, and how many checkers go that way."""
    unreadable = Unreadable("I cannot read “{text}” as a play. Write it like 8/5 6/5.", text=excerpt(text))
    if len(text) > _LONGEST:
        raise unreadable
    cleaned = folded(text).replace("’", "'").strip()
    if roll := _ROLL.match(cleaned):
        cleaned = cleaned[roll.end() :].strip()
    if (cleaned := cleaned.rstrip(".!")) in _NO_MOVE:
        return []
    known = _POINT_NAMES | {folded(name): point for name, point in names.items()}
    cleaned = _WORD.sub(lambda word: f" {known[word[0]]} " if word[0] in known else word[0], cleaned)
    words = re.sub(r"\s+(?=[(*])", "", _SEPARATOR.sub("/", cleaned)).replace(",", " ").replace(";", " ").split()
    if "/" not in "".join(words) and len(words) % 2 == 0:
        words = [f"{source}/{target}" for source, target in zip(words[::2], words[1::2], strict=True)]
    moves = [move for word in words if (move := _MOVE.fullmatch(word))]
    if len(moves) < len(words):
        raise unreadable
    return [(list(map(int, move[1].replace("*", "").split("/"))), int(move[2] or 1)) for move in moves]


def format_position(position: Position) -> str:
    """Position text, such as `24:2 13:5 / bar:1 12:pinned 6:5`: the mover, a slash, and the opponent."""
    mover, opponent, mover_pins, opponent_pins = position
    return f"{_format_side(mover, mover_pins)} / {_format_side(opponent, opponent_pins)}"


def _format_side(side: Side, pins: frozenset[int]) -> str:
    return " ".join(f"{point_name(p)}:{'pinned' if p in pins else side[p]}" for p in occupied(side)) or "-"


def parse_position(variant: Variant, text: str) -> Position:
    """Read a position that is possible in this variant. Checkers that are not listed are off."""
    halves = plain(text).lower().split("/")
    if len(halves) != 2 or not all(half.strip() for half in halves):
        raise Unreadable("A position is two sides with a slash between them, such as 24:2 13:5 / 6:5 bar:1.")
    (mover, mover_pins), (opponent, opponent_pins) = map(_parse_side, halves)
    position = Position(mover, opponent, mover_pins, opponent_pins)
    check_position(variant, position)
    return position


def _parse_side(text: str) -> tuple[Side, frozenset[int]]:
    counts: dict[int, int] = {}
    pins = set()
    for word in [] if text.strip() == "-" else text.replace(",", " ").split():
        stack = _STACK.fullmatch(word)
        if not stack:
            raise Unreadable("I cannot read “{text}” in the position. Write point:count.", text=excerpt(word))
        point = BAR if stack[1] == "bar" else int(stack[1])
        if stack[1] != "bar" and not OFF < point <= HEAD:
            raise Unreadable("There is no point {point}.", point=point)
        if point in counts:
            raise Unreadable("Point {point} is listed twice for one side.", point=point_name(point))
        if stack[2] == "pinned":
            pins.add(point)
        counts[point] = 1 if point in pins else int(stack[2])
    return side_of(counts), frozenset(pins)


def parse_dice(text: str) -> Dice:
    """Read `31`, `3-1`, `3,1` or `3 1`, in the digits of any script."""
    found = re.fullmatch(r"([1-6])\s*[-,:/x–]?\s*([1-6])", plain(text).strip())
    if not found:
        raise Unreadable("“{text}” is not a roll. Give two dice from 1 to 6, such as 31.", text=excerpt(text))
    return int(found[1]), int(found[2])
