"""`nardbot` and `nardbot local`."""

import asyncio
import gc
import logging
import signal
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from bot import settings_files
from bot.config import NAMES, Settings, SetupError, load_settings
from bot.core.memory import share_one_heap
from bot.logs import start_logging

from .hosting import command_name

log = logging.getLogger("nardbot")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"nardbot {version('nardbot')}")
        raise typer.Exit


def run(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Backgammon, long nardy, Nard and Nardshir for Discord and Telegram.

    With no command, runs the bot on each platform that has a token, or else serves the local page.
    """
    if context.invoked_subcommand:
        return
    settings = _load_and_report()
    if settings.require_token and not settings.tokens:
        raise SetupError("No token is set. Run `nardbot setup`, or set DISCORD_TOKEN or TELEGRAM_TOKEN.")
    _run(settings, local_port=None if settings.tokens else settings.port)


def local(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default NARDBOT_PORT, or 8024.")] = None,
) -> None:
    """Serve the same chat as a page on this computer, against the computer or for two on one device."""
    settings = _load_and_report()
    _run(settings, local_port=settings.port if port is None else port)


def _load_and_report() -> Settings:
    """Load the settings, and print which files they come from and what in them has no effect."""
    settings = load_settings()
    remarks = (*settings_files.mistakes(NAMES), *settings_files.switched_off(NAMES))
    print(f"Settings: {settings_files.describe_files()}", *remarks, sep="\n", flush=True)
    return settings


def _run(settings: Settings, local_port: int | None) -> None:
    from bot.messaging.platform import CannotRun

    gc.set_threshold(10_000)  # By default nearly every tap starts a collection, and a full one stalls all play.
    share_one_heap()
    start_logging(settings.log_level, settings.secrets)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_serve(settings, local_port))
    except CannotRun as error:
        raise SetupError(str(error)) from None
    log.info("stopped")


async def _serve(settings: Settings, local_port: int | None) -> None:
    from bot.app import App

    task = asyncio.current_task()
    assert task is not None
    with suppress(NotImplementedError):  # Windows has no SIGTERM to handle.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, lambda: task.cancelling() or task.cancel())
    if local_port is not None and settings.tokens and settings.web_url:
        print("A token is set, so NARDBOT_WEB_URL is left to the bot, and this page invites no guests.", flush=True)
        settings = settings.model_copy(update={"web_url": None})
    async with App(settings) as app:
        print(f"Database: {settings.database}", flush=True)
        if not settings.tokens:
            print("No token is set, so nardbot serves its local page.")
            print(
                f"To bring it to Telegram or Discord, stop it with Ctrl-C and run: {command_name()} setup", flush=True
            )
        adapters = [] if local_port is None else [app.local_adapter(local_port)]
        if local_port is None or not settings.tokens:  # With no token, that is the public server alone, for guests.
            adapters += app.platform_adapters()
        gc.freeze()  # What is loaded by now lasts as long as the process, so collections need not search it.
        await app.serve(adapters)
