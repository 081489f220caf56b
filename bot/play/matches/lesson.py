"""What makes a match a guided first game. It is a value within the stored match, and no part of the history."""

import json
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import Phase, Step

from .snapshot import Snapshot
from .topics import LEARNER, Topic, topics_that_matter

FORMAT = 1
_TOPICS_A_TURN = 2


class Check(StrEnum):
    """A finished play waits for the coach before it enters the history, so taking it back rewrites nothing."""

    PENDING = "pending"
    DOUBTED = "doubted"


class Advice(NamedTuple):
    best: tuple[Step, ...]
    reasons: tuple[tuple[str, dict[str, int]], ...]
    """Each is a catalogue key with its values."""
    rival: tuple[Step, ...]
    """The play that the reasons compare it with."""


@dataclass(frozen=True, slots=True)
class Lesson:
    taught: tuple[Topic, ...] = ()
    """The rules of the turns that the learner has played. Until then, a turn's rules may not have been seen."""
    turn: int = 0
    """The learner's latest. The fields below are about it."""
    teaching: tuple[Topic, ...] = ()
    check: Check | None = None
    advice: Advice | None = None

    def following(self, snapshot: Snapshot) -> "Lesson":
        """At each new turn of the learner's, with the rules that matter there for the first time."""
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
