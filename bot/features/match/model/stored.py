"""A match with its seats, from the challenge to the result. It is a value; a transaction saves it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from bot.computer import Level
from bot.core.people import Chat
from bot.core.store import DiceSource
from bot.engine import Conceded, Dice, Event, Match, Opened, Phase, Played, Refusal, Rolled
from bot.engine.clock import Clock
from bot.engine.plays import can_move
from bot.engine.position import pips

from .lesson import Check, Lesson
from .snapshot import Snapshot

COMPUTER_SEAT = 1
PAIR_LIMIT = 10
"""Rated results between the same two people in any 24 hours."""
PAIR_GAIN = 150
"""The most that one player gains from another in any 24 hours, over all tables."""
_MOST_FORCED_EVENTS = 5000
"""Rolls and plays in a row with nobody to ask. They are made on the event loop, so they must end."""


class Status(StrEnum):
    WAITING = "waiting"
    LIVE = "live"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Origin(StrEnum):
    """How the players came together."""

    CHALLENGE = "challenge"
    INVITATION = "invitation"
    QUEUE = "queue"
    DIRECT = "direct"
    """Its player started it, with nobody to ask."""
    ARRANGED = "arranged"
    """Someone else seated both."""


class Place(StrEnum):
    """Where a match is played."""

    SHARED = "shared"
    """On one board in a group."""
    PRIVATE = "private"
    """Each player on a board of their own."""


class EndReason(StrEnum):
    """Why a match was cancelled, or finished without counting."""

    WITHDRAWN = "withdrawn"
    DECLINED = "declined"
    EXPIRED = "expired"
    RESTORED = "restored"
    """It was waiting in a backup that has been restored."""
    BY_ADMIN = "by-admin"
    BARELY_BEGUN = "barely-begun"
    PAIR_LIMIT = "pair-limit"
    HINTED = "hinted"
    FRIENDLY = "friendly"
    PAIR_GAIN = "pair-gain"
    UNTIMED = "untimed"
    ABANDONED = "abandoned"
    """Nobody moved for a month in a match with no time limit."""
    OUT_OF_REACH = "out-of-reach"
    """A player's platform stayed down."""
    NO_SHOW = "no-show"
    OVERTIME = "overtime"
    """A tournament's deadline passed."""
    BY_DIRECTOR = "by-director"
    OVER_THE_BOARD = "over-the-board"
    """A reported result has settled its pairing."""
    NOT_AGREED = "not-agreed"
    """A director confirmed its reported result, and the opponent has not."""


class Overruled(StrEnum):
    """How a result was taken back."""

    VOIDED = "voided"
    REPLAYED = "replayed"
    AWARDED = "awarded"
    SET_ASIDE = "set-aside"
    """It followed, in a bracket, from a result that was changed."""


class Overruling(NamedTuple):
    """Who took a result back, and how."""

    how: Overruled
    by: str | None
    """None, with no name, for someone who has been forgotten."""
    name: str
    winner: int | None = None
    """The seat that it was awarded to."""


class Timer(StrEnum):
    """What the bot itself must do next about a match."""

    EXPIRE = "expire"
    COMPUTER = "computer"
    RETRY = "retry"
    """The computer failed, and will be asked again."""
    REMIND = "remind"
    WARN = "warn"
    TIME_UP = "time-up"
    """The slow player has been warned."""
    FORFEIT = "forfeit"
    """The time is up, and the opponent may claim the match."""
    FLAG = "flag"
    """A game clock runs out."""
    NEXT_GAME = "next-game"
    """The countdown between two games of a clocked match ends."""


class Due(NamedTuple):
    """A match's next timer, and when it runs out."""

    timer: Timer
    at: float
    """In uptime, like `since`."""
    since: float = 0
    """When the wait for it began."""
    version: int = 0
    """The wait counts only once the player's board has shown this version."""


class Seat(NamedTuple):
    """One side of a match, and its player."""

    player: str | None = None
    """None for an empty seat, the computer, or a player who has been forgotten."""
    name: str = ""
    touched: float = 0
    """When its player last acted here."""
    has_moved: bool = False
    """Whether it has made a play itself."""
    auto_roll: bool = False
    holds_roll: bool = False
    """Whether it has asked to stop before its next roll, to think of doubling."""
    series: int = 0
    """Its wins in the run of rematches that led to this one."""


class MatchDice(NamedTuple):
    """What a match's rolls are computed from, and how many have been made."""

    seed: str
    words: Mapping[str, str]
    """What players have mixed in: by player while the match waits, and by seat afterwards."""
    rolls: int = 0

    @property
    def seat_words(self) -> tuple[str, str]:
        return self.words.get("0", ""), self.words.get("1", "")


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """The engine's match, with everything that the bot stores about it."""

    id: int
    snapshot: Snapshot
    seats: tuple[Seat, Seat]
    dice: MatchDice
    origin: Origin
    place: Place
    chat: Chat
    """Where it began."""
    pace: str
    created_at: float
    level: Level | None = None
    """The computer's, if that is the opponent."""
    language: str | None = None
    """For its board in a group that has not chosen one."""
    status: Status = Status.WAITING
    invited: str | None = None
    """Who alone may accept: a player's id, or a lower-case @username."""
    code: str | None = None
    friendly: bool = False
    untimed: bool = False
    """Whether it began where the bot could not warn both players. It then has no time limit, and is not rated."""
    reported: bool = False
    """Whether it was played over the board. It then has a score, and no rolls or moves."""
    hinted: bool = False
    lesson: Lesson | None = None
    """Set in a guided game."""
    start: Match | None = None
    """Its first state, if it was played on from a set position."""
    clock: Clock | None = None
    end_reason: EndReason | None = None
    rated_at_deadline: bool = False
    """Whether a tournament's ruling on it, unfinished, was rated."""
    taken_back: bool = False
    """Whether its result no longer counts."""
    overruling: Overruling | None = None
    due: Due | None = None
    ended_at: float | None = None
    version: int = 1
    """Rises with every change."""
    public_version: int = 1
    """The last version that changed more than the mover's provisional steps."""
    steps_version: int = 1
    """The last version that changed anything that a board shows."""
    events: int = 0
    """How many are stored."""
    last_events: tuple[Event, ...] = field(default=(), compare=False)
    """The last few of those, if this is straight from the change that stored them."""
    new_events: tuple[Event, ...] = ()
    """Since it was loaded."""
    ended_games: tuple[Snapshot, ...] = ()
    """The games that another has followed since it was loaded."""

    @property
    def match(self) -> Match:
        return self.snapshot.match

    @property
    def players(self) -> tuple[str | None, str | None]:
        return self.seats[0].player, self.seats[1].player

    @property
    def names(self) -> tuple[str, str]:
        return self.seats[0].name, self.seats[1].name

    @property
    def series(self) -> tuple[int, int]:
        """Each seat's wins in the run of rematches, with this one once it is decided."""
        return self.seats[0].series + (self.match.winner == 0), self.seats[1].series + (self.match.winner == 1)

    @property
    def is_live(self) -> bool:
        return self.status is Status.LIVE

    @property
    def is_waiting(self) -> bool:
        return self.status is Status.WAITING

    @property
    def has_begun(self) -> bool:
        return self.dice.rolls > 0 or (self.start is not None and not self.is_waiting)

    @property
    def has_play(self) -> bool:
        """Whether anyone has made a play of their own choice, so that there is something to review."""
        return self.match.number > 1 or any(seat.has_moved for seat in self.seats)

    @property
    def has_ended(self) -> bool:
        return self.ended_at is not None

    @property
    def names_its_award(self) -> bool:
        """Whether its result was taken back by an award, and so says whom that went to."""
        return self.overruling is not None and self.overruling.how is Overruled.AWARDED

    @property
    def between_games(self) -> bool:
        """Whether the next game waits for both players to be ready, as in a money session or with a clock."""
        match = self.match
        return self.is_live and match.game.phase is Phase.OVER and not match.is_over and bool(match.money or self.clock)

    @property
    def counts_down(self) -> bool:
        """Whether the next game will begin by itself. A session's never does, since either player may stop there."""
        return self.between_games and not self.match.money

    @property
    def absent(self) -> tuple[int, ...]:
        """The seats whose players were called to it, and have not yet come."""
        return tuple(seat for seat in (0, 1) if self.origin is Origin.ARRANGED and not self.seats[seat].touched)

    @property
    def timer(self) -> Timer | None:
        return self.due.timer if self.due else None

    @property
    def awaits_computer(self) -> bool:
        """Whether the computer has to play, to judge a learner's play, or to answer another's offer."""
        game = self.match.game
        if not (self.level and self.is_live) or self.between_games:
            return False
        return self.awaits_coach or (game.offer.seat != COMPUTER_SEAT if game.offer else game.to_act == COMPUTER_SEAT)

    @property
    def awaits_coach(self) -> bool:
        return self.is_live and self.lesson is not None and self.lesson.check is Check.PENDING

    @property
    def computer_is_thinking(self) -> bool:
        return self.timer is Timer.COMPUTER

    def awaits(self, seat: int) -> bool:
        """Whether it is this seat's turn. Between games that is everyone's who is not yet ready."""
        return self.is_live and (self.snapshot.ready != seat if self.between_games else self.match.game.to_act == seat)

    def is_computer(self, seat: int) -> bool:
        return self.level is not None and seat == COMPUTER_SEAT

    def seat_of(self, player: str) -> int:
        """Return a player's seat. Refuses a spectator."""
        if player not in self.players:
            raise Refusal("You are not playing in this match. Start your own with /play.")
        return self.players.index(player)

    def with_seat(self, number: int, seat: Seat) -> "StoredMatch":
        return replace(self, seats=(self.seats[0], seat) if number else (seat, self.seats[1]))

    def showing(self, match: Match, picked: int | None = None) -> "StoredMatch":
        """Return it with a change that is no part of the history: provisional steps, or a challenge's terms."""
        snapshot = replace(self.snapshot, match=match, picked=picked)
        return replace(self, snapshot=snapshot, lesson=self.lesson and self.lesson.unchecked())

    def after(self, event: Event, *, forced: bool = False) -> "StoredMatch":
        """Return it with this event in its history. The engine refuses an illegal one."""
        by_person = isinstance(event, Played) and not forced and not self.is_computer(event.seat)
        snapshot = self.snapshot.after(event, forced=forced, by_person=by_person)
        stored = replace(
            self,
            snapshot=snapshot,
            lesson=self.lesson and self.lesson.unchecked(),
            dice=self.dice._replace(rolls=self.dice.rolls + 1) if isinstance(event, Opened | Rolled) else self.dice,
            new_events=(*self.new_events, event),
            ended_games=self.ended_games + (self.snapshot,) * (snapshot.match.number != self.match.number),
        )
        if isinstance(event, Played) and not forced and not self.seats[event.seat].has_moved:
            return stored.with_seat(event.seat, self.seats[event.seat]._replace(has_moved=True))
        if isinstance(event, Rolled) and self.seats[event.seat].holds_roll:
            return stored.with_seat(event.seat, self.seats[event.seat]._replace(holds_roll=False))
        return stored

    def next_roll(self, source: DiceSource) -> Dice:
        return source(self.dice.seed, self.dice.seat_words, self.dice.rolls)

    def with_next_game(self, source: DiceSource) -> "StoredMatch":
        """Return it with the next game's opening throw made."""
        stored = self
        if self.match.money:  # Each of its games is rated, or not, by itself.
            first, second = (seat._replace(has_moved=False) for seat in self.seats)
            stored = replace(self, seats=(first, second), end_reason=None, hinted=False)
        return stored.after(Opened(stored.next_roll(source)))

    def conceded(self, seat: int, source: DiceSource) -> "StoredMatch":
        """Return it given up by this seat. A match's record needs a game to concede, so a countdown ends first."""
        return (self.with_next_game(source) if self.counts_down else self).after(Conceded(seat))

    def advanced(self, source: DiceSource) -> "StoredMatch":
        """Return it after all that needs no decision: opening throws, rolls with no cube to use, forced plays."""
        stored = self
        while stored.is_live and not (stored.match.is_over or stored.between_games):
            if len(stored.new_events) - len(self.new_events) >= _MOST_FORCED_EVENTS:
                raise Refusal("No game reaches that position: neither side can ever move.")
            match, game = stored.match, stored.match.game
            if game.phase in (Phase.OPENING, Phase.OVER):
                stored = stored.after(Opened(stored.next_roll(source)))
            elif game.phase is Phase.ROLL and not stored._asks_before_roll():
                stored = stored.after(Rolled(game.mover, stored.next_roll(source)))
            elif game.phase is Phase.MOVE and match.tree.is_forced and not stored._is_first_play():
                stored = stored.after(Played(game.mover, match.tree.plays[0].steps), forced=True)
            else:
                break
        return replace(stored, lesson=stored.lesson.following(stored.snapshot)) if stored.lesson else stored

    def _is_first_play(self) -> bool:
        """Whether a person is to make their first play of the game. It is left to them even if it is forced."""
        match = self.match
        at_start = match.game.position.mover == match.variant.start.mover or match == self.start
        return at_start and bool(match.tree.plays[0].steps) and not self.is_computer(match.game.mover)

    def _asks_before_roll(self) -> bool:
        match = self.match
        seat = self.seats[match.game.mover]
        return match.may_double and (
            seat.holds_roll or (not seat.auto_roll and can_move(match.variant, match.game.position))
        )

    def cancelled(self, why: EndReason, now: float) -> "StoredMatch":
        """Return it ended with no result, and without any dice words that are still filed under players' ids."""
        dice = self.dice._replace(words={}) if self.is_waiting else self.dice
        return replace(self, status=Status.CANCELLED, end_reason=why, ended_at=now, dice=dice)


def leader(stored: StoredMatch) -> int:
    """The seat that is ahead in the score, or else in the race, or else on roll."""
    match, game = stored.match, stored.match.game
    return max((0, 1), key=lambda seat: (match.score[seat], -pips(game.seen_by(seat).mover), seat == game.mover))


def has_counted_games(stored: StoredMatch) -> bool:
    """Whether a money session has finished games. They are rated one by one, so cancelling does not take them back."""
    return stored.match.money and any(stored.match.score)
