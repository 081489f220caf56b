"""How the bot is doing: for its host, and for a player whose request the database failed."""

import asyncio

from bot.engine import Refusal
from storage import StorageError, Unconfirmed, upkeep, work

from . import metrics
from .store import Store

_PATIENCE_SECONDS = 2


async def is_well(store: Store) -> bool:
    """Whether the database has lately been written, and can be read now."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return store.uptime.is_current and await upkeep.uptime(store.db.reader) is not None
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


async def take_stock(store: Store) -> None:
    """Bring the lengths of the queues up to date."""
    due, in_hand = await work.count_due(store.db.reader, store.uptime.running()), store.work.in_hand
    for kind in store.work.kinds:
        metrics.WORK_DUE.labels(kind).set(due.get(kind, 0))
        metrics.WORK_IN_HAND.labels(kind).set(in_hand[kind])
