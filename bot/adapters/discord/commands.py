"""Registering the slash commands, in every language that we speak."""

import logging
from collections.abc import Mapping
from typing import Any

import discord
from discord.http import Route

from bot.chat.features import COMMANDS
from bot.chat.ports import DeliveryFailed, Outage
from bot.chat.registry import CommandSpec, Option
from bot.i18n.language import language, supported

from .errors import deliver

log = logging.getLogger(__name__)

_OPTION_TYPES = {"text": 3, "play": 3, "number": 4, "flag": 5, "person": 6, "file": 11}
_ENTRY_POINT = 4
_SERVERS_AND_DMS = [0, 1]
# Installed by a user alone, the bot could post no reminder, and could edit no board after 15 minutes.
_SERVER_INSTALL = [0]


def _translations(key: str) -> dict[str, str]:
    found = {locale.value: language(locale.value)(key) for locale in discord.Locale if supported(locale.value)}
    return {locale: text for locale, text in found.items() if text != key}


def _described(kind: str, spec: CommandSpec | Option) -> dict[str, Any]:
    """A name's key in the catalogue is like `command:play`, and its translation is one word in lower case."""
    return {
        "name": spec.name,
        "name_localizations": _translations(f"{kind}:{spec.name}"),
        "description": spec.description,
        "description_localizations": _translations(spec.description),
    }


def _option(option: Option) -> dict[str, Any]:
    choices = [
        {"name": label, "name_localizations": _translations(label), "value": value}
        for value, label in option.choices.items()
    ]
    return _described("option", option) | {
        "type": _OPTION_TYPES[option.kind],
        "required": option.required,
        **({"choices": choices} if choices else {"autocomplete": True} if option.kind == "play" else {}),
    }


def _command(spec: CommandSpec) -> dict[str, Any]:
    return _described("command", spec) | {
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
    """What we set of a command, option or choice. Discord adds fields of its own, and leaves out empty ones."""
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
