"""Who is at the device, whose each button is, and the settings that they share."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bot.core import profiles
from bot.core.people import Person, Profile, tidy_name
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.account import actions as account_actions
from bot.features.account.actions import ChatSettings
from bot.features.lobby import screens as lobby_screens
from bot.features.match.action_list import MATCH_ACTIONS, SeatState
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import LANGUAGES, Language, language
from bot.messaging import registry
from bot.messaging.registry import ButtonType

from .rooms import PLATFORM, SOLO_PLAYER, Room

_GROUP = f"{PLATFORM}:pair"


async def people_in(store: Store, room: Room, names: tuple[str, ...], spoken: str) -> list[Person]:
    """The room's players, under the names that the page gives. Those of a match in progress stay until it ends.

    In Two players each name is a player, with a record of their own.
    """
    defaults = default_names(language(spoken), len(room.default_ids))
    chosen = [name.strip() and tidy_name(name) for name in (*names, "", "")[: len(defaults)]]
    if len(chosen) == 1:
        return [Person(room.default_ids[0], chosen[0] or defaults[0], language=spoken)]
    spoken = language(spoken).code  # so that the list of languages is offered once, and not to each name
    if chosen[0].casefold() == chosen[1].casefold():
        chosen[1] = ""
    known = {player: await _chosen_name(store, player) for player in room.default_ids}
    people = [
        Person(_player_id(name, default_id, known), name or default, language=spoken)
        for name, default_id, default in zip(chosen, room.default_ids, defaults, strict=True)
    ]
    for stored in await queries.live_in(store, room.chat(), limit=1):
        seated = [Person(seat.player, seat.name, language=spoken) for seat in stored.seats if seat.player]
        if not {person.id for person in people} >= {person.id for person in seated}:
            others = [person for person in people if person.id not in stored.players]
            people = [*seated, *others][:2]
    return people


def _player_id(name: str, default_id: str, known: dict[str, str]) -> str:
    """The id of the player with this name.

    A schema 1 database has a named player's record under the seat's default id, so that id stays with that name.
    """
    if not name:
        return f"{default_id}-unnamed" if known[default_id] else default_id
    fresh = f"{PLATFORM}:{hashlib.blake2s(name.casefold().encode(), digest_size=8).hexdigest()}"
    return next((player for player, theirs in known.items() if theirs.casefold() == name.casefold()), fresh)


async def _chosen_name(store: Store, player: str) -> str:
    """A stored player's name, or nothing if it is a default one in any language."""
    profile = await profiles.stored_profile(store, player)
    defaults = {name for code in LANGUAGES for name in default_names(language(code), 2)}
    return profile.name if profile and profile.name not in defaults else ""


class DeviceSettings(NamedTuple):
    """The one language, theme and home side of the device, whoever chooses them and in whichever room."""

    language: str | None = None
    theme: str = "wood"
    home_left: bool = False

    @classmethod
    def of(cls, row: Profile | ChatSettings | None) -> "DeviceSettings":
        return cls(row.language, row.theme, bool(row.home_left)) if row else cls()


async def device_settings(store: Store) -> DeviceSettings:
    """The Two players room's settings, or while those are the defaults, the solo player's."""
    group = DeviceSettings.of(await profiles.settings_of(store, _GROUP))
    return group if group != DeviceSettings() else DeviceSettings.of(await profiles.stored_profile(store, SOLO_PLAYER))


async def share_settings(store: Store, settings: DeviceSettings, people: Iterable[Person]) -> None:
    """Give the settings to both rooms and to these people. Nothing is stored where nothing differs."""
    fields: dict[str, Any] = settings._asdict()
    rows: list[Profile | ChatSettings] = [
        await profiles.settings_of(store, _GROUP),
        *[await profiles.profile_of(store, person) for person in people],
    ]
    if solo := await profiles.stored_profile(store, SOLO_PLAYER):
        rows.append(solo)
    if outdated := [row._replace(**fields) for row in rows if DeviceSettings.of(row) != settings]:
        await account_actions.save_settings(store, None, outdated, *fields)


async def share_changed_settings(store: Store, before: DeviceSettings, person: Person) -> None:
    """Share any setting that this person's press has changed from `before`."""
    own, group = await profiles.stored_profile(store, person.id), await profiles.settings_of(store, _GROUP)
    for settings in DeviceSettings.of(own or group), DeviceSettings.of(group):
        if settings != before:
            return await share_settings(store, settings, [person] if own else [])
    return None


def default_names(t: Language, players: int) -> tuple[str, ...]:
    """What the players of a room are called until they choose names."""
    return (t("Player"),) if players == 1 else (t("Player 1"), t("Player 2"))


async def owner_of(store: Store, token: str, people: Sequence[Person], speaker: Person) -> Person:
    """Who presses a button: its menu's owner, or the player whom it asks under a match, or else the speaker."""
    for person in people:
        if registry.is_menu_of(token, person.id):
            return person
    with suppress(Refusal):  # The router will give the reason.
        button_type, fields = registry.parse_token(token, speaker.id)
        if button_type.on_board:
            stored = await get_match(store, int(fields[0]))
            player = _player_asked(stored, button_type, people)
            return next((person for person in people if person.id == player), speaker)
    return speaker


def _player_asked(stored: StoredMatch, button_type: ButtonType, people: Sequence[Person]) -> str | None:
    """The player whom a button under a match is for, if it is for one."""
    game, challenger = stored.match.game, stored.players[0]
    if button_type in (lobby_screens.ACCEPT, lobby_screens.DECLINE):
        return stored.invited or next((person.id for person in people if person.id != challenger), None)
    if stored.level or not stored.has_begun:
        return challenger
    for action in MATCH_ACTIONS:
        for seat in (0, 1) if action.button is button_type else ():
            if action.is_offered(SeatState(stored, seat, language(), on_web=True)):
                return stored.players[seat]
    return stored.players[game.to_act] if stored.is_live else None
