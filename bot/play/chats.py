"""A chat's settings, and what becomes of its matches when it shuts the bot out or gets a new id."""

from collections.abc import Callable, Sequence

from storage import chats, matches, players, standings
from storage import notices as stored_notices
from storage import views as stored_views
from storage.chats import ChatSettings as ChatSettings
from storage.work import Job

from . import notices
from .club import results, rooms
from .matches import deadlines, views
from .matches.rows import readable
from .matches.stored import Origin, Remark, StoredMatch
from .people import Actor, Chat, Profile
from .store import Store, Transaction, action
from .tournaments import following, timekeeping

UNREACHABLE = "unreachable"
"""The kind of notice that tells a player of an opponent whose private chat is closed."""


async def settings_of(store: Store, community: str) -> ChatSettings:
    return await chats.get(store.db.reader, community)


@action
async def save_setting(tx: Transaction, actor: Actor, settings: ChatSettings, field: str) -> None:
    await chats.put(tx.session, settings, field)


async def save_together(store: Store, rows: Sequence[Profile | ChatSettings], *fields: str) -> None:
    """Store these settings of several players and chats."""

    async def save(tx: Transaction) -> None:
        for row in rows:
            await (
                players.put(tx.session, row, *fields)
                if isinstance(row, Profile)
                else chats.put(tx.session, row, *fields)
            )

    await store.run(None, save)


async def close_chat(store: Store, chat: Chat) -> None:
    """Stop sending to a chat that refuses the bot. A match that moved there goes back."""

    async def close(tx: Transaction) -> None:
        closed = [view for view in await stored_views.in_chat(tx.session, chat.key) if not view.stalled]
        await stored_views.stall_chat(tx.session, chat.key)
        for view in closed:
            for stored in readable([await matches.get(tx.session, view.match_id)]):
                if view.seat is not None and chat.private:
                    await _lose_touch(tx, stored, view.seat)
                elif stored.is_live and (home := await _home_of(tx, stored, chat)):
                    await rooms.move_out(tx, stored, home)
                    await timekeeping.call_again(tx, stored.id)
                elif stored.is_live:
                    # An alert that was on its way there is tried in private.
                    await tx.make_due(Job(deadlines.DEADLINE_WORK, stored.id))

    await store.run(None, close)


async def move_chat(store: Store, chat: Chat, new_id: str, address_of: Callable[[Chat], str | None]) -> None:
    """Follow a group to its new id, with its matches, settings and ratings. Doing it twice is harmless."""
    moved = Chat(chat.platform, new_id, new_id)
    old, new = chat.key, moved.key

    async def move(tx: Transaction) -> None:
        await standings.lock(tx.session, old, new)
        await stored_notices.drop_posted(tx.session, results.RESULT, old)  # Or each would be posted again.
        await chats.move(tx.session, old, new, address_of(moved) or "")
        await standings.move_community(tx.session, old, new)
        for view in await stored_views.in_chat(tx.session, new):
            await views.mark_late(tx, view)
        for notice in await stored_notices.in_chat(tx.session, new):
            await notices.mark_late(tx, notice)

    await store.run(None, move)


async def _home_of(tx: Transaction, stored: StoredMatch, closed: Chat) -> Chat | None:
    """If the closed chat is the match's thread: its tournament's chat, or the one where its challenge was."""
    if stored.chat.key != closed.key:
        return None
    parked = [view for view in await views.of_match(tx.session, stored.id) if view.parked and not view.stalled]
    home = views.chat_of(parked[0]) if parked else await following.chat_of_tournament(tx, stored.id)
    return home if home and home.key != closed.key else None


async def _lose_touch(tx: Transaction, stored: StoredMatch, seat: int) -> None:
    if stored.is_waiting and stored.origin is Origin.QUEUE:
        # Nobody should be paired with a player who will never see the board.
        await tx.save(stored, stored.cancelled(Remark.WITHDRAWN, tx.now))
    shown = await views.of_match(tx.session, stored.id)
    if stored.is_live and stored.origin is Origin.ARRANGED and all(view.seat is not None for view in shown):
        await rooms.fall_back(tx, stored, seat)
        await timekeeping.call_again(tx, stored.id)
        return
    for view in shown:
        if view.parked:
            await views.bring_back(tx, view, stored, alert=seat)
        elif stored.is_live and view.seat == 1 - seat and not view.stalled:
            await notices.post(tx, UNREACHABLE, stored.id, views.chat_of(view), player=stored.players[1 - seat])
