"""How the bot is doing, for its host."""

import asyncio

from bot.runtime import metrics
from storage import StorageError, upkeep, work

from .store import Store

_PATIENCE_SECONDS = 2


async def is_well(store: Store) -> bool:
    """Whether the database has lately been written, and can be read now."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return store.uptime.is_current and await upkeep.uptime(store.db.reader) is not None
    except (StorageError, TimeoutError):
        return False


async def take_stock(store: Store) -> None:
    """Bring the lengths of the queues up to date."""
    due, in_hand = await work.count_due(store.db.reader, store.uptime.running()), store.work.in_hand
    for kind in store.work.kinds:
        metrics.WORK_DUE.labels(kind).set(due.get(kind, 0))
        metrics.WORK_IN_HAND.labels(kind).set(in_hand[kind])
