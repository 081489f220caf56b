"""Imports every feature, so that its commands, buttons, jobs and listeners are registered."""

import importlib
import pkgutil

from bot import features
from bot.messaging.registry import command_specs

for _module in pkgutil.walk_packages(features.__path__, f"{features.__name__}."):
    importlib.import_module(_module.name)

COMMANDS = tuple(command_specs())
