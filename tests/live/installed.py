"""The installed `nardbot` command, as a process of its own."""

import sys
from pathlib import Path

from tests.chatrig import BotProcess
from tests.postgres import database_for, secret_file, setting

NARDBOT = Path(sys.executable).with_name("nardbot")
UNRATIONED = {f"NARDBOT_TELEGRAM_{rate}": 1e6 for rate in ("GROUP_RATE", "PRIVATE_RATE", "PER_SECOND")}
"""Settings for a Telegram stand-in whose limits are off."""


def nardbot(folder, *rigs, **settings):
    """Its database is `folder/nardbot.db`."""
    database = database_for(Path(folder, "nardbot.db"))
    env = {"NARDBOT_DATABASE": setting(database), "NARDBOT_SECRET_FILE": secret_file(database)}
    return BotProcess([NARDBOT], *rigs, env=env | settings, cwd=folder)
