"""A match as it was played: what files hold, and what a review reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .events import Event, Opened
from .match import Game, Match, Phase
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
    """The match moved on to its next game, with the score kept, if it is a finished single game. Otherwise as it is."""
    if not match.is_single_game or match.game.phase is not Phase.OVER:
        return match
    return replace(match, game=Game(match.variant.start), number=match.number + 1, winner=None)
