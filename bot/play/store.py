"""The store is the one way to change anything: a transaction, its followers, and then the news."""

import json
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.engine import Refusal
from bot.engine.codec import dump_event
from storage import Conflict, Database, Session, matches, upkeep, work
from storage import StorageError as StorageError

from .matches import fair_dice
from .matches.pace import next_clock, next_due
from .matches.rows import from_row, to_row
from .matches.stored import DiceSource, Status, StoredMatch
from .news import Bulletin, Change, News
from .people import Actor, platform_of
from .uptime import Uptime
from .work import DueWork, Job

Follower = Callable[["Transaction", Change], Awaitable[None]]
"""Hears of each change to a match within its transaction, so that what it stores counts exactly once."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Repeated(Exception):
    """The platform has delivered an event that was already acted on."""


class NoSuchMatch(Refusal):
    """It has been erased, or never was."""


class Store:
    def __init__(
        self, db: Database, uptime: Uptime, followers: Sequence[Follower], dice: DiceSource = fair_dice.roll
    ) -> None:
        self.db = db
        self.uptime = uptime
        self.followers = followers
        self.dice = dice
        self.work = DueWork(db, uptime)
        self.news = News()

    async def load(self, match_id: int) -> StoredMatch:
        return await _load(self.db.reader, match_id)

    async def run(
        self, actor: Actor | None, act: Callable[["Transaction"], Awaitable[_Result]], *, durable: bool = True
    ) -> _Result:
        """Run `act` in a transaction, and again from the start after a conflict. The actor's event counts once."""

        async def attempt(session: Session) -> tuple[Transaction, _Result]:
            tx = Transaction(self, session, actor, running)
            if actor and not await upkeep.first_sight(session, actor.event, tx.now):
                raise Repeated
            result = await act(tx)
            if self.db.shared and tx.saved:
                session.announce(" ".join(map(str, (self.uptime.process, *tx.saved))))
            return tx, result

        running = self.uptime.running()  # A player is not charged for the wait for the database.
        try:
            tx, result = await self.db.transact(attempt, durable=durable)
        except StorageError:
            self.uptime.check_database()
            raise
        self.uptime.confirm(running)
        self.news.publish(Bulletin(actor.event if actor else None, tx.saved, tx.leased))
        for job, mark in tx.leased.items():
            self.work.start(job, mark)
        if tx.left_due:
            self.work.wake()
        return result

    async def change(
        self, match_id: int, actor: Actor | None, act: Callable[[StoredMatch], StoredMatch]
    ) -> StoredMatch:
        """Load a match, act on it and save it. Of two simultaneous taps, the second meets the first one's result."""
        return await self.run(actor, lambda tx: tx.change(match_id, act))


class Transaction:
    """It may be run again, so nothing in it may touch the world outside."""

    def __init__(self, store: Store, session: Session, actor: Actor | None, running: float) -> None:
        self.session = session
        self.actor = actor
        self.now = store.uptime.now()
        self.running = running
        """The time in uptime."""
        self.dice = store.dice
        self.saved: dict[int, StoredMatch] = {}
        self.leased: dict[Job, int] = {}
        self.left_due = False
        self._store = store

    async def load(self, match_id: int) -> StoredMatch:
        return await _load(self.session, match_id)

    async def lock_players(self, *players: str | None) -> None:
        """Guards all that is counted for a player: open matches, ratings and limits."""
        await self.session.lock(*filter(None, players))

    async def change(self, match_id: int, act: Callable[[StoredMatch], StoredMatch]) -> StoredMatch:
        old = await self.load(match_id)
        new = act(old)
        return old if new is old else await self.save(old, new)

    async def add(self, new: StoredMatch) -> StoredMatch:
        """Store a match that is waiting, and give it its id."""
        new = replace(new, due=next_due(None, new, self.running))
        row = await matches.add(self.session, to_row(new, new.snapshot.dumps()))
        return await self._tell(Change(None, replace(new, id=row.id)))

    async def save(self, old: StoredMatch, new: StoredMatch, *, unseen: bool = False) -> StoredMatch:
        """Write the step from `old` to `new`, with all that follows by itself, such as rolls and forced plays.

        `unseen` says that no board in a chat need be drawn again for it.
        """
        version, only_steps = old.version + 1, not new.new_events and replace(new, snapshot=old.snapshot) == old
        if self.actor and self.actor.id in new.players:
            seat = new.seat_of(self.actor.id)
            new = new.with_seat(
                seat, new.seats[seat]._replace(touched=self.now, auto_roll=bool(self.actor.profile.auto_roll))
            )
        new = new.advanced(self.dice)
        if new.is_live and new.match.is_over:
            new = replace(new, status=Status.FINISHED, ended_at=self.now)
        unseen = unseen and not new.new_events
        only_steps = only_steps and new.is_live and not (new.new_events or new.between_games)
        saved = replace(
            new,
            clock=next_clock(new, await self.clock_time(old)),
            version=version,
            public_version=old.public_version if unseen or only_steps else version,
            steps_version=old.steps_version if unseen else version,
            events=old.events + len(new.new_events),
            last_events=new.new_events or old.last_events,
            new_events=(),
            ended_games=(),
        )
        if (due := next_due(old, saved, self.running)) is not saved.due:
            saved = replace(saved, due=due)
        if not await matches.change(self.session, to_row(old, ""), to_row(saved, saved.snapshot.dumps())):
            raise Conflict(f"match {old.id} has changed")
        if new.new_events:
            events = [json.dumps(dump_event(event), separators=(",", ":")) for event in new.new_events]
            await matches.add_events(self.session, new.id, old.events, events)
        for game in new.ended_games:
            await matches.add_game(self.session, new.id, game.match.number, game.dumps())
        return await self._tell(Change(old, saved))

    async def time_lost(self, player: str | None, since: float) -> float:
        """Return for how long since then the bot or the player's platform has been down."""
        lost = await self._store.uptime.time_lost(self.session, platform_of(player or ""), since, self.running)
        return lost.seconds

    async def clock_time(self, stored: StoredMatch) -> float:
        """The time to read its game clock by, which stands still during the running player's outages."""
        clock = stored.clock
        if clock is None or clock.running is None or clock.since is None or clock.delay_left(self.running):
            return self.running
        return self.running - await self.time_lost(stored.players[clock.running], clock.since)

    def announce(self, stored: StoredMatch) -> None:
        """Put a match in the news although it has not changed, for something that has happened at it."""
        self.saved.setdefault(stored.id, stored)

    async def make_due(
        self, job: Job, at: float | None = None, *, owner: str | None = None, postpone: bool = True
    ) -> None:
        """By default at once. An owner's jobs of one kind are done one at a time."""
        at = self.running if at is None else at
        at_once = at <= self.running
        holder = self._store.work.holder_for(job.kind) if at_once else None
        mark = await work.put(self.session, job, at, holder=holder, owner=owner, postpone=postpone)
        if mark is not None:
            self.leased[job] = mark
        self.left_due |= at_once and holder is None

    async def withdraw(self, job: Job) -> None:
        self.leased.pop(job, None)
        await work.remove(self.session, job)

    async def _tell(self, change: Change) -> StoredMatch:
        self.saved[change.new.id] = change.new
        for follow in self._store.followers:
            await follow(self, change)
        return self.saved[change.new.id]


def action(
    act: Callable[Concatenate[Transaction, Actor, _Arguments], Awaitable[_Result]],
) -> Callable[Concatenate[Store, Actor, _Arguments], Coroutine[Any, Any, _Result]]:
    """Makes a function of a transaction and an actor into one of the store, which is that whole transaction."""

    @wraps(act)
    async def run(store: Store, actor: Actor, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return await store.run(actor, lambda tx: act(tx, actor, *args, **kwargs))

    return run


async def _load(db: Session, match_id: int) -> StoredMatch:
    row = await matches.get(db, match_id)
    if row is None:
        raise NoSuchMatch("That match no longer exists.")
    return from_row(row)
