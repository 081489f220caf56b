"""The commands that look after a bot and its database: `doctor`, `compile`, `copy` and `reset-secret`."""

import asyncio
import os
import shutil
import sys
from collections.abc import Awaitable
from pathlib import Path
from typing import Annotated

import typer

from bot import settings_files
from bot.computer import Computer, Engine, EngineStatus, Readiness
from bot.config import (
    NAMES,
    EngineSettings,
    Settings,
    SetupError,
    default_secret_file,
    load_engine_settings,
    load_settings,
)
from bot.engine import VARIANTS, Refusal, Variant
from bot.logs import start_logging
from storage import Address, Server, StorageError, open_database, parse_address, secret, uptime
from storage.backends import sqlite_files
from storage.backends.sqlite_files import require_recent_sqlite
from storage.opening import require_driver

_ENGINE_SECONDS = 600
_PROGRESS_SECONDS = 3

_ADDRESS_HELP = "A SQLite file, or a postgresql:// address."


def doctor() -> None:
    """Check the settings, the database, the engines and the tokens."""
    settings = load_settings()
    start_logging("ERROR", settings.secrets)
    _require_all(
        [check_settings(), *asyncio.run(check_services(settings)).values(), *asyncio.run(check_engines(settings))]
    )


def compile_engines() -> None:
    """Compile the computer's engines now, so that no game waits for it. Once after each install is enough."""
    _require_all(asyncio.run(check_engines(load_engine_settings())))


def command_name() -> str:
    """Return what the host must type to run this program, which in a checkout is not on the PATH."""
    return "nardbot" if shutil.which("nardbot") else sys.argv[0]


def _require_all(verdicts: list[bool]) -> None:
    if not all(verdicts):
        raise SetupError(f"{verdicts.count(False)} of the checks failed.")


def check_settings() -> bool:
    """Print which files the settings come from and what in them has no effect, and return whether all is understood."""
    mistakes = list(settings_files.mistakes(NAMES))
    verdict = f"{'FAIL' if mistakes else 'ok':6}Settings: {settings_files.describe_files()}"
    print(verdict, *mistakes, *settings_files.switched_off(NAMES), sep="\n      ", flush=True)
    return not mistakes


async def check_services(settings: Settings) -> dict[str, bool]:
    """Check the database, the platforms and the web board. Print the verdicts, and return them by subject."""
    verdicts = {"Database": await _report(f"Database {settings.database}", _check_database(settings.database))}
    if verdicts["Database"]:
        verdicts["Secret"] = await _report(f"Secret {settings.secret_source}", _check_secret(settings))
    if settings.discord_token:
        from bot.adapters import discord

        token = settings.discord_token.get_secret_value()
        verdicts["Discord"] = await _report("Discord", discord.check_token(token, settings.proxy))
    if settings.telegram_token:
        from bot.adapters import telegram

        token = settings.telegram_token.get_secret_value()
        check = telegram.check_token(token, settings.lasting_address, settings.webhook, settings.proxy)
        verdicts["Telegram"] = await _report("Telegram", check)
    if settings.web_url:
        from bot.adapters.web.doctor import check_web

        verdicts["Web board"] = await _report("Web board", check_web(settings))
    if not settings.tokens:
        verdicts["Tokens"] = await _report("Tokens", _check_no_tokens(settings))
    return verdicts


async def check_engines(settings: EngineSettings) -> list[bool]:
    """Load each game's engine, which compiles it the first time. Print the verdicts, and return them."""
    computer = Computer(backgammon_engine=settings.backgammon_engine)
    try:
        statuses = {each.title: await _load_engine(computer, each) for each in VARIANTS.values()}
    finally:
        await computer.close()
    games: dict[EngineStatus, list[str]] = {}
    for title, status in statuses.items():
        games.setdefault(status, []).append(title)
    return [await _report(f"Computer ({', '.join(titles)})", _check_engine(status)) for status, titles in games.items()]


async def _report(subject: str, check: Awaitable[list[str]]) -> bool:
    """Run one check, print its verdict, and return whether it passed."""
    from bot.messaging.platform import CannotRun

    try:
        findings = await check
    except (CannotRun, Refusal, SetupError, StorageError) as error:
        print(f"FAIL  {subject}: {error}", flush=True)
        return False
    print(f"ok    {subject}", *findings, sep="\n      ", flush=True)
    return True


async def _check_database(address: Address) -> list[str]:
    counts = await _inspect_server(address) if isinstance(address, Server) else _inspect_file(address)
    if counts is None:
        return ["It will be created at the first start."]
    return [f"{counts.get('live', 0)} live and {counts.get('finished', 0)} finished matches"]


async def _inspect_server(server: Server) -> dict[str, int] | None:
    require_driver()
    from storage.copying import servers

    return await servers.check(server)


def _inspect_file(path: Path) -> dict[str, int] | None:
    require_recent_sqlite()
    if path.exists():
        return sqlite_files.check(path)
    _require_writable_folder(path)
    return None


def _require_writable_folder(path: Path) -> None:
    folder = next(parent for parent in path.parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise StorageError(f"It cannot be created, because {folder} is not a writable folder.")


async def _check_secret(settings: Settings) -> list[str]:
    source = settings.secret_source
    if fingerprint := await secret.fingerprint_at(settings.database):
        source.matching(fingerprint)
        return []
    if source.read():
        return ["The database will take it at the next start."]
    _require_writable_folder(source.file)
    return ["It will be created at the next start."]


async def _check_no_tokens(settings: Settings) -> list[str]:
    if settings.require_token:
        raise SetupError("No token is set. Run `nardbot setup`, or set DISCORD_TOKEN or TELEGRAM_TOKEN.")
    return ["None is set, so nardbot will serve the local page."]


async def _load_engine(computer: Computer, variant: Variant) -> EngineStatus:
    status, waited = asyncio.create_task(computer.status(variant, _ENGINE_SECONDS)), False
    while not (await asyncio.wait([status], timeout=_PROGRESS_SECONDS))[0]:
        how_long = " That takes a few minutes, once." if computer.is_compiling(variant) else ""
        print("." if waited else f"      Loading {variant.title}.{how_long}", end="", flush=True)
        waited = True
    if waited:
        print()
    return status.result()


async def _check_engine(status: EngineStatus) -> list[str]:
    readiness, engine, reason = status
    if readiness is Readiness.LOADING:
        raise SetupError(f"Its engine has not loaded in {_ENGINE_SECONDS} s. If the machine is busy, try again later.")
    if readiness is Readiness.UNAVAILABLE:
        raise SetupError(f"No engine can run here ({reason}). People can still play each other.")
    if reason:
        return [f"nardbot's own network plays it instead of the stronger engine ({reason})."]
    return ["bgsage plays it."] if engine is Engine.SAGE else []


def copy(
    source: Annotated[str, typer.Argument(help=_ADDRESS_HELP)],
    target: Annotated[str, typer.Argument(help=_ADDRESS_HELP)],
) -> None:
    """Copy a whole database into an empty one, and verify the copy. Stop the bot first."""
    from storage import copying

    old, new = _address("source", source), _address("target", target)
    rows = asyncio.run(copying.copy(old, new))
    print(f"Copied {old} to {new}, and verified all {sum(rows.values()):,} rows.")
    print(f"It holds {rows['players']:,} players and {rows['matches']:,} matches. Set NARDBOT_DATABASE to it.")
    if (file := default_secret_file(old)).is_file() and file != default_secret_file(new):
        print(f"The secret is not copied. If it is still in {file}, set NARDBOT_SECRET_FILE to that.")


def _address(role: str, text: str) -> Address:
    try:
        return parse_address(text)
    except ValueError as error:
        raise SetupError(f"The {role} is not valid: {error}.") from None


def reset_secret(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Go on with a new secret when the database's own is lost. Stop the bot first."""
    settings = load_settings()
    lifted = asyncio.run(_blocks_at_stake(settings))
    print("Every match, rating and setting stays. The local page's address changes.")
    print(f"Blocks and bans on people who were forgotten, or never played, are lifted. There are {lifted:,}.")
    if not (yes or typer.confirm("Give up the old secret for good?")):
        raise SetupError("Nothing has changed.")
    asyncio.run(_reset(settings))
    print(f"The secret is now in {settings.secret_source}. Save a copy, apart from your backups.")
    print("Take a new backup, since the earlier ones need the old secret.")


async def _blocks_at_stake(settings: Settings) -> int:
    """Count the blocks and bans that a reset would lift. Raises SetupError if there should be no reset."""
    source, fingerprint = settings.secret_source, await secret.fingerprint_at(settings.database)
    if fingerprint is None:
        raise SetupError(f"The database {settings.database} has no secret yet. Its first start makes one.")
    if (present := source.read()) and present.fingerprint == fingerprint:
        raise SetupError(f"The secret in {source} is the right one. To replace it all the same, remove it first.")
    async with open_database(settings.database) as db:
        if db.shared and await uptime.has_live_process(db.reader):
            raise SetupError("A bot is running on this database, so it has the secret. Copy that, or stop it first.")
        return await secret.count_unnamed_blocks(db.reader)


async def _reset(settings: Settings) -> None:
    async with open_database(settings.database) as db, db.transaction() as session:
        await secret.reset(session, settings.secret_source)
