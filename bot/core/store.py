"""The store is the one way to change anything: a transaction, and then word of its commit."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.engine import Dice
from storage import Database, Session, upkeep, work
from storage import StorageError as StorageError

from .events import Commit, EventBus
from .jobs import Job, JobRunner
from .people import Actor, platform_of
from .uptime import Uptime

DiceSource = Callable[[str, tuple[str, str], int], Dice]
"""Gives a roll from a match's seed, its players' dice words and the roll's index."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Repeated(Exception):
    """The platform has delivered an event that was already acted on."""


class Store:
    def __init__(self, db: Database, uptime: Uptime, dice: DiceSource) -> None:
        self.db = db
        self.reader = db.reader
        self.uptime = uptime
        self.dice = dice
        self.work = JobRunner(db, uptime)
        self.news = EventBus()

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
        self.news.publish(Commit(actor.event if actor else None, tx.saved, tx.leased))
        for job, mark in tx.leased.items():
            self.work.start(job, mark)
        if tx.left_due:
            self.work.wake()
        return result


class Transaction:
    """It may be run again, so nothing in it may touch the world outside."""

    def __init__(self, store: Store, session: Session, actor: Actor | None, running: float) -> None:
        self.session = self.reader = session
        self.actor = actor
        self.now = store.uptime.now()
        self.running = running
        """The time in uptime."""
        self.dice = store.dice
        self.saved: dict[int, Any] = {}
        self.leased: dict[Job, int] = {}
        self.left_due = False
        self._store = store

    async def lock_players(self, *players: str | None) -> None:
        """Guards all that is counted for a player: open matches, ratings and limits."""
        await self.session.lock(*filter(None, players))

    async def time_lost(self, player: str | None, since: float) -> float:
        """Return for how long since then the bot or the player's platform has been down."""
        lost = await self._store.uptime.time_lost(self.session, platform_of(player or ""), since, self.running)
        return lost.seconds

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


def action(
    act: Callable[Concatenate[Transaction, Actor, _Arguments], Awaitable[_Result]],
) -> Callable[Concatenate[Store, Actor, _Arguments], Coroutine[Any, Any, _Result]]:
    """Makes a function of a transaction and an actor into one of the store, which is that whole transaction."""

    @wraps(act)
    async def run(store: Store, actor: Actor, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return await store.run(actor, lambda tx: act(tx, actor, *args, **kwargs))

    return run
