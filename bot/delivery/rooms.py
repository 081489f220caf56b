"""Opening the thread or the private chats that a match is to be played in."""

import logging
from functools import partial

from bot.play.club import rooms
from bot.play.matches.stored import Place, StoredMatch
from bot.play.people import Chat, OutOfReach
from bot.play.store import NoSuchMatch, Store
from bot.play.work import Lease

from .ports import DeliveryFailed, Outage, Platforms, Threads, Throttled

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5


async def open_rooms(store: Store, platforms: Platforms, lease: Lease) -> None:
    """A crash between opening a thread and recording it leaves an empty one behind."""
    try:
        stored = await store.load(lease.job.subject)
        found = await _rooms(stored, platforms) if stored.is_live and lease.holds else {}
        if lease.holds:
            await store.run(None, partial(rooms.move_in, match_id=stored.id, rooms=found))
    except NoSuchMatch:
        return
    except (OutOfReach, Outage, Throttled) as failure:
        pause = failure.seconds if isinstance(failure, Throttled) else _RETRY_SECONDS
        await store.run(None, lambda tx: tx.make_due(lease.job, tx.running + pause))


async def _rooms(stored: StoredMatch, platforms: Platforms) -> dict[int | None, Chat]:
    if stored.place is Place.PRIVATE:
        chats = [await platforms.private_chat(player or "") for player in stored.players]
        return {seat: chat for seat, chat in enumerate(chats) if chat}
    platform = platforms[stored.chat.platform]
    if not (isinstance(platform, Threads) and platform.may_open_thread(stored.chat)):
        return {}
    try:
        return {None: await platform.open_thread(stored.chat, " – ".join(stored.names))}
    except (Outage, Throttled):
        raise
    except DeliveryFailed as failure:
        log.info("match %d gets no thread: %s", stored.id, failure)
        return {}
