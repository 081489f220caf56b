"""Health checks and gauges for the host, and what to tell a player when the database fails."""

import asyncio

from bot.engine import Refusal
from storage import StorageError, Unconfirmed, uptime, work

from . import metrics
from .store import Store

_PATIENCE_SECONDS = 2


async def is_healthy(store: Store) -> bool:
    """Whether the database has lately been written, and can be read now."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return store.uptime.is_current and await uptime.last_heartbeat(store.reader) is not None
    except (StorageError, TimeoutError):
        return False


def refusal_for(error: StorageError) -> Refusal:
    """Return what to tell a player whose request met this error."""
    if isinstance(error, Unconfirmed):
        return Refusal(
            "I lost touch with my database while saving that."
            " Look at the board in a moment, and try again if nothing has changed."
        )
    return Refusal("I could not save that, so nothing has changed. Please try again in a moment.")


async def update_gauges(store: Store) -> None:
    """Bring the lengths of the queues up to date."""
    due, active = await work.count_due(store.reader, store.uptime.running()), store.jobs.active
    for kind in store.jobs.kinds:
        metrics.JOBS_DUE.labels(kind).set(due.get(kind, 0))
        metrics.JOBS_ACTIVE.labels(kind).set(active[kind])
