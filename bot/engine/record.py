"""A match as it was played: what files hold, and what a review reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .events import Event, Opened
from .game import Game, Phase
from .match import Match
from .referee import apply


@dataclass(frozen=True, slots=True)
class Record:
    """The players, the state before the first throw, and every event since.

    A record of single games may hold several of them, although it is no money session.
    """

    names: tuple[str, str]
    start: Match
    events: tuple[Event, ...]

    def walk(self) -> Iterator[tuple[Match, Event, Match]]:
        """Each event with the states before and after it."""
        match = self.start
        for event in self.events:
            match = resumed(match) if isinstance(event, Opened) else match
            after = apply(match, event)
            yield match, event, after
            match = after


def resumed(match: Match) -> Match:
    """After a single game, the next one of the same record, with the score kept. Any other state as it is."""
    if not match.is_single_game or match.game.phase is not Phase.OVER:
        return match
    return replace(match, game=Game(match.variant.start), number=match.number + 1, winner=None)
