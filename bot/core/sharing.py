"""What several processes share through the database: limits, shards, and whether each platform is up."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from storage import Session, StorageError, sharing, uptime

from .store import Store, Transaction
from .tasks import MOST_OF_A_PLAYER, too_fast
from .uptime import LEASE_SECONDS

log = logging.getLogger(__name__)

_LONGEST_SLOT_SECONDS = 300
"""An older job slot no longer counts, since the database may have been away when it ended."""
_LOOK_SECONDS = 1.0
_CALM_SECONDS = 6.0
"""Discord takes one new session in five seconds. A shard given up sooner after the last would have to wait."""


async def reserve(store: Store, name: str, burst: float, per_second: float, longest: float = 3600) -> float | None:
    """Take one from a shared bucket. Returns the seconds until it may be used, or None if that is over `longest`.

    While the database is out of reach, nothing is held up for it.
    """
    full, key = burst / per_second, store.db.secret.pseudonym(name)
    try:
        owed = await store.db.transact(
            lambda session: sharing.take(session, key, time.time(), 1 / per_second, full + longest), durable=False
        )
    except StorageError:
        return 0
    return None if owed is None else max(0, owed - full)


@asynccontextmanager
async def job_slot(store: Store, player: str) -> AsyncIterator[None]:
    """Hold one of a player's few slots for heavy work, counted over all processes. Raises QueueFull."""
    if not store.db.shared:
        yield
        return
    name, process = store.db.secret.pseudonym(player), store.uptime.process
    begun = await store.db.transact(
        lambda session: sharing.take_job_slot(
            session, name, process, MOST_OF_A_PLAYER, store.uptime.now(), _LONGEST_SLOT_SECONDS
        ),
        durable=False,
    )
    if begun is None:
        raise too_fast()
    try:
        yield
    finally:
        with suppress(StorageError):
            await store.db.transact(lambda session: sharing.release_job_slot(session, begun), durable=False)


class ShardAssignment(NamedTuple):
    """The shards of a platform that this process should connect."""

    parts: int
    """How many there are in all."""
    mine: frozenset[int]


def quota(process: str, members: Sequence[str], holders: Sequence[str | None]) -> int:
    """Return a process's even share of the shards. Those with the most get the odd ones, so that few change hands."""
    held = Counter(holders)
    rank = sorted(members, key=lambda member: (-held[member], member)).index(process)
    each, odd = divmod(len(holders), len(members))
    return each + (rank < odd)


async def shard_assignments(
    store: Store, platform: str, parts: int, in_use: Collection[int] = ()
) -> AsyncGenerator[ShardAssignment]:
    """Yield this process's shards, at once and whenever they change. There are at least `parts` in all.

    Those that are `in_use` at the time are shared out one by one, and only while no player is waiting for another.
    """
    if not store.db.shared:
        yield ShardAssignment(parts, frozenset(range(parts)))
        await asyncio.Event().wait()
    last = None
    try:
        while True:
            try:
                assignment = await store.db.transact(partial(_rebalance, store, platform, parts, in_use), durable=False)
            except StorageError as error:
                # What is connected stays so, and can at least tell players why their taps fail.
                log.warning("the share of %s must wait: %s", platform, error)
            else:
                if assignment != last:
                    yield (last := assignment)
            await asyncio.sleep(_LOOK_SECONDS)
    finally:
        with suppress(StorageError):
            await store.db.transact(lambda session: sharing.leave_pool(session, platform, store.uptime.process))


async def _rebalance(
    store: Store, platform: str, parts: int, in_use: Collection[int], session: Session
) -> ShardAssignment:
    """Take free shards up to this process's share, and give up those beyond it."""
    me, now = store.uptime.process, store.uptime.running()
    await session.lock(platform)
    members, holders = await sharing.join_pool(session, platform, me), await sharing.holders(session, platform)
    if len(holders) < parts or (len(holders) > parts and not any(holders)):
        await sharing.divide(session, platform, parts)
        holders = [None] * parts
    share = quota(me, members, holders)
    mine = [number for number, holder in enumerate(holders) if holder == me]
    free = [number for number, holder in enumerate(holders) if holder is None][: max(0, share - len(mine))]
    spare = [number for number in mine if number not in in_use][::-1][: max(0, len(mine) - share)]
    if len(mine) > share and not spare and all(holders):
        spare = [] if await uptime.outages_since(session, (platform, platform), now - _CALM_SECONDS) else mine[-1:]
    for number in spare:
        await sharing.set_holder(session, platform, number, None)
    for number in free:
        await sharing.set_holder(session, platform, number, me)
    if free and not await uptime.is_down(session, platform):
        # These players have been cut off since the last holder fell silent. The adapter ends the outage.
        await uptime.begin_outage(session, platform, now - LEASE_SECONDS)
    return ShardAssignment(len(holders), frozenset(mine + free).difference(spare))


async def note_outage(store: Store, platform: str, *, down: bool) -> None:
    """Record that a platform's events have stopped coming, or come again."""

    async def act(tx: Transaction) -> None:
        await tx.session.lock(platform)
        await sharing.set_connected(tx.session, platform, store.uptime.process, not down)
        if not down:
            if await sharing.is_all_connected(tx.session, platform):
                await uptime.end_outage(tx.session, platform, tx.uptime)
        elif not await uptime.is_down(tx.session, platform):
            await uptime.begin_outage(tx.session, platform, tx.uptime)

    await store.run(None, act)
