"""Registering the slash commands, in every language that we speak."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

import discord
from discord.http import Route

from bot.features.all import COMMANDS
from bot.i18n.language import Language, language, supported
from bot.messaging.platform import DeliveryFailed, Outage
from bot.messaging.registry import CommandSpec, Option

from .errors import deliver

log = logging.getLogger(__name__)

_OPTION_TYPES = {"text": 3, "play": 3, "number": 4, "flag": 5, "person": 6, "file": 11}
_ENTRY_POINT = 4
_SERVERS_AND_DMS = [0, 1]
# Installed by a user alone, the bot could post no reminder, and could edit no board after 15 minutes.
_SERVER_INSTALL = [0]


def _in_each(field: str, say: Callable[[Language], str]) -> dict[str, Any]:
    """Return a field in English, and in each of Discord's locales that we speak. It has none for Persian."""
    english = say(language())
    found = {locale.value: say(language(locale.value)) for locale in discord.Locale if supported(locale.value)}
    return {field: english, f"{field}_localizations": {code: text for code, text in found.items() if text != english}}


def _translated(field: str, template: str) -> dict[str, Any]:
    return _in_each(field, lambda t: t(template))


def _option(option: Option) -> dict[str, Any]:
    choices = [_translated("name", label) | {"value": value} for value, label in option.choices.items()]
    return {
        **_translated("name", f"option|{option.name}"),
        **_translated("description", option.description),
        "type": _OPTION_TYPES[option.kind],
        "required": option.required,
        **({"choices": choices} if choices else {"autocomplete": True} if option.kind == "play" else {}),
    }


def _command(spec: CommandSpec) -> dict[str, Any]:
    return {
        **_in_each("name", lambda t: t.word("command", spec.name)),
        **_translated("description", spec.description),
        "type": 1,
        "options": [_option(option) for option in spec.options],
        "contexts": _SERVERS_AND_DMS,
        "integration_types": _SERVER_INSTALL,
    }


_COMPARED = (
    "name", "name_localizations", "description", "description_localizations", "type", "required", "autocomplete",
    "value", "contexts", "integration_types",
)  # fmt: skip


def _essence(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields that we set of a command, option or choice. Discord adds others, and omits empty ones."""
    parts = {key: [_essence(part) for part in entry.get(key) or ()] for key in ("options", "choices")}
    return {key: entry.get(key) or None for key in _COMPARED} | parts


async def register_commands(client: discord.Client) -> None:
    """Replace the registered commands if they differ from ours. Raises Outage if it should be tried again."""
    wanted = [_command(spec) for spec in COMMANDS]
    path = f"/applications/{client.application_id}/commands"
    try:
        present = await deliver(client.http.request(Route("GET", path), params={"with_localizations": "true"}))
        # Switching Activities on makes an entry-point command, and Discord refuses any list that leaves it out.
        kept = [command for command in present if command.get("type") == _ENTRY_POINT]
        if {c["name"]: _essence(c) for c in present if c not in kept} != {c["name"]: _essence(c) for c in wanted}:
            await deliver(client.http.request(Route("PUT", path), json=[*wanted, *kept]))
            log.info("Registered %d commands with Discord", len(wanted))
    except Outage:
        raise
    except DeliveryFailed as error:
        log.warning("Discord did not take the command list, so the old one stays until the next start: %s", error)
