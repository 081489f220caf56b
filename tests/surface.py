"""What programs, hosts and posted buttons rely on. `python -m tests.surface 2` records it for release 2."""

import dataclasses
import enum
import importlib
import inspect
import json
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import typer
from prometheus_client.metrics import MetricWrapperBase

from bot.adapters import monitor
from bot.adapters.web.local.server import Server
from bot.adapters.web.public import PublicSite
from bot.chat import registry
from bot.chat.features import COMMANDS
from bot.cli import app
from bot.config import WEBHOOK_PATH, Settings
from bot.runtime import metrics

PACKAGES = ("bot.engine", "bot.formats", "bot.computer", "renderer")
RELEASES = Path(__file__).with_name("fixtures")
# The pages' own protocol, which changes together with their files.
_INTERNAL_ROUTES = {
    "web POST /sign-in",
    "web POST /study",
    "web GET /files/{edition}/{name}",
    "local GET /rooms/{room}/board",
    "local POST /rooms/{room}/study",
}


def surface():
    commands = typer.main.get_command(app).commands
    return {
        "signatures": {path: _parameters(value) for path, value in _names()},
        "shapes": {path: shape for path, value in _names() if (shape := _shape(value))},
        "buttons": {verb.code: "owner " * verb.owned + verb.fields for verb in registry.BUTTON_HANDLERS},
        "lists": {
            **{f"nardbot {name}": _flags(each) for name, each in commands.items()},
            **{f"/{spec.name}": [option.name for option in spec.options] for spec in COMMANDS},
            **{f"{path} members": [f"{each.name}={each.value}" for each in kind] for path, kind in _enums()},
            "settings": [field.alias for field in Settings.model_fields.values()],
            "links": sorted(registry.LINK_HANDLERS),
            "routes": sorted(set(_routes()) - _INTERNAL_ROUTES),
            "metrics": [each._name for each in vars(metrics).values() if isinstance(each, MetricWrapperBase)],
        },
    }


def _flags(command):
    return [word for parameter in command.params for word in parameter.opts if word.startswith("-")]


def _names():
    """Each export, and each public member of an exported class."""
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            path, value = f"{package.__name__}.{name}", getattr(package, name)
            yield path, value
            for member in _members(value) if inspect.isclass(value) else ():
                yield f"{path}.{member}", getattr(value, member, None)


def _members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith(PACKAGES)]
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return sorted({name for name in (*fields, *(name for base in ours for name in vars(base))) if name[0] != "_"})


def _enums():
    return [(path, value) for path, value in _names() if isinstance(value, enum.EnumType)]


def _shape(value):
    """What a named tuple unpacks to."""
    return " ".join(value._fields) if inspect.isclass(value) and issubclass(value, tuple) else None


def _parameters(value):
    """As in a signature, but `=` stands for any default, and `.` marks one that is given only by its name."""
    if isinstance(value, enum.EnumType) or not (inspect.isclass(value) or inspect.isroutine(value)):
        return None
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:
        return None
    marks = {"KEYWORD_ONLY": ".", "VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}
    return " ".join(marks.get(p.kind.name, "") + p.name + "=" * (p.default is not p.empty) for p in parameters)


def _routes():
    yield f"web POST /{WEBHOOK_PATH}"
    for name, make in ("web", PublicSite.application), ("local", Server.application), ("monitor", monitor.application):
        for route in make(AsyncMock()).router.routes():
            if route.method != "HEAD":
                yield f"{name} {route.method} {route.resource.canonical}"


if __name__ == "__main__":
    (RELEASES / f"release-{int(sys.argv[1])}.json").write_text(json.dumps(surface(), indent=1) + "\n", "utf-8")
