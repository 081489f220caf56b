"""A backgammon score sheet: what a .mat or an .sgf file says, before any rule is applied."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine import Position
from bot.engine.errors import N_

SETS_UP = N_("This file sets up a position of its own. I read only games played from the start.")

_RESULT = re.compile(r"(wins?|loss?es) ([0-9]{1,9}) (?:points?|pts?)\b(.*)")


class Claim(NamedTuple):
    """`Wins 2 points`, or the loser's `Losses 2 point`."""

    wins: bool
    points: int
    ends_match: bool


class Outcome(NamedTuple):
    winner: int
    points: int


class Cell(NamedTuple):
    """One action, in lower case, as a .mat file words it."""

    row: int
    text: str
    seat: int | None
    """Certain in a row of two cells, and None for a lone one."""
    column: int | None = None
    """Where a lone cell seems to stand. None if the file's spacing was lost, as by pasting it into a web page."""
    at_broken_end: bool = False
    boards: tuple[Position, ...] = ()
    """For an illegal play: the position that it left, with its player as mover, in each way that it may be meant."""

    @property
    def claim(self) -> Claim | None:
        found = _RESULT.match(self.text)
        return Claim(found[1].startswith("win"), int(found[2]), "match" in found[3]) if found else None


@dataclass
class GameSheet:
    number: int
    margin: int = 0
    names: tuple[str, str] | None = None
    score: tuple[int, int] | None = None
    cells: list[Cell] = field(default_factory=list)
    following: "GameSheet | None" = field(default=None, repr=False, compare=False)

    @property
    def actions(self) -> list[Cell]:
        return [cell for cell in self.cells if not cell.claim and not cell.text.startswith("resign")]

    @property
    def last_claim(self) -> Claim | None:
        return next((cell.claim for cell in reversed(self.cells) if cell.claim), None)

    @property
    def claimed(self) -> Outcome | None:
        """The outcome as the game's own last lines have it, if they show whose column is whose."""
        claims = [(cell, claim) for cell in self.cells if (claim := cell.claim)]
        placed = [(cell.seat, claim) for cell, claim in claims] + [(cell.column, claim) for cell, claim in claims]
        winners = (seat if claim.wins else 1 - seat for seat, claim in placed if seat is not None)
        return next((Outcome(winner, claims[-1][1].points) for winner in winners), None)

    @property
    def gained(self) -> Outcome | None:
        """The outcome as the next game's score has it."""
        if self.score is None or self.following is None or self.following.score is None:
            return None
        gains = [Outcome(seat, self.following.score[seat] - self.score[seat]) for seat in (0, 1)]
        changed = [gain for gain in gains if gain.points]
        return changed[0] if len(changed) == 1 and changed[0].points > 0 else None


@dataclass
class Sheet:
    length: int | None = None
    tags: dict[str, str] = field(default_factory=dict)
    games: list[GameSheet] = field(default_factory=list)

    def add(self, game: GameSheet) -> None:
        if self.games:
            self.games[-1].following = game
        self.games.append(game)

    def switch(self, tag: str) -> bool | None:
        """Whether a rule is on. None if the file does not say."""
        return {"on": True, "off": False}.get(self.tags.get(tag, "").strip().lower())
