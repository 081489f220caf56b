"""Whose language and theme a message has."""

from dataclasses import dataclass

from bot.core import profiles
from bot.core.people import Chat, Profile
from bot.core.store import Store
from bot.i18n.language import Language, language
from renderer import THEMES, ThemeName


@dataclass(frozen=True, slots=True)
class Appearance:
    """How one chat likes its boards."""

    t: Language
    theme: ThemeName = "wood"
    home_left: bool = False

    @classmethod
    def stored(cls, theme: str, home_left: bool, *languages: str | None) -> "Appearance":
        return cls(language(*languages), next((name for name in THEMES if name == theme), "wood"), bool(home_left))


def appearance_of(profile: Profile) -> Appearance:
    return Appearance.stored(profile.theme, profile.home_left, profile.language, profile.client_language)


async def own_appearance(store: Store, player: str | None, language: str | None = None) -> Appearance:
    """Return a player's own appearance. `language` serves for a player of whom nothing is stored."""
    profile = await profiles.stored_profile(store, player)
    return appearance_of(profile) if profile else Appearance.stored("", False, language)


async def appearance_in(store: Store, chat: Chat, owner: str | None, language: str | None = None) -> Appearance:
    """Return a private chat's owner's appearance, or a group's own. `language` serves until a group chooses one."""
    if chat.private:
        return await own_appearance(store, owner)
    group = await profiles.settings_of(store, chat.community_key)
    return Appearance.stored(group.theme, group.home_left, group.language, language)
