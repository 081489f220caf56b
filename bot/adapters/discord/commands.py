"""Registers the slash commands in every language, and converts interactions to requests."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import discord
from discord.http import Route

from bot.core.people import Chat, Person, tidy_name
from bot.features.all import COMMANDS
from bot.i18n.language import Language, language, supported
from bot.i18n.words import VOCABULARIES, meaning_of
from bot.messaging.platform import Command, DeliveryFailed, Outage, Press, Request, Upload
from bot.messaging.registry import CommandSpec, Option

from .errors import deliver

log = logging.getLogger(__name__)

_OPTION_TYPES = {"text": 3, "play": 3, "number": 4, "flag": 5, "person": 6, "file": 11}
_ENTRY_POINT = 4
_SERVERS_AND_DMS = [0, 1]
_EVERYWHERE = [0, 1, 2]
_SERVER_INSTALL = [0]
_USER_INSTALL = 1
_EITHER_INSTALL = [*_SERVER_INSTALL, _USER_INSTALL]
_FOR_USER_INSTALLS = frozenset({
    "play", "invite", "join", "board", "move", "resign", "games", "hint", "analyse", "learn", "rules", "review",
    "history", "export", "fair", "block", "settings", "forget", "help", "start",
})  # fmt: skip
"""The others need a community, or post later."""


_COMPARED = (
    "name", "name_localizations", "description", "description_localizations", "type", "required", "autocomplete",
    "value", "contexts", "integration_types",
)  # fmt: skip

_USER = discord.AppCommandOptionType.user.value
_ATTACHMENT = discord.AppCommandOptionType.attachment.value
_LOCALES = [locale.value for locale in discord.Locale if supported(locale.value)]


def _localized(field: str, say: Callable[[Language], str]) -> dict[str, Any]:
    """Return a field in English, and in each of Discord's locales that we speak. It has none for Persian."""
    english = say(language())
    found = {code: say(language(code)) for code in _LOCALES}
    return {field: english, f"{field}_localizations": {code: text for code, text in found.items() if text != english}}


def _translated(field: str, template: str) -> dict[str, Any]:
    return _localized(field, lambda t: t(template))


def _option(option: Option) -> dict[str, Any]:
    choices = [_translated("name", label) | {"value": value} for value, label in option.choices.items()]
    return {
        **_translated("name", f"option|{option.name}"),
        **_translated("description", option.description),
        "type": _OPTION_TYPES[option.kind],
        "required": option.required,
        **({"choices": choices} if choices else {"autocomplete": True} if option.kind == "play" else {}),
    }


def _command(spec: CommandSpec, *, user_install: bool) -> dict[str, Any]:
    anywhere = user_install and _meant(spec.name) in _FOR_USER_INSTALLS
    return {
        **_localized("name", lambda t: t.word("command", spec.name)),
        **_translated("description", spec.description),
        "type": 1,
        "options": [_option(option) for option in spec.options],
        "contexts": _EVERYWHERE if anywhere else _SERVERS_AND_DMS,
        "integration_types": _EITHER_INSTALL if anywhere else _SERVER_INSTALL,
    }


def _spellings(spec: CommandSpec) -> list[CommandSpec]:
    """Return a command under each of its English names. Discord has no aliases."""
    return [replace(spec, name=name) for name in VOCABULARIES["en"]["command"].get(spec.name, [spec.name])]


def _meant(name: str) -> str:
    return meaning_of(name, "command") or name


def _compared_fields(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that we set of a command, option or choice. Discord adds others, and omits empty ones."""
    parts = {key: [_compared_fields(part) for part in entry.get(key) or ()] for key in ("options", "choices")}
    return {key: entry.get(key) or None for key in _COMPARED} | parts


def allows_user_install(client: discord.Client) -> bool:
    """Whether the host has switched it on. A command may name only the installs that its application has."""
    return bool(client.application and client.application.user_integration_config)


async def register_commands(client: discord.Client) -> None:
    """Replace the registered commands if they differ from ours. Raises Outage if it should be tried again."""
    wanted = [
        _command(spec, user_install=allows_user_install(client)) for each in COMMANDS for spec in _spellings(each)
    ]
    path = f"/applications/{client.application_id}/commands"
    try:
        present = await deliver(client.http.request(Route("GET", path), params={"with_localizations": "true"}))
        # Switching Activities on makes an entry-point command, and Discord refuses any list that leaves it out.
        kept = [command for command in present if command.get("type") == _ENTRY_POINT]
        if {c["name"]: _compared_fields(c) for c in present if c not in kept} != {
            c["name"]: _compared_fields(c) for c in wanted
        }:
            await deliver(client.http.request(Route("PUT", path), json=[*wanted, *kept]))
            log.info("Registered %d commands with Discord", len(wanted))
    except Outage:
        raise
    except DeliveryFailed as error:
        log.warning("Discord did not take the command list, so the old one stays until the next start: %s", error)


def chat_of(interaction: discord.Interaction) -> Chat:
    # The library's own tests for an install cannot tell a friend's press from a payload that names no install.
    by_user_alone = list(interaction._integration_owners) == [_USER_INSTALL]
    if interaction.context.private_channel or (interaction.guild_id and by_user_alone):
        pressed = interaction.message
        card = str(pressed.id) if pressed and not pressed.flags.ephemeral else ""
        return Chat.visited("discord", str(interaction.channel_id), card, _server_language(interaction))
    where = (str(interaction.channel_id), str(interaction.guild_id or ""))
    parent = interaction.channel.parent_id if isinstance(interaction.channel, discord.Thread) else ""
    return Chat("discord", *where, language=_server_language(interaction), parent=str(parent))


def _server_language(interaction: discord.Interaction) -> str | None:
    """Return the server's language, if it has chosen one.

    Only a Community server can. Every other one is said to speak American English.
    """
    guild, locale = interaction.guild, interaction.guild_locale
    is_default = locale is discord.Locale.american_english and not (guild and "COMMUNITY" in guild.features)
    return None if locale is None or is_default else locale.value


def person_of(interaction: discord.Interaction) -> Person:
    user = interaction.user
    name = tidy_name(user.display_name)
    return Person(f"discord:{user.id}", name, language=interaction.locale.value, is_bot=user.bot, handle=user.name)


def typed_so_far(interaction: discord.Interaction) -> str:
    """The text of the option that is being completed."""
    return next((str(option["value"]) for option in _data(interaction).get("options", ()) if option.get("focused")), "")


def request_of(interaction: discord.Interaction) -> Request:
    """Convert a button press or a slash command to a request."""
    event, data = f"discord:{interaction.id}", _data(interaction)
    person, chat = person_of(interaction), chat_of(interaction)
    if interaction.message:
        return Press(event, person, chat, str(interaction.message.id), data["custom_id"])
    options, other, upload = {}, None, None
    for option in data.get("options", ()):
        if option["type"] == _USER:
            other = _named_person(interaction, data["resolved"], str(option["value"]))
        elif option["type"] == _ATTACHMENT:
            upload = _upload(interaction.client, data["resolved"]["attachments"][str(option["value"])])
        else:
            options[option["name"]] = str(option["value"])
    return Command(event, person, chat, _meant(data["name"]), options=options, other=other, upload=upload)


def _data(interaction: discord.Interaction) -> Mapping[str, Any]:
    return cast(Mapping[str, Any], interaction.data or {})


def _named_person(interaction: discord.Interaction, resolved: Mapping[str, Any], user_id: str) -> Person:
    user, us = resolved["users"][user_id], interaction.client.user
    name = resolved.get("members", {}).get(user_id, {}).get("nick") or user.get("global_name") or user["username"]
    is_us = us is not None and user_id == str(us.id)
    return Person(f"discord:{user_id}", tidy_name(name), is_bot=bool(user.get("bot")), is_us=is_us)


def _upload(client: discord.Client, attachment: Mapping[str, Any]) -> Upload:
    return Upload(
        attachment["filename"], attachment["size"], lambda: deliver(client.http.get_from_cdn(attachment["url"]))
    )
