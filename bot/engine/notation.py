"""Plays as people and programs write them."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from .errors import Ambiguous, Illegal, Unreadable, excerpt
from .explain import why_incomplete, why_not
from .plays import Play, PlayTree, Stage
from .position import BAR, OFF, Position, point_name
from .steps import Step
from .typed import NO_WORDS, folded

Leg = tuple[int, int]
"""A checker's way from one named point to the next, by one die or several."""

_LONGEST = 200
_NAMES = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}
_WORD = re.compile(r"[^\W\d]+")
_ROLL = re.compile(r"([1-6])-?([1-6])\s*:")
_JOINT = re.compile(r"\s*(?:->|[-–—/\\→←>])\s*")
_MOVE = re.compile(r"([0-9]{1,2}\*?(?:/[0-9]{1,2}\*?)+)(?:\(([1-4])\))?\*?")
_NO_MOVE = {"", "cannot move", "can't move", "no move"}


def format_play(steps: Sequence[Step], numbers: Sequence[int] = range(BAR + 1)) -> str:
    """Standard notation, such as `24/18*/13` or `13/11(2)`. Empty for no move.

    `numbers` gives each point the number to write, where that is not the mover's own.
    """
    journeys: list[list[Step]] = []
    for step in sorted(steps, key=lambda step: -step.source):
        for journey in journeys:
            if journey[-1].target == step.source:
                journey.append(step)
                break
        else:
            journeys.append([step])
    journeys.sort(key=lambda journey: (-journey[0].source, -journey[-1].target))
    words = []
    for _, group in groupby(journeys, key=lambda journey: _journey(journey, numbers).rstrip("*")):
        alike = [_journey(journey, numbers) for journey in group]
        words.append(max(alike, key=len) + (f"({len(alike)})" if len(alike) > 1 else ""))
    return " ".join(words)


def _journey(steps: list[Step], numbers: Sequence[int]) -> str:
    stops = [step for step in steps[:-1] if step.captures] + steps[-1:]
    names = (point_name(numbers[step.target]) + "*" * step.captures for step in stops)
    return "/".join([point_name(numbers[steps[0].source]), *names])


def parse_play(tree: PlayTree, text: str, names: Mapping[str, int] = NO_WORDS) -> Play:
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
                fits = step.source == source if in_order else source - step.source in _sums(following[1])
                if fits and _on_the_way(step, target, following[1]):
                    rest = [leg for leg in ((source, step.source), (step.target, target)) if leg[0] != leg[1]]
                    follow(following, legs[:index] + rest + legs[index + 1 :], (*steps, step), in_order)

    legs = _legs_for(tree, text, names)
    follow(tree.root, legs, (), in_order=True)
    if not found:
        # 21/12 also stands for 15/12 and then 21/15, which may be legal where the other order would build a wall.
        follow(tree.root, legs, (), in_order=False)
    if not found:
        assert furthest is not None
        _, stage, legs = furthest
        raise why_not(tree, stage, *legs[0]) if legs else why_incomplete(tree, stage)
    fewest = min(map(_captured, found))
    plays = [Play(steps, result) for result, steps in found.items() if _captured(result) == fewest]
    if len(plays) > 1:
        first, second = (format_play(play.steps) for play in plays[:2])
        raise Ambiguous("That could mean {first} or {second}. Please name the stop.", first=first, second=second)
    return plays[0]


def _sums(unplayed: tuple[int, ...]) -> list[int]:
    return [sum(unplayed[:count]) for count in range(len(unplayed) + 1)]


def _on_the_way(step: Step, target: int, unplayed: tuple[int, ...]) -> bool:
    left, sums = step.target - target, _sums(unplayed)
    return left in sums or (target == OFF and left < sums[-1])


def _captured(position: Position) -> int:
    return position.opponent[BAR] + len(position.opponent_pins)


def is_play(text: str, names: Mapping[str, int] = NO_WORDS) -> bool:
    """Whether a message is spelt as a play, legal or not, and so is no ordinary talk."""
    try:
        _moves(text, names)
    except Unreadable:
        return False
    return any(map(str.isalnum, text))


def read_legs(text: str, names: Mapping[str, int] = NO_WORDS) -> list[Leg]:
    """What a play says, whatever the dice and the position."""
    legs: list[Leg] = []
    for points, times in _moves(text, names):
        if max(points) > BAR:
            raise Unreadable("There is no point {point}.", point=max(points))
        if any(source <= target for source, target in pairwise(points)):
            move = "/".join(map(point_name, points))
            raise Illegal("{move} goes backward: checkers travel from 24 toward 1.", move=move)
        legs += list(pairwise(points)) * times
    return legs


def _legs_for(tree: PlayTree, text: str, names: Mapping[str, int]) -> list[Leg]:
    roll = _ROLL.match(folded(text[:_LONGEST]).strip())
    if roll and sorted(map(int, roll.groups())) != sorted(tree.dice):
        raise Illegal("The roll is {dice}.", dice="-".join(map(str, tree.dice)))
    legs = read_legs(text, names)
    if len(legs) > len(tree.root[1]):
        raise Illegal("That is more steps than the roll gives.")
    return legs


def _moves(text: str, names: Mapping[str, int]) -> list[tuple[list[int], int]]:
    """The points that each word of a play names, and how many checkers go that way."""
    unreadable = Unreadable("I cannot read “{text}” as a play. Write it like 8/5 6/5.", text=excerpt(text))
    if len(text) > _LONGEST:
        raise unreadable
    plain = folded(text).replace("’", "'").strip()
    if roll := _ROLL.match(plain):
        plain = plain[roll.end() :].strip()
    if plain.rstrip(".") in _NO_MOVE:
        return []
    known = _NAMES | {folded(name): point for name, point in names.items()}
    plain = _WORD.sub(lambda word: f" {known[word[0]]} " if word[0] in known else word[0], plain)
    words = re.sub(r"\s+(?=[(*])", "", _JOINT.sub("/", plain)).replace(",", " ").replace(";", " ").split()
    if "/" not in "".join(words) and len(words) % 2 == 0:
        words = [f"{source}/{target}" for source, target in zip(words[::2], words[1::2], strict=True)]
    moves = [move for word in words if (move := _MOVE.fullmatch(word))]
    if len(moves) < len(words):
        raise unreadable
    return [(list(map(int, move[1].replace("*", "").split("/"))), int(move[2] or 1)) for move in moves]
