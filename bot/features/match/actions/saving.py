"""Loading and saving a match. Every change goes through `save_match`, which tells `on_match_change`."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from pydantic_core import to_json

from bot.core.events import Topic
from bot.core.hooks import Hook
from bot.core.people import Actor
from bot.core.store import Store, Transaction
from bot.engine import Refusal
from bot.engine.codec import dump_event
from bot.features.match.model.rows import from_row, readable, to_row
from bot.features.match.model.stored import Status, StoredMatch
from bot.features.match.model.timers import next_clock, next_due
from storage import Conflict, Session, matches


class NoSuchMatch(Refusal):
    """The match has been erased, or never existed."""


class Change(NamedTuple):
    """One step of a match."""

    old: StoredMatch | None
    """None for a match that has just been created."""
    new: StoredMatch

    @property
    def ends(self) -> bool:
        """Whether this is the step that finished or cancelled it. Each match has exactly one."""
        return self.new.has_ended and not (self.old and self.old.has_ended)

    @property
    def decides(self) -> bool:
        """Whether this step gave a result to rate: the match's, or in a money session a game's."""
        if self.new.match.money:
            return self.new.match.game.result is not None and bool(self.old and not self.old.match.game.result)
        return self.ends and self.new.status is Status.FINISHED


async def _load(db: Session, match_id: int) -> StoredMatch | None:
    return next(iter(readable([await matches.get(db, match_id)])), None)


MATCHES = Topic("match", _load)
"""Each saved match, for listeners that follow it once its transaction has committed."""
on_match_change = Hook[Callable[[Transaction, Change], Awaitable[None]]]()
"""Called within the transaction, so that what a listener stores counts exactly once."""


async def get_match(source: Store | Transaction, match_id: int) -> StoredMatch:
    """Return a match as it is stored. Raises NoSuchMatch."""
    row = await matches.get(source.reader, match_id)
    if row is None:
        raise NoSuchMatch("That match no longer exists.")
    return from_row(row)


async def find_match(store: Store, match_id: int) -> StoredMatch | None:
    """Return a match, or None where `get_match` would raise NoSuchMatch."""
    try:
        return await get_match(store, match_id)
    except NoSuchMatch:
        return None


async def update_match(
    store: Store, match_id: int, actor: Actor | None, act: Callable[[StoredMatch], StoredMatch]
) -> StoredMatch:
    """Run `change_match` as a whole transaction. Of two simultaneous taps, the second meets the first one's result."""
    return await store.run(actor, lambda tx: change_match(tx, match_id, act))


async def change_match(tx: Transaction, match_id: int, act: Callable[[StoredMatch], StoredMatch]) -> StoredMatch:
    """Load a match, apply `act` to it, and save the result."""
    old = await get_match(tx, match_id)
    new = act(old)
    return old if new is old else await save_match(tx, old, new)


async def add_match(tx: Transaction, new: StoredMatch) -> StoredMatch:
    """Store a match that is waiting or was reported, and give it its id."""
    new = replace(new, due=next_due(None, new, tx.uptime))
    row = await matches.add(tx.session, to_row(new, new.snapshot.dumps()))
    return await _publish(tx, Change(None, replace(new, id=row.id)))


async def save_match(tx: Transaction, old: StoredMatch, new: StoredMatch, *, unseen: bool = False) -> StoredMatch:
    """Write the step from `old` to `new`, with all that follows by itself, such as rolls and forced plays.

    `unseen` says that no board in a chat need be drawn again for it.
    """
    version, only_steps = old.version + 1, not new.new_events and replace(new, snapshot=old.snapshot) == old
    if tx.actor and tx.actor.id in new.players:
        seat = new.seat_of(tx.actor.id)
        new = new.with_seat(seat, new.seats[seat]._replace(touched=tx.now, auto_roll=bool(tx.actor.profile.auto_roll)))
    new = new.advanced(tx.dice)
    if new.is_live and new.match.is_over:
        new = replace(new, status=Status.FINISHED, ended_at=tx.now)
    unseen = unseen and not new.new_events
    only_steps = only_steps and new.is_live and not (new.new_events or new.between_games)
    saved = replace(
        new,
        clock=next_clock(new, await clock_time(tx, old)),
        version=version,
        public_version=old.public_version if unseen or only_steps else version,
        steps_version=old.steps_version if unseen else version,
        events=old.events + len(new.new_events),
        last_events=new.new_events or old.last_events,
        new_events=(),
        ended_games=(),
    )
    if (due := next_due(old, saved, tx.uptime)) is not saved.due:
        saved = replace(saved, due=due)
    if not await matches.change(tx.session, to_row(old, ""), to_row(saved, saved.snapshot.dumps())):
        raise Conflict(f"match {old.id} has changed")
    if new.new_events:
        events = [to_json(dump_event(event)).decode() for event in new.new_events]
        await matches.add_events(tx.session, new.id, old.events, events)
    for game in new.ended_games:
        await matches.add_game(tx.session, new.id, game.match.number, game.dumps())
    return await _publish(tx, Change(old, saved))


async def clock_time(tx: Transaction, stored: StoredMatch) -> float:
    """The time to read its game clock by, which stands still during the running player's outages."""
    clock = stored.clock
    if clock is None or clock.running is None or clock.since is None or clock.delay_left(tx.uptime):
        return tx.uptime
    return tx.uptime - await tx.time_lost(stored.players[clock.running], clock.since)


def announce_match(tx: Transaction, stored: StoredMatch) -> None:
    """Have a match's web boards look again although it has not changed, for something that has happened at it."""
    tx.saved[MATCHES].setdefault(stored.id, stored)


async def _publish(tx: Transaction, change: Change) -> StoredMatch:
    tx.saved[MATCHES][change.new.id] = change.new
    for listener in on_match_change:
        await listener(tx, change)
    return tx.saved[MATCHES][change.new.id]  # A listener may have saved it again.
