"""Saving settings, and erasing a player."""

from collections.abc import Awaitable, Callable, Sequence

from bot.core.consequences import digest, require_as_shown
from bot.core.hooks import Hook
from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import stored_profile
from bot.core.store import Store, Transaction, action
from bot.i18n.language import Language, language
from storage import accounts, identities, matches
from storage.accounts import ChatSettings as ChatSettings

on_forget = Hook[Callable[[Transaction, Profile], Awaitable[None]]]()
"""Called just before a player is erased."""
forget_warnings = Hook[Callable[[Store | Transaction, str, Language], Awaitable[list[str]]]]()
"""Gives what else erasing a player would do, for the question before it."""


async def save_settings(
    store: Store, actor: Actor | None, rows: Sequence[Profile | ChatSettings], *fields: str
) -> None:
    """Store these fields of several players' and chats' settings, in one transaction."""

    async def save(tx: Transaction) -> None:
        for row in rows:
            if isinstance(row, Profile):
                await accounts.put(tx.session, row, *fields)
            else:
                await accounts.put_chat(tx.session, row, *fields)

    await store.run(actor, save)


async def mark_languages_offered(store: Store, player: str) -> bool:
    """Record that a player is being offered the languages. Returns False if they already were, or have chosen one."""
    if await stored_profile(store, player) is None:
        return True

    async def mark(tx: Transaction) -> bool:
        await tx.lock_players(player)
        stored = await accounts.get(tx.session, player)
        if stored is None or stored.offered_languages or stored.language:
            return False
        return await accounts.change(tx.session, stored, stored._replace(offered_languages=True))

    return await store.run(None, mark)


async def warnings_for(source: Store | Transaction, player: str, t: Language) -> list[str]:
    return [warning for listener in forget_warnings for warning in await listener(source, player, t)]


async def digest_of_warnings(source: Store | Transaction, player: str) -> str:
    """Return the digest of the warnings in English, so that a change of language is no change."""
    return digest(*await warnings_for(source, player, language("en")))


@action
async def forget(tx: Transaction, actor: Actor, private: Chat, shown: str) -> list[str]:
    """Erase the actor, as `erase` does, unless the warnings are no longer those that were `shown`."""
    await tx.lock_players(actor.id)
    require_as_shown(shown, await digest_of_warnings(tx, actor.id))
    return await erase(tx, actor.profile, private)


async def erase(tx: Transaction, profile: Profile, private: Chat) -> list[str]:
    """Erase a player, once each feature has ended what they take part in.

    Returns the ids of their boards in the private chat, which will no longer be updated.
    """
    await tx.lock_players(profile.id)
    for listener in on_forget:
        await listener(tx, profile)
    shown = await matches.views_in(tx.session, private.key)
    await identities.erase_player(tx.session, profile.id, profile.username, private.key)
    return [message for view in shown for message in (view.message, view.stale_message) if message]
