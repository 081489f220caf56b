"""A match as it was played: what files hold, and what a review reads."""

from collections.abc import Iterator
from dataclasses import dataclass

from .events import Event, Opened
from .game import Phase
from .match import SINGLE_GAME, Match
from .referee import apply


@dataclass(frozen=True, slots=True)
class Record:
    """The players, the state before the first throw, and every event since.

    A record of single games may hold several of them, as a money session does.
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
    """After a single game, the next one of the same session, with the score kept. Any other state as it is."""
    if match.length != SINGLE_GAME or match.game.phase is not Phase.OVER:
        return match
    game = Match.new(match.variant).game
    return Match(
        match.variant, SINGLE_GAME, game, match.score, match.number + 1, match.turn, unlimited_cube=match.unlimited_cube
    )
