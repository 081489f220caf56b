"""The score sheet: what a .mat, .sgf or .xg file says before any rule is applied, and how moves are numbered."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine import (
    Beavered,
    Declined,
    Doubled,
    Event,
    Offered,
    Opened,
    Passed,
    Position,
    Record,
    Refusal,
    Rolled,
    Step,
    Took,
    Unreadable,
)
from bot.engine.errors import N_

CUSTOM_POSITION = N_("This file sets up a position of its own. I read only games played from the start.")

_RESULT = re.compile(r"(wins?|loss?es) ([0-9]{1,9}) (?:points?|pts?)\b(.*)")

UNNAMED = ("Player 1", "Player 2")


class Claim(NamedTuple):
    """A written result: `Wins 2 points`, or the loser's `Losses 2 point`."""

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
    """Whose action it is. None for a cell that is alone in its row."""
    column: int | None = None
    """The column that a lone cell seems to be in. None if the spacing was lost, as by pasting into a web page."""
    maybe_cut_off: bool = False
    """Whether it is on a last line that has no newline."""
    boards: tuple[Position, ...] = ()
    """The position that a play left, if the file gives it, with its player as mover, in each possible reading."""

    @property
    def claim(self) -> Claim | None:
        """The result that this cell states, if it states one."""
        found = _RESULT.match(self.text)
        return Claim(found[1].startswith("win"), int(found[2]), "match" in found[3]) if found else None


@dataclass
class GameSheet:
    """One game of a sheet. `margin` is the indent of its heading."""

    number: int
    margin: int = 0
    names: tuple[str, str] | None = None
    score: tuple[int, int] | None = None
    cells: list[Cell] = field(default_factory=list)
    following: "GameSheet | None" = field(default=None, repr=False, compare=False)

    @property
    def actions(self) -> list[Cell]:
        """The cells that are rolls, plays or cube actions."""
        return [cell for cell in self.cells if not cell.claim and not cell.text.startswith("resign")]

    @property
    def last_claim(self) -> Claim | None:
        return next((cell.claim for cell in reversed(self.cells) if cell.claim), None)

    @property
    def claimed(self) -> Outcome | None:
        """The outcome that the game's last lines state. None if they do not show whose column is whose."""
        claims = [(cell, claim) for cell in self.cells if (claim := cell.claim)]
        placed = [(cell.seat, claim) for cell, claim in claims] + [(cell.column, claim) for cell, claim in claims]
        winners = (seat if claim.wins else 1 - seat for seat, claim in placed if seat is not None)
        return next((Outcome(winner, claims[-1][1].points) for winner in winners), None)

    @property
    def gained(self) -> Outcome | None:
        """The outcome that the next game's score implies."""
        if self.score is None or self.following is None or self.following.score is None:
            return None
        gains = [Outcome(seat, self.following.score[seat] - self.score[seat]) for seat in (0, 1)]
        changed = [gain for gain in gains if gain.points]
        return changed[0] if len(changed) == 1 and changed[0].points > 0 else None


@dataclass
class Sheet:
    """A whole match or session. `length` is None if the file gives none, and the keys of `tags` are in lower case."""

    length: int | None = None
    tags: dict[str, str] = field(default_factory=dict)
    games: list[GameSheet] = field(default_factory=list)

    def add(self, game: GameSheet) -> None:
        if self.games:
            self.games[-1].following = game
        self.games.append(game)

    def rule_is_on(self, tag: str) -> bool | None:
        """Whether a rule is on. None if the file does not say."""
        return {"on": True, "off": False}.get(self.tags.get(tag, "").strip().lower())


def append_cell(cells: list[Cell], seat: int, text: str) -> None:
    """Add a cell, on the row that a .mat file would give it."""
    # A .mat file has no cell for the take of a beaver, and rows are numbered alike in both.
    after_beaver = text == "takes" and [cell.text for cell in cells[-2:]] == ["doubles"] * 2
    cells.append(Cell(cells[-1].row + (seat == 0 and not after_beaver) if cells else 1, text, seat))


def _actor(event: Event) -> int | None:
    """The seat that acts: for an opening throw the one that wins it, and None for a tie."""
    if not isinstance(event, Opened):
        return event.seat
    first, second = event.dice
    return None if first == second else int(second > first)


def move_numbers(record: Record) -> list[int]:
    """For each event, its move number: the row of its game, which holds one action of each player in turn."""
    numbers = []
    row = 0
    beavered = False
    for event in record.events:
        # The take of a beaver is not written: the doubler just rolls.
        acts = isinstance(event, Rolled | Doubled | Beavered | Passed) or (isinstance(event, Took) and not beavered)
        beavered = isinstance(event, Beavered) or (beavered and isinstance(event, Offered | Declined))
        if isinstance(event, Opened):
            row, acts = 0, record.start.variant.plays_opening_dice and _actor(event) is not None
        if acts and (row == 0 or _actor(event) == 0):
            row += 1
        numbers.append(max(row, 1))
    return numbers


@contextmanager
def located(game: int, move: int, *, maybe_cut_off: bool = False) -> Iterator[None]:
    """Add the game and the move to a refusal that is raised within."""
    try:
        yield
    except Refusal as reason:
        if maybe_cut_off:
            raise Unreadable(
                "The file seems to be cut off in game {game}, move {move}: {reason}",
                game=game,
                move=move,
                reason=reason,
            ) from None
        raise locate(reason, game, move) from None


def locate(reason: Refusal, game: int, move: int) -> Unreadable:
    """The refusal, with its game and move before it."""
    return Unreadable("Game {game}, move {move}: {reason}", game=game, move=move, reason=reason)


def one_line(name: str) -> str:
    """A name without line breaks, control characters or runs of spaces."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())


def format_steps(steps: Sequence[Step]) -> str:
    """A play as files write it: one word for each die, in the order played, with 25 for the bar and 0 for off."""
    return " ".join(f"{step.source}/{step.target}{'*' * step.captures}" for step in steps)
