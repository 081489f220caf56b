"""What becomes of a chat that shuts the bot out, or gets a new id."""

from collections.abc import Awaitable, Callable

from bot.core.hooks import Hook
from bot.core.people import Chat
from bot.core.store import Store, Transaction
from storage import identities, notices, ratings

from .notices import request_redraw

on_chat_closed = Hook[Callable[[Transaction, Chat], Awaitable[None]]]()
"""Called with a chat that has shut the bot out."""
on_chat_moved = Hook[Callable[[Transaction, Chat, Chat], Awaitable[None]]]()
"""Called with the old chat and the new one, before any row is moved."""


async def close_chat(store: Store, chat: Chat) -> None:
    """Stop sending to a chat that refuses the bot."""

    async def close(tx: Transaction) -> None:
        for listener in on_chat_closed:
            await listener(tx, chat)

    await store.run(None, close)


async def move_chat(store: Store, chat: Chat, new_id: str, address_of: Callable[[Chat], str | None]) -> None:
    """Follow a group to its new id, with its matches, settings and ratings. Doing it twice is harmless."""
    moved = Chat(chat.platform, new_id, new_id)
    old, new = chat.key, moved.key

    async def move(tx: Transaction) -> None:
        await ratings.lock(tx.session, old, new)
        for listener in on_chat_moved:
            await listener(tx, chat, moved)
        await identities.move_chat(tx.session, old, new, address_of(moved) or "")
        await ratings.move_community(tx.session, old, new)
        for notice in await notices.in_chat(tx.session, new):
            await request_redraw(tx, notice)

    await store.run(None, move)
