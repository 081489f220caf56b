"""`nardbot backup` and `nardbot restore`."""

import asyncio
import os
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.config import SetupError, load_settings
from storage import Server, StorageError, secret
from storage.backends import kept_copies, sqlite_files


def backup(
    where: Annotated[
        str, typer.Argument(metavar="[TARGET]", help="A new file, or a folder, which is made if its name ends in /.")
    ] = ".",
) -> None:
    """Copy the database, safely, while the bot runs."""
    settings = load_settings()
    database, target = settings.database, Path(where)
    if where.endswith(("/", os.sep)):
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
    if target.is_dir():
        target /= f"nardbot-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
    if isinstance(database, Server):
        from storage import copying

        if target.exists():
            raise StorageError(f"{target} already exists. Name a new file.")
        asyncio.run(copying.copy(database, target, live=True))
    else:
        sqlite_files.back_up(database, target)
    print(f"Copied the database {database} to {target.absolute()}")
    print(f"Restoring it also needs the secret in {settings.secret_source}, which is not copied.")


def restore(
    backup: Annotated[Path, typer.Argument(help="A file that `nardbot backup` or an upgrade wrote.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Put a backup in the database's place, and keep what it replaces. Stop the bot first.

    A PostgreSQL database must be empty.
    """
    from storage import restoring

    settings = load_settings()
    database, backup = settings.database, backup.expanduser()
    counts = sqlite_files.count_matches(backup)
    if isinstance(database, Path) and database.exists() and backup.samefile(database):
        raise SetupError(f"{backup} is the database itself. Name a backup.")
    with sqlite_files.held(database) if isinstance(database, Path) else nullcontext():
        print(
            f"The backup is whole, with {counts.get('live', 0)} live and {counts.get('finished', 0)} finished matches."
        )
        if fingerprint := asyncio.run(secret.fingerprint_at(backup)):
            try:
                settings.secret_source.matching(fingerprint)
            except StorageError as error:
                print(f"The bot will not start on it yet. {error}")
        if not (yes or typer.confirm(f"Put it in the place of {database}? Whatever was played since is undone.")):
            raise SetupError("Nothing has changed.")
        if isinstance(database, Server):
            asyncio.run(restoring.restore_server(database, backup))
        elif kept := restoring.restore_file(database, backup):
            print(f"What it replaced is kept for {kept_copies.DAYS} days as {kept}")
    print(f"Restored {database}")
