"""A player's identity and settings, and forgetting them."""

from collections.abc import Awaitable, Callable, Sequence

from bot.core.hooks import Hook
from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import stored_profile
from bot.core.store import Store, Transaction, action
from storage import chats, erasure, players, views
from storage.chats import ChatSettings as ChatSettings

on_forget = Hook[Callable[[Transaction, Profile], Awaitable[None]]]()
"""Called just before a player is erased."""


@action
async def save_setting(tx: Transaction, actor: Actor, profile: Profile, field: str) -> None:
    await players.put(tx.session, profile, field)


async def mark_languages_offered(store: Store, player: str) -> bool:
    """Note it of a player who is stored. False if they have been offered them already, or have chosen one."""
    if await stored_profile(store, player) is None:
        return True

    async def mark(tx: Transaction) -> bool:
        await tx.lock_players(player)
        stored = await players.get(tx.session, player)
        if stored is None or stored.offered_languages or stored.language:
            return False
        return await players.change(tx.session, stored, stored._replace(offered_languages=True))

    return await store.run(None, mark)


@action
async def forget(tx: Transaction, actor: Actor, private: Chat) -> list[str]:
    """Delete who the actor is, once each feature has ended what they take part in.

    Returns their boards in the private chat, which nothing will keep up from now on.
    """
    await tx.lock_players(actor.id)
    for listener in on_forget:
        await listener(tx, actor.profile)
    shown = await views.in_chat(tx.session, private.key)
    await erasure.erase(tx.session, actor.id, actor.profile.username, private.key)
    return [message for view in shown for message in (view.message, view.stale_message) if message]


@action
async def save_chat_setting(tx: Transaction, actor: Actor, settings: ChatSettings, field: str) -> None:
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
