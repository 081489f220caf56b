"""The installed `nardbot` command, as a process of its own."""

import sys
from pathlib import Path

from tests.chatrig import BotProcess

NARDBOT = Path(sys.executable).with_name("nardbot")
UNRATIONED = {"NARDBOT_TELEGRAM_GROUP_RATE": 1e6, "NARDBOT_TELEGRAM_PRIVATE_RATE": 1e6}
"""Settings for a Telegram stand-in whose limits are off."""


def nardbot(folder, *rigs, **settings):
    """Its database is `folder/nardbot.db`."""
    return BotProcess([NARDBOT], *rigs, env={"NARDBOT_DATABASE": Path(folder, "nardbot.db")} | settings, cwd=folder)
