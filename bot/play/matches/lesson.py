"""What makes a match a guided first game. It is a value within the stored match, and no part of the history."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import Phase, Step

from .snapshot import Snapshot
from .topics import LEARNER, Topic, topics_that_matter

_TOPICS_A_TURN = 2


class Check(StrEnum):
    """A finished play waits for the coach before it enters the history, so taking it back rewrites nothing."""

    PENDING = "pending"
    DOUBTED = "doubted"


class Advice(NamedTuple):
    best: tuple[Step, ...]
    reasons: tuple[tuple[str, dict[str, int]], ...]
    """Each is a catalogue key with its values."""


@dataclass(frozen=True, slots=True)
class Lesson:
    taught: tuple[Topic, ...] = ()
    turn: int = 0
    """The learner's latest. The fields below are about it."""
    teaching: tuple[Topic, ...] = ()
    check: Check | None = None
    advice: Advice | None = None

    def following(self, snapshot: Snapshot) -> "Lesson":
        """At each new turn of the learner's, with the rules that matter there for the first time."""
        match = snapshot.match
        if match.game.phase is not Phase.MOVE or match.game.mover != LEARNER:
            return Lesson(self.taught, self.turn)
        if match.turn == self.turn:
            return self
        new = tuple(topic for topic in topics_that_matter(snapshot) if topic not in self.taught)
        teaching = new[: _TOPICS_A_TURN + (Topic.GOAL in new)]
        return Lesson((*self.taught, *teaching), match.turn, teaching)

    def unchecked(self) -> "Lesson":
        return replace(self, check=None)

    def dumps(self) -> str:
        return json.dumps([self.taught, self.turn, self.teaching, self.check, self.advice], separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "Lesson":
        taught, turn, teaching, check, advice = json.loads(text)
        if advice:
            advice = Advice(tuple(map(Step._make, advice[0])), tuple(map(tuple, advice[1])))
        return cls(tuple(map(Topic, taught)), turn, tuple(map(Topic, teaching)), check and Check(check), advice)
