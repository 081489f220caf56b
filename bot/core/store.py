"""The store: the one way to change anything. It runs a transaction, and then starts what follows from it."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.engine import Dice
from storage import Database, Session, work
from storage import StorageError as StorageError
from storage import uptime as stored_uptime

from .events import Changes, EventBus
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
    """The database, with the uptime, the dice, the jobs and the events that its transactions use."""

    def __init__(self, db: Database, uptime: Uptime, dice: DiceSource, *, auto_review: bool = False) -> None:
        self.db = db
        self.reader = db.reader
        self.uptime = uptime
        self.dice = dice
        self.auto_review = auto_review
        """Whether the host has finished matches reviewed unasked."""
        self.jobs = JobRunner(db, uptime)
        self.events = EventBus(db, uptime)

    async def run(
        self, actor: Actor | None, act: Callable[["Transaction"], Awaitable[_Result]], *, durable: bool = True
    ) -> _Result:
        """Run `act` in a transaction, and again from the start after a conflict. The actor's event counts once.

        The messages that it makes due are returned in `actor.owed`, in order. With no request to send them, they go
        at once. Raises Repeated.
        """

        async def attempt(session: Session) -> tuple[Transaction, _Result]:
            tx = Transaction(self, session, actor, running)
            if actor and not await stored_uptime.first_sight(session, actor.event, tx.now):
                raise Repeated
            result = await act(tx)
            self.events.announce(session, tx.saved)
            return tx, result

        running = self.uptime.running()  # A player is not charged for the wait for the database.
        try:
            tx, result = await self.db.transact(attempt, durable=durable)
        except StorageError:
            self.uptime.check_database()
            raise
        self.uptime.confirm(running)
        self.events.publish(tx.saved)
        self.jobs.start(tx.leased, actor.owed if actor else None)
        if tx.left_due:
            self.jobs.wake()
        return result


class Transaction:
    """One attempt at a change. It may be run again, so nothing in it may touch the world outside."""

    def __init__(self, store: Store, session: Session, actor: Actor | None, running: float) -> None:
        self.session = self.reader = session
        self.actor = actor
        self.now = store.uptime.now()
        self.uptime = running
        """The time in uptime."""
        self.dice = store.dice
        self.auto_review = store.auto_review
        self.saved = Changes()
        self.leased: dict[Job, int] = {}
        """The jobs that it has made due and leased to this process, in order, with their marks."""
        self.left_due = False
        """Whether it has made a job due that only a sweep can start."""
        self._store = store

    async def lock_players(self, *players: str | None) -> None:
        """Lock all that is counted for these players: open matches, ratings and limits."""
        await self.session.lock(*filter(None, players))

    async def time_lost(self, player: str | None, since: float) -> float:
        """Return for how long since then the bot or the player's platform has been down."""
        lost = await self._store.uptime.time_lost(self.session, platform_of(player or ""), since, self.uptime)
        return lost.seconds

    async def make_due(
        self, job: Job, at: float | None = None, *, owner: str | None = None, postpone: bool = True
    ) -> None:
        """Have a job done at this uptime, by default at once. An owner's jobs of one kind are done one at a time.

        Unless `postpone`, a job that is already due sooner stays so.
        """
        at = self.uptime if at is None else at
        at_once = at <= self.uptime
        holder = self._store.jobs.holder_for(job.kind) if at_once else None
        mark = await work.put(self.session, job, at, holder=holder, owner=owner, postpone=postpone)
        if mark is not None:
            self.leased[job] = mark
        self.left_due |= at_once and holder is None

    async def withdraw(self, job: Job) -> None:
        """Delete a job that is no longer needed."""
        self.leased.pop(job, None)
        await work.remove(self.session, job)


def action(
    act: Callable[Concatenate[Transaction, Actor, _Arguments], Awaitable[_Result]],
) -> Callable[Concatenate[Store, Actor, _Arguments], Coroutine[Any, Any, _Result]]:
    """Turn a function of a transaction and an actor into one of the store, which runs it as a whole transaction."""

    @wraps(act)
    async def run(store: Store, actor: Actor, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return await store.run(actor, lambda tx: act(tx, actor, *args, **kwargs))

    return run
