"""The rules that a first game teaches, and when each of them matters."""

import json
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import BAR, OFF, Phase, Played, PlayTree, Step
from bot.engine.plays import CLOSED, try_step
from bot.engine.position import HOME, occupied, rearmost
from bot.engine.shots import blots, shots
from bot.engine.variant import Contact, Limit
from bot.engine.variants.long_nardy import head_rule, wall_rule
from bot.engine.variants.tavla import hit_and_run_rule

from .snapshot import Snapshot

LEARNER = 0

FORMAT = 1
_TOPICS_A_TURN = 2


class Topic(StrEnum):
    """A rule that a guided game teaches. The most pressing comes first."""

    GOAL = "goal"
    DICE = "dice"
    BAR = "bar"
    CAPTIVE = "captive"
    HEAD = "head"
    WALL = "wall"
    HIT_AND_RUN = "hit-and-run"
    BEARING_OFF = "bearing-off"
    DOUBLE = "double"
    CAPTURE = "capture"
    PART_OF_A_ROLL = "part-of-a-roll"
    FORCED = "forced"
    CLOSED = "closed"
    SHARED = "shared"
    BLOT = "blot"
    COMING_HOME = "coming-home"
    GAMMON = "gammon"


def topics_that_matter(snapshot: Snapshot) -> list[Topic]:
    """Return the rules that the learner needs to play this roll, or to follow what has just happened."""
    match = snapshot.match
    variant, tree, position = match.variant, match.tree, match.game.position
    steps = [step for play in tree.plays for step in play.steps]
    plays = [(event, dice, forced) for event, dice, forced in snapshot.recap if isinstance(event, Played) and dice]
    was_caught = any(step.captures for play, _, _ in plays if play.seat != LEARNER for step in play.steps)
    rolls = [
        (len(tree.plays[0].steps), tree.dice),
        *((len(p.steps), dice) for p, dice, _ in plays if p.seat == LEARNER),
    ]
    broken = _limits_in_the_way(tree)
    matters = {
        Topic.GOAL: True,
        Topic.DICE: True,
        Topic.BAR: variant.contact is Contact.HIT and (was_caught or position.mover[BAR]),
        Topic.CAPTIVE: variant.contact is Contact.PIN and (was_caught or position.mover_pins),
        Topic.HEAD: head_rule in broken,
        Topic.WALL: wall_rule in broken,
        Topic.HIT_AND_RUN: hit_and_run_rule in broken,
        Topic.BEARING_OFF: position.mover[OFF] or any(step.target == OFF for step in steps),
        Topic.DOUBLE: any(first == second for _, (first, second) in rolls),
        Topic.CAPTURE: any(step.captures for step in steps),
        Topic.PART_OF_A_ROLL: any(played < len(variant.dice_to_play(dice)) for played, dice in rolls),
        Topic.FORCED: any(forced and play.seat == LEARNER for play, _, forced in plays),
        Topic.CLOSED: _meets_a_closed_point(tree),
        Topic.SHARED: any(_joins_enemies(tree, step) for step in steps),
        Topic.BLOT: variant.contact is not Contact.BLOCK and _risks_a_blot(tree),
        Topic.COMING_HOME: 0 < sum(position.mover[HOME + 1 :]) <= HOME,
        Topic.GAMMON: variant.scoring.gammon and position.opponent[OFF] and not position.mover[OFF],
    }
    return [topic for topic in Topic if matters[topic]]


def _limits_in_the_way(tree: PlayTree) -> set[Limit]:
    """Those of the variant's own rules that forbid some step of this turn."""
    free, found = replace(tree.variant, limits=()), set[Limit]()
    for position, unplayed in tree.stages if tree.variant.limits else ():
        for source in occupied(position.mover):
            for die in set(unplayed):
                outcome = try_step(free, tree.start, tree.dice, position, rearmost(position.mover), source, die)
                if not isinstance(outcome, str):
                    found |= {limit for limit in tree.variant.limits if limit(tree.start, tree.dice, outcome[1])}
    return found


def _meets_a_closed_point(tree: PlayTree) -> bool:
    start, points = tree.start, occupied(tree.start.mover)
    return any(
        try_step(tree.variant, start, tree.dice, start, points[0], source, die) == CLOSED
        for source in points
        for die in tree.dice
    )


def _joins_enemies(tree: PlayTree, step: Step) -> bool:
    return step.target != OFF and tree.start.opponent[tree.variant.facing[step.target]] > 1


def _risks_a_blot(tree: PlayTree) -> bool:
    """Whether the roll's first play leaves a blot that can be hit. Counting shots is too slow for every play."""
    result = tree.plays[0].result
    return shots(tree.variant, result, blots(tree.variant, result)) > 0


class Check(StrEnum):
    """How far the coach is with a finished play. It is not yet in the history, so taking it back rewrites nothing."""

    PENDING = "pending"
    DOUBTED = "doubted"


class Advice(NamedTuple):
    """The best play, and why it is better than another."""

    best: tuple[Step, ...]
    reasons: tuple[tuple[str, dict[str, int]], ...]
    """Each is a catalogue key with its values."""
    rival: tuple[Step, ...]
    """The play that the reasons compare it with."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """The state of a guided game: what has been taught, and what the coach says of this turn."""

    taught: tuple[Topic, ...] = ()
    """The rules of the turns that the learner has played. Until then, a turn's rules may not have been seen."""
    turn: int = 0
    """The learner's latest. The fields below are about it."""
    teaching: tuple[Topic, ...] = ()
    check: Check | None = None
    advice: Advice | None = None

    def following(self, snapshot: Snapshot) -> "Lesson":
        """Return the lesson for this state. A learner's new turn teaches the rules that first matter there."""
        match = snapshot.match
        taught = self.taught if match.turn == self.turn else tuple(dict.fromkeys((*self.taught, *self.teaching)))
        if match.game.phase is not Phase.MOVE or match.game.mover != LEARNER:
            return Lesson(taught, self.turn)
        if match.turn == self.turn:
            return self
        new = tuple(topic for topic in topics_that_matter(snapshot) if topic not in taught)
        return Lesson(taught, match.turn, new[: _TOPICS_A_TURN + (Topic.GOAL in new)])

    def unchecked(self) -> "Lesson":
        return replace(self, check=None)

    def dumps(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "Lesson":
        stored = json.loads(text)
        if stored["format"] != FORMAT:
            raise ValueError(f"unknown lesson format {stored['format']!r}")
        taught, teaching = (tuple(map(Topic, stored[name])) for name in ("taught", "teaching"))
        check, advice = stored["check"] and Check(stored["check"]), stored["advice"]
        if advice:
            best, rival = (tuple(map(Step._make, steps)) for steps in advice[::2])
            advice = Advice(best, tuple(map(tuple, advice[1])), rival)
        return cls(taught, stored["turn"], teaching, check, advice)
