"""Whose language and theme a message has."""

from bot.play import chats, profiles
from bot.play.people import Chat, Profile
from bot.play.store import Store

from .scenes import Look


def look_of(profile: Profile) -> Look:
    return Look.stored(profile.theme, profile.home_left, profile.language, profile.client_language)


async def own_look(store: Store, player: str | None, language: str | None = None) -> Look:
    """`language` serves for a player of whom nothing is stored."""
    profile = await profiles.stored_profile(store, player)
    return look_of(profile) if profile else Look.stored("", False, language)


async def look_in(store: Store, chat: Chat, owner: str | None, language: str | None = None) -> Look:
    """A private chat has its owner's. A group has its own, and `language` until it chooses one."""
    if chat.private:
        return await own_look(store, owner)
    group = await chats.settings_of(store, chat.community_key)
    return Look.stored(group.theme, group.home_left, group.language, language)
