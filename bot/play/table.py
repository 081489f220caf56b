"""A table is a stored match with its seats, from the challenge to the result. It is a value; `club` stores it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from bot.engine import Dice, Event, Match, Opened, Phase, Played, Refusal, Rolled
from storage.matches import MatchRow

from .board import Board

COMPUTER_SEAT = 1

DiceSource = Callable[[str, tuple[str, str], int], Dice]
"""From a match's seed, its players' words and the roll's index."""


class Status(StrEnum):
    WAITING = "waiting"
    LIVE = "live"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Kind(StrEnum):
    CHALLENGE = "challenge"
    """In a group, on one shared board."""
    MOVED = "moved"
    """A group's match that went on in private chats."""
    INVITATION = "invitation"
    QUEUE = "queue"
    COMPUTER = "computer"


class Remark(StrEnum):
    """Why a match was cancelled, or finished without counting."""

    WITHDRAWN = "withdrawn"
    DECLINED = "declined"
    EXPIRED = "expired"
    BY_ADMIN = "by-admin"
    BARELY_BEGUN = "barely-begun"
    PAIR_LIMIT = "pair-limit"
    HINTED = "hinted"


class Damaged(Refusal):
    """A stored match that cannot be read. Its row is left as it is."""


@dataclass(frozen=True, slots=True)
class Table:
    row: MatchRow
    board: Board
    new_events: tuple[Event, ...] = ()
    """Since it was loaded."""
    ended_games: tuple[Board, ...] = ()
    """The games that another has followed since it was loaded."""

    @classmethod
    def read(cls, row: MatchRow) -> "Table":
        try:
            return cls(row, Board.loads(row.state))
        except (ValueError, LookupError, TypeError) as error:
            raise Damaged("The stored record of match {id} cannot be read. Please tell the host.", id=row.id) from error

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def match(self) -> Match:
        return self.board.match

    @property
    def players(self) -> tuple[str | None, str | None]:
        """None for an empty seat, the computer, or a player who has been forgotten."""
        return self.row.player0, self.row.player1

    @property
    def names(self) -> tuple[str, str]:
        return self.row.name0, self.row.name1

    @property
    def is_live(self) -> bool:
        return self.row.status == Status.LIVE

    @property
    def is_waiting(self) -> bool:
        return self.row.status == Status.WAITING

    @property
    def words(self) -> tuple[str, str]:
        """What each seat mixed into the dice."""
        words = json.loads(self.row.words)
        return words.get("0", ""), words.get("1", "")

    @property
    def awaits_computer(self) -> bool:
        """Whether the computer has to play, or to answer an offer. It waits for the answer to its own."""
        game = self.match.game
        if not (self.row.level and self.is_live):
            return False
        return game.offer.seat != COMPUTER_SEAT if game.offer else game.to_act == COMPUTER_SEAT

    def is_computer(self, seat: int) -> bool:
        return bool(self.row.level) and seat == COMPUTER_SEAT

    def seat_of(self, player: str) -> int:
        """Refuses a spectator."""
        if player not in self.players:
            raise Refusal("You are not playing in this match. Start your own with /play.")
        return self.players.index(player)

    def touched_by(self, player: str) -> float:
        return self.row.touched1 if player == self.row.player1 else self.row.touched0

    def changed(self, **columns: Any) -> "Table":
        return replace(self, row=self.row._replace(**columns))

    def showing(self, match: Match, picked: int | None = None) -> "Table":
        """With a change that is no part of the history: provisional steps, or a challenge's terms."""
        return replace(self, board=replace(self.board, match=match, picked=picked))

    def after(self, event: Event, *, forced: bool = False) -> "Table":
        """With this event in its history. The engine refuses an illegal one."""
        row, ended = self.row, self.ended_games
        by_person = isinstance(event, Played) and not forced and not self.is_computer(event.seat)
        board = self.board.after(event, forced=forced, by_person=by_person)
        if isinstance(event, Opened | Rolled):
            row = row._replace(rolls=row.rolls + 1)
        elif isinstance(event, Played):
            row = row._replace(moved=row.moved | 1 << event.seat)
        if board.match.number != self.match.number:
            ended = (*ended, self.board)
        return Table(row, board, (*self.new_events, event), ended)

    def next_roll(self, dice: DiceSource) -> Dice:
        return dice(self.row.seed, self.words, self.row.rolls)

    def advanced(self, dice: DiceSource) -> "Table":
        """After everything that needs no decision: opening throws, rolls with no cube to think of, forced plays."""
        table = self
        while table.is_live and not table.match.is_over:
            match, game = table.match, table.match.game
            if game.phase in (Phase.OPENING, Phase.OVER):
                table = table.after(Opened(table.next_roll(dice)))
            elif game.phase is Phase.ROLL and not match.may_double:
                table = table.after(Rolled(game.mover, table.next_roll(dice)))
            elif game.phase is Phase.MOVE and len(match.tree.plays) == 1:
                table = table.after(Played(game.mover, match.tree.plays[0].steps), forced=True)
            else:
                break
        return table
