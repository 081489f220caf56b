"""What programs, hosts and posted buttons rely on. `python -m tests.surface 2` records it for release 2."""

import json
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import typer
from prometheus_client.metrics import MetricWrapperBase

from bot.adapters import monitor
from bot.adapters.web.adapter import WebAdapter
from bot.adapters.web.local.adapter import LocalAdapter
from bot.cli import app
from bot.config import WEBHOOK_PATH, Settings
from bot.core import metrics
from bot.features.all import COMMANDS
from bot.messaging import registry

RELEASES = Path(__file__).with_name("fixtures")
# The pages' own protocol, which changes together with their files.
_INTERNAL_ROUTES = {
    "web POST /sign-in",
    "web POST /guest",
    "web POST /study",
    "web GET /files/{edition}/{name}",
    "local GET /rooms/{room}/board",
    "local POST /rooms/{room}/study",
}


def surface():
    commands = typer.main.get_command(app).commands
    return {
        "buttons": {verb.code: "owner " * verb.owned + verb.fields for verb in registry.BUTTON_HANDLERS},
        "lists": {
            **{f"nardbot {name}": _flags(each) for name, each in commands.items()},
            **{f"/{spec.name}": [option.name for option in spec.options] for spec in COMMANDS},
            "settings": [field.alias for field in Settings.model_fields.values()],
            "links": sorted(registry.LINK_HANDLERS),
            "routes": sorted(set(_routes()) - _INTERNAL_ROUTES),
            "metrics": [each._name for each in vars(metrics).values() if isinstance(each, MetricWrapperBase)],
        },
    }


def _flags(command):
    return [word for parameter in command.params for word in parameter.opts if word.startswith("-")]


def _routes():
    yield f"web POST /{WEBHOOK_PATH}"
    makers = {"web": WebAdapter.application, "local": LocalAdapter.application, "monitor": monitor.application}
    for name, make in makers.items():
        for route in make(AsyncMock(_posts={})).router.routes():
            if route.method != "HEAD":
                yield f"{name} {route.method} {route.resource.canonical}"


if __name__ == "__main__":
    (RELEASES / f"release-{int(sys.argv[1])}.json").write_text(json.dumps(surface(), indent=1) + "\n", "utf-8")
