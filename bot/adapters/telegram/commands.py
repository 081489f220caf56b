"""Registering the command menu, in every language that we speak."""

import logging
import re

from telegram import Bot, BotCommand

from bot.features.all import COMMANDS
from bot.i18n.language import LANGUAGES, Language, language
from bot.i18n.words import bare
from bot.messaging.platform import DeliveryFailed, Outage

from .errors import deliver

log = logging.getLogger(__name__)

_LATIN = re.compile("[a-z0-9_]+")


def menu(t: Language) -> list[tuple[str, str]]:
    """Return each command's name and description in one language.

    Telegram lists only Latin names, though aliases in other letters work when typed. /start keeps its name.
    """
    aliases = ((bare(t.word("command", spec.name)).replace("-", "_"), spec) for spec in COMMANDS)
    return [
        (alias if _LATIN.fullmatch(alias) and spec.name != "start" else spec.name, t(spec.description))
        for alias, spec in aliases
    ]


async def register_commands(bot: Bot) -> None:
    """Replace each language's list if it differs from ours. Raises Outage if it should be tried again."""
    try:
        for code in LANGUAGES:
            wanted = menu(language(code))
            # English is also the list for every language that has none.
            audience = None if code == "en" else code
            present = await deliver(bot.get_my_commands(language_code=audience))
            if [(command.command, command.description) for command in present] != wanted:
                await deliver(bot.set_my_commands([BotCommand(*entry) for entry in wanted], language_code=audience))
    except Outage:
        raise
    except DeliveryFailed as error:
        log.warning("Telegram did not take the command list, so the old one stays until the next start: %s", error)
