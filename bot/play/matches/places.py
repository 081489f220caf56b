"""Moving a match's boards about."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.engine import Refusal

from ..people import Actor, Chat
from ..store import Store, Transaction, action
from . import views
from .finding import open_of
from .pace import first_reminder
from .stored import Duty, Origin, Place, StoredMatch
from .turns import seat_at


@action
async def show_here(tx: Transaction, actor: Actor, match_id: int) -> StoredMatch:
    """Post the actor's board at the bottom of this chat, and make it the match that their commands mean."""
    stored = await tx.load(match_id)
    seat = stored.seat_of(actor.id)
    if stored.has_ended:
        raise Refusal("This match is over.")
    if not actor.chat.private and stored.chat.key != actor.chat.key:
        raise Refusal("That match belongs to another chat.")
    await _bring_up(tx, stored, actor.chat, seat)
    return await tx.save(stored, stored)


async def look_again(store: Store, actor: Actor, match_id: int) -> None:
    """After a refused tap: an honest one is often refused because its board is behind."""
    for view in await views.of_match(store.db.reader, match_id):
        with suppress(Refusal):
            if view.chat == actor.chat.key and (view.stalled or views.is_behind(view, await store.load(match_id))):
                await store.run(actor, partial(views.mark_late, view=view), durable=False)


async def chat_of_seat(
    store: Store, stored: StoredMatch, seat: int, private_chat: Callable[[str], Awaitable[Chat | None]]
) -> Chat:
    """Where a player would act if they used the buttons. A rematch is made there."""
    if stored.place is Place.SHARED or stored.level or not stored.has_ended:
        return stored.chat
    return await private_chat(stored.players[seat] or "") or stored.chat


async def has_private_view(store: Store, stored: StoredMatch, seat: int) -> bool:
    shown = await views.of_match(store.db.reader, stored.id)
    return any(view.seat == seat and not view.stalled for view in shown)


@action
async def move_to_private(tx: Transaction, actor: Actor, match_id: int, private: Mapping[int, Chat]) -> StoredMatch:
    """Give these seats boards in their private chats. Once both have one, the group's board waits for the result."""
    stored = await tx.load(match_id)
    seat_at(stored, actor)
    moved = replace(stored, place=Place.PRIVATE)
    if stored.due and stored.duty is Duty.REMIND:
        moved = replace(
            moved, due=stored.due._replace(at=stored.due.at - first_reminder(stored) + first_reminder(moved))
        )
    moved = await tx.save(stored, moved)
    for seat, chat in private.items():
        await _bring_up(tx, moved, chat, seat)
    shown = await views.of_match(tx.session, match_id)
    if {view.seat for view in shown if not view.stalled} >= {0, 1}:
        for view in shown:
            if view.seat is None:
                await views.park(tx, view)
    return moved


async def fetch_from_group(store: Store, actor: Actor) -> None:
    """For a player who opens the bot: bring them a tournament's match that is in its group for want of this chat."""
    for stored in await open_of(store.db.reader, actor.id) if actor.chat.private else ():
        seat, is_called = stored.seat_of(actor.id), (stored.origin, stored.place) == (Origin.ARRANGED, Place.PRIVATE)
        shown = await views.of_match(store.db.reader, stored.id)
        if is_called and shown and not await has_private_view(store, stored, seat):
            await move_to_private(store, actor, stored.id, {seat: actor.chat})
            return


async def _bring_up(tx: Transaction, stored: StoredMatch, chat: Chat, seat: int) -> None:
    view = next((view for view in await views.of_match(tx.session, stored.id) if view.chat == chat.key), None)
    if view is None:
        await views.add(tx, stored, chat, seat)
    elif view.parked or view.stalled:
        await views.bring_back(tx, view, stored)
    else:
        await views.repost(tx, view)
