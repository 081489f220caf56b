"""The device has one language, theme and home side, whoever chooses them and in whichever room."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bot.core import profiles
from bot.core.people import Person, Profile
from bot.core.store import Store
from bot.features.account import actions as account_actions
from bot.features.account.actions import ChatSettings

from .rooms import PLATFORM, SOLO_PLAYER

_GROUP = f"{PLATFORM}:pair"


class Choices(NamedTuple):
    language: str | None = None
    theme: str = "wood"
    home_left: bool = False

    @classmethod
    def of(cls, row: Profile | ChatSettings | None) -> "Choices":
        return cls(row.language, row.theme, bool(row.home_left)) if row else cls()


async def chosen(store: Store) -> Choices:
    group = Choices.of(await profiles.settings_of(store, _GROUP))
    return group if group != Choices() else Choices.of(await profiles.stored_profile(store, SOLO_PLAYER))


async def spread(store: Store, choices: Choices, people: Iterable[Person]) -> None:
    """Give the choices to the Two players room and to these people. Nothing is stored where nothing differs."""
    fields: dict[str, Any] = choices._asdict()
    rows: list[Profile | ChatSettings] = [
        await profiles.settings_of(store, _GROUP),
        *[await profiles.profile_of(store, person) for person in people],
    ]
    if solo := await profiles.stored_profile(store, SOLO_PLAYER):
        rows.append(solo)
    if behind := [row._replace(**fields) for row in rows if Choices.of(row) != choices]:
        await account_actions.save_settings(store, None, behind, *fields)


async def follow(store: Store, before: Choices, person: Person) -> None:
    """After a press by someone who had `before`: if they changed a setting, it holds for all."""
    own, group = await profiles.stored_profile(store, person.id), await profiles.settings_of(store, _GROUP)
    for choices in Choices.of(own or group), Choices.of(group):
        if choices != before:
            return await spread(store, choices, [person] if own else [])
    return None
