"""Limits that must hold across processes. A process that has its database to itself needs none of them."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.runtime.queues import MOST_OF_A_PLAYER, too_fast
from storage import StorageError, sharing

from .store import Store

_LONGEST_ERRAND_SECONDS = 300
"""After this one no longer counts, since the database may have been away when it ended."""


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
async def errand(store: Store, player: str) -> AsyncIterator[None]:
    """Around heavy work for a player, of which they may have only a few going in all processes together."""
    if not store.db.shared:
        yield
        return
    name, process = store.db.secret.pseudonym(player), store.uptime.process
    begun = await store.db.transact(
        lambda session: sharing.begin_errand(
            session, name, process, MOST_OF_A_PLAYER, store.uptime.now(), _LONGEST_ERRAND_SECONDS
        ),
        durable=False,
    )
    if begun is None:
        raise too_fast()
    try:
        yield
    finally:
        with suppress(StorageError):
            await store.db.transact(lambda session: sharing.end_errand(session, begun), durable=False)
