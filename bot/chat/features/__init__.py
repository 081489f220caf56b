"""A file for each feature: its commands, buttons and screens. A file that is put here is found by itself."""

import importlib
import pkgutil

from ..registry import command_specs

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

COMMANDS = tuple(command_specs())
