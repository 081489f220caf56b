"""One moment of a game: the engine's state, and what has happened since a person last played."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cachetools import FIFOCache
from pydantic_core import from_json, to_json

from bot.engine import Dice, Event, Match, Offered, Opened, Phase, Played, Position, Rolled, Step, apply
from bot.engine.codec import dump_event, dump_match, load_event, load_match
from bot.engine.plays import drop_tree

RECAP_TURNS = 6
_RECAP_ENTRIES = 10
_RECENT: FIFOCache[str, "Snapshot"] = FIFOCache(2048)
"""By their JSON: what one tap writes, its board and the next tap read."""


class Happening(NamedTuple):
    """An event, with the dice that a play used. `forced_from` is the position before a play that made itself."""

    event: Event
    dice: Dice | None = None
    forced_from: Position | None = None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The engine's match, with what a board shows besides."""

    match: Match
    recap: tuple[Happening, ...] = ()
    """From the last turn that a person made, or the game's first throw."""
    skipped: int = 0
    """Turns that have dropped off the front of the recap."""
    picked: int | None = None
    """The checker chosen, where the buttons ask for it before its destination."""
    ready: int | None = None
    """The seat that has asked for a money session's next game."""

    def after(self, event: Event, *, forced: bool = False, by_person: bool = False) -> "Snapshot":
        """Return the snapshot after an event. A play `by_person` starts the recap afresh."""
        game, match = self.match.game, apply(self.match, event)
        if isinstance(event, Rolled | Offered):
            return replace(self, match=match)
        if isinstance(event, Played) and game.dice:
            drop_tree(match.variant, game.position, game.dice)
            happening = Happening(event, game.dice, game.position if forced else None)
        else:
            happening = Happening(event)
        if (isinstance(event, Played) and by_person) or (isinstance(event, Opened) and game.phase is Phase.OVER):
            return Snapshot(match, (happening,))
        recap, skipped = [*self.recap, happening], self.skipped
        while len(recap) > _RECAP_ENTRIES or sum(isinstance(h.event, Played) for h in recap) > RECAP_TURNS:
            skipped += isinstance(recap.pop(0).event, Played)
        return Snapshot(match, tuple(recap), skipped)

    def dumps(self) -> str:
        recap = [
            [dump_event(event), dice, before and [*before[:2], sorted(before[2]), sorted(before[3])]]
            for event, dice, before in self.recap
        ]
        fields = dump_match(self.match) | {"recap": recap, "skipped": self.skipped, "picked": self.picked}
        fields |= {} if self.ready is None else {"ready": self.ready}
        _RECENT[text := to_json(fields).decode()] = self
        return text

    @classmethod
    def loads(cls, text: str) -> "Snapshot":
        if known := _RECENT.get(text):
            return known
        fields = from_json(text)
        recap = tuple(
            Happening(load_event(event), dice and tuple(dice), before and _position(before))
            for event, dice, before in fields["recap"]
        )
        _RECENT[text] = read = cls(load_match(fields), recap, fields["skipped"], fields["picked"], fields.get("ready"))
        return read


def _position(fields: list[Any]) -> Position:
    return Position(tuple(fields[0]), tuple(fields[1]), frozenset(fields[2]), frozenset(fields[3]))


def steps_word(steps: Sequence[Step]) -> str:
    """Return steps as one field of a button."""
    return ".".join(f"{step.source}-{step.target}" for step in steps)


def read_steps(word: str) -> list[tuple[int, int]]:
    """Each step's source and target."""
    return [(int(source), int(target)) for source, target in re.findall(r"(\d+)-(\d+)", word)]
