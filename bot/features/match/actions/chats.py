"""Showing a match in another chat, or again in the same one, and coping with chats that close or move."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.core.people import Actor, Chat
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import Due, EndReason, Origin, Place, StoredMatch, Timer
from bot.features.match.model.timers import first_reminder
from bot.messaging import notices
from bot.messaging.chats import on_chat_closed, on_chat_moved
from bot.messaging.registry import after_refused_tap, before_card_tap
from storage import matches
from storage.work import Job

from . import deadlines, rooms, views
from .queries import open_of
from .saving import get_match, save_match
from .turns import seat_at

UNREACHABLE = "unreachable"
"""The kind of notice that tells a player of an opponent whose private chat is closed."""


@action
async def show_here(tx: Transaction, actor: Actor, match_id: int) -> StoredMatch:
    """Post the actor's board at the bottom of this chat, and make it the match that their commands mean."""
    stored = await get_match(tx, match_id)
    seat = stored.seat_of(actor.id)
    if stored.has_ended:
        raise Refusal("This match is over.")
    if not actor.chat.private and stored.chat.key != actor.chat.key:
        raise Refusal("That match belongs to another chat.")
    await _show_in(tx, stored, actor.chat, seat)
    return await save_match(tx, stored, stored)


@after_refused_tap.add()
async def refresh_board(actor: Actor, match_id: int, *, store: Store) -> None:
    """Redraw the board of a refused tap if it is behind, which is often why an honest tap is refused."""
    for view in await views.of_match(store.db.reader, match_id):
        with suppress(Refusal):
            if view.chat == actor.chat.key and (
                view.stalled or views.is_behind(view, await get_match(store, match_id))
            ):
                await store.run(actor, partial(views.request_redraw, view=view), durable=False)


@before_card_tap.add()
async def renew_card(actor: Actor, match_id: int, *, store: Store) -> None:
    """Have a pressed card catch up, since a press may be the only way to edit it.

    Of several copies in one chat, the one that a player has pressed goes on.
    """

    async def renew(view: matches.ViewRow, tx: Transaction) -> None:
        renewed = view._replace(message=actor.chat.card, stalled=False, shown=view.shown if is_same else 0)
        await matches.change_view(tx.session, view, renewed)
        await views.request_redraw(tx, view)

    here = await matches.views_in(store.db.reader, actor.chat.key)
    is_free = all(view.message != actor.chat.card for view in here)
    # A rematch takes a card and may give it back, so its buttons can name another match than it has now.
    for view in (view for view in here if view.match_id == match_id or view.message == actor.chat.card):
        stored, is_same = await get_match(store, view.match_id), view.message == actor.chat.card
        if (view.stalled or views.is_behind(view, stored)) if is_same else (is_free and actor.id in stored.players):
            # An event counts once, and the tap's own transaction is still to come.
            await store.run(replace(actor, event=f"{actor.event}:card"), partial(renew, view), durable=False)


async def chat_of_seat(
    store: Store, stored: StoredMatch, seat: int, private_chat: Callable[[str], Awaitable[Chat | None]]
) -> Chat:
    """Return the chat in which a player would press the buttons. A rematch is made there."""
    for view in await views.of_match(store.db.reader, stored.id) if stored.chat.is_visited else ():
        if view.chat == stored.chat.key and view.message:
            return replace(stored.chat, card=view.message)
    if stored.place is Place.SHARED or stored.level or not stored.has_ended:
        return stored.chat
    return await private_chat(stored.players[seat] or "") or stored.chat


async def has_private_view(store: Store, stored: StoredMatch, seat: int) -> bool:
    shown = await views.of_match(store.db.reader, stored.id)
    return any(view.seat == seat and not view.stalled for view in shown)


@action
async def move_to_private(tx: Transaction, actor: Actor, match_id: int, private: Mapping[int, Chat]) -> StoredMatch:
    """Give these seats boards in their private chats. Once both have one, the group's board waits for the result."""
    stored = await get_match(tx, match_id)
    seat_at(stored, actor)
    moved = replace(stored, place=Place.PRIVATE)
    if stored.due and stored.timer is Timer.REMIND:
        moved = replace(
            moved, due=stored.due._replace(at=stored.due.at - first_reminder(stored) + first_reminder(moved))
        )
    moved = await save_match(tx, stored, moved)
    for seat, chat in private.items():
        await _show_in(tx, moved, chat, seat)
    shown = await views.of_match(tx.session, match_id)
    if {view.seat for view in shown if not view.stalled} >= {0, 1}:
        for view in shown:
            if view.seat is None:
                await views.park(tx, view)
    return moved


async def fetch_from_group(store: Store, actor: Actor) -> None:
    """Give a player who opens the bot a private board for a tournament's match that had to be shown in its group."""
    for stored in await open_of(store.db.reader, actor.id) if actor.chat.private else ():
        seat, is_called = stored.seat_of(actor.id), (stored.origin, stored.place) == (Origin.ARRANGED, Place.PRIVATE)
        shown = await views.of_match(store.db.reader, stored.id)
        if is_called and shown and not await has_private_view(store, stored, seat):
            await move_to_private(store, actor, stored.id, {seat: actor.chat})
            return


async def _show_in(tx: Transaction, stored: StoredMatch, chat: Chat, seat: int) -> None:
    """Have the match's board posted at the bottom of this chat."""
    view = next((view for view in await views.of_match(tx.session, stored.id) if view.chat == chat.key), None)
    if view is None:
        await views.add(tx, stored, chat, seat)
    elif chat.is_visited:
        # A command brings the means to post there, which a reminder lacks.
        await matches.repost_view(tx.session, view.id)
        await views.bring_back(tx, view, stored)
    elif view.parked or view.stalled:
        await views.bring_back(tx, view, stored)
    else:
        await views.repost(tx, view)


@on_chat_closed.add()
async def stall_boards(tx: Transaction, chat: Chat) -> None:
    """Stop sending the boards in a closed chat. A match that moved there goes back."""
    closed = [view for view in await matches.views_in(tx.session, chat.key) if not view.stalled]
    await matches.stall_views(tx.session, chat.key)
    for view in closed:
        for stored in readable([await matches.get(tx.session, view.match_id)]):
            if view.seat is not None and chat.private:
                if _began_out_of_reach(stored, view):
                    stored = await _take_time_limits_off(tx, stored)
                await _on_private_chat_closed(tx, stored, view.seat)
            elif stored.is_live and (home := await _home_of(tx, stored, chat)):
                await rooms.move_out(tx, stored, home)
            elif stored.is_live:
                # An alert that was on its way there is tried in private.
                await tx.make_due(Job(deadlines.DEADLINE_WORK, stored.id))


def _began_out_of_reach(stored: StoredMatch, closed: matches.ViewRow) -> bool:
    """Whether a match was to be played in private, and its very first board has not got through.

    A page can start one without a word in the chat. Cards and tournaments find out for themselves.
    """
    is_private = stored.origin in (Origin.INVITATION, Origin.QUEUE, Origin.DIRECT) and not stored.chat.is_visited
    has_stakes = stored.is_live and not (stored.untimed or stored.lesson)
    return is_private and has_stakes and (closed.game_number, closed.shown) == (1, 0)


async def _take_time_limits_off(tx: Transaction, stored: StoredMatch) -> StoredMatch:
    due = stored.due
    if stored.timer is Timer.FLAG:
        due = Due(Timer.REMIND, tx.uptime + first_reminder(stored), tx.uptime)
    return await save_match(tx, stored, replace(stored, untimed=True, due=due))


@on_chat_moved.add(20)
async def post_boards_again(tx: Transaction, old: Chat, new: Chat) -> None:
    for chat in (old, new):
        for view in await matches.views_in(tx.session, chat.key):
            await views.request_redraw(tx, view)


async def _home_of(tx: Transaction, stored: StoredMatch, closed: Chat) -> Chat | None:
    """Return where a match goes if the closed chat is its thread: its tournament's chat, or its challenge's."""
    if stored.chat.key != closed.key:
        return None
    parked = [view for view in await views.of_match(tx.session, stored.id) if view.parked and not view.stalled]
    homes = [views.chat_of(parked[0])] if parked else [await find(tx, stored.id) for find in rooms.home_chats]
    return next((home for home in homes if home and home.key != closed.key), None)


async def _on_private_chat_closed(tx: Transaction, stored: StoredMatch, seat: int) -> None:
    """Deal with a seat's closed private chat: bring the match back to its group, or tell the opponent."""
    if stored.is_waiting and stored.origin is Origin.QUEUE:
        # Nobody should be paired with a player who will never see the board.
        await save_match(tx, stored, stored.cancelled(EndReason.WITHDRAWN, tx.now))
    shown = await views.of_match(tx.session, stored.id)
    if stored.is_live and stored.origin is Origin.ARRANGED and all(view.seat is not None for view in shown):
        await rooms.fall_back(tx, stored, seat)
        return
    for view in shown:
        if view.parked and not views.chat_of(view).is_visited:
            await views.bring_back(tx, view, stored, alert=seat)
        elif stored.is_live and view.seat == 1 - seat and not (view.stalled or stored.untimed):
            await notices.post(tx, UNREACHABLE, stored.id, views.chat_of(view), player=stored.players[1 - seat])
