"""A room of its own for a match: a thread, or its players' private chats.

Only the platform can open one, so that is a job.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.core.hooks import Hook
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Chat, OutOfReach
from bot.core.store import Store, Transaction
from bot.features.match.model.stored import Origin, Place, StoredMatch
from bot.messaging import notices
from bot.messaging.platform import DeliveryFailed, Outage, Platforms, Threads, Throttled
from storage import clubs, matches

from . import views
from .saving import Change, NoSuchMatch, get_match, on_match_change, save_match

CALL = "call"
"""The kind of notice that calls the players of an arranged match to its room."""
NO_THREAD = "no-thread"
NO_ARRANGED_THREAD = "no-arranged-thread"
"""The kinds of notice that say why a casual match, or an arranged one, has no thread."""

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5

on_room_change = Hook[Callable[[Transaction, int], Awaitable[None]]]()
"""Called with a match that has had to leave its room."""
home_chats = Hook[Callable[[Transaction, int], Awaitable[Chat | None]]]()
"""Each gives the chat that a match was arranged in, if it knows."""


@on_match_change.add(30)
async def send_to_thread(tx: Transaction, change: Change) -> None:
    """Where a club wants it, an accepted challenge goes to a thread, and its message waits for the result."""
    old, new = change
    is_accepted = old and old.is_waiting and new.is_live and (new.origin, new.place) == (Origin.CHALLENGE, Place.SHARED)
    in_a_thread = tx.actor and (tx.actor.chat.parent or tx.actor.on_web)
    if is_accepted and not in_a_thread and (await clubs.get(tx.session, new.chat.community_key)).threads:
        for view in await views.of_match(tx.session, new.id):
            await views.park(tx, view)
        await tx.make_due(_job(new))


async def move_in(tx: Transaction, match_id: int, rooms: dict[int | None, Chat]) -> None:
    """Give a match its boards: each seat's own, or under None the one that they share.

    Whoever has no room plays in the match's own chat.
    """
    stored = await get_match(tx, match_id)
    await tx.withdraw(_job(stored))
    shown = await views.of_match(tx.session, match_id)
    if not stored.is_live or all(views.serving(shown, seat) for seat in (0, 1)):
        return
    if thread := rooms.get(None):
        stored = await save_match(tx, stored, replace(stored, chat=thread))
    elif len(rooms) < 2:
        rooms = rooms | {None: stored.chat}
    for seat, chat in rooms.items():
        if stored.origin is Origin.ARRANGED or chat is thread:
            await tell(tx, CALL, stored, chat, seat)
        view = next((view for view in shown if view.chat == chat.key), None)
        await (views.bring_back(tx, view, stored) if view else views.add(tx, stored, chat, seat))
    if stored.place is Place.SHARED and not thread:
        await tell(tx, NO_ARRANGED_THREAD if stored.origin is Origin.ARRANGED else NO_THREAD, stored, stored.chat, None)


async def fall_back(tx: Transaction, stored: StoredMatch, seat: int) -> None:
    """Show an arranged match in its group, so that nobody forfeits for want of a private chat."""
    if seat in stored.absent:
        await tell(tx, CALL, stored, stored.chat, None)
    await views.add(tx, stored, stored.chat, None, alert=seat)
    for listener in on_room_change:
        await listener(tx, stored.id)


async def move_out(tx: Transaction, stored: StoredMatch, home: Chat) -> None:
    """Bring a match whose thread is deleted or locked to the chat that it came from, and call both players there."""
    shown = await views.of_match(tx.session, stored.id)
    for view in shown:
        if view.chat == stored.chat.key:
            await matches.remove_view(tx.session, view.id)
    stored = await save_match(tx, stored, replace(stored, chat=home))
    await notices.post(tx, CALL, stored.id, replace(home, language=stored.language), detail={"moved": True})
    parked = next((view for view in shown if view.chat == home.key), None)
    await (views.bring_back(tx, parked, stored) if parked else views.add(tx, stored, home, None))
    for listener in on_room_change:
        await listener(tx, stored.id)


async def tell(tx: Transaction, kind: str, stored: StoredMatch, chat: Chat, seat: int | None) -> None:
    """Post a notice about a match in one of its rooms. In a private one it is for that seat's player."""
    player = stored.players[seat] if chat.private and seat is not None else None
    await notices.post(tx, kind, stored.id, replace(chat, language=stored.language), player=player)


def _job(stored: StoredMatch) -> Job:
    return Job(views.room_work(stored.chat.platform), stored.id)


@job_handler("room", per_platform=True)
async def open_rooms(lease: Lease, *, store: Store, platforms: Platforms) -> None:
    """Open a match's thread or private chats, and give it its boards there.

    A crash between opening a thread and recording it leaves an empty one behind.
    """
    try:
        stored = await get_match(store, lease.job.subject)
        found = await _rooms(stored, platforms) if stored.is_live and lease.holds else {}
        if lease.holds:
            await store.run(None, partial(move_in, match_id=stored.id, rooms=found))
    except NoSuchMatch:
        return
    except (OutOfReach, Outage, Throttled) as failure:
        pause = failure.seconds if isinstance(failure, Throttled) else _RETRY_SECONDS
        await store.run(None, lambda tx: tx.make_due(lease.job, tx.uptime + pause))


async def _rooms(stored: StoredMatch, platforms: Platforms) -> dict[int | None, Chat]:
    """Ask the platform for a match's rooms, by seat, or under None for one that both share."""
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
