"""`nardbot reset-secret`."""

import asyncio
from typing import Annotated

import typer

from bot.config import Settings, SetupError, load_settings
from storage import open_database, secret, upkeep


def reset_secret(yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Go on with a new secret when the database's own is lost. Stop the bot first."""
    settings = load_settings()
    lifted = asyncio.run(_blocks_at_stake(settings))
    print("Every match, rating and setting stays. The local page's address changes.")
    print(f"Blocks on people who were forgotten, or never played, are lifted. There are {lifted:,}.")
    if not (yes or typer.confirm("Give up the old secret for good?")):
        raise SetupError("Nothing has changed.")
    asyncio.run(_reset(settings))
    print(f"The secret is now in {settings.secret_source}. Save a copy, apart from your backups.")


async def _blocks_at_stake(settings: Settings) -> int:
    """Count the blocks that a reset would lift. Raises SetupError if there should be no reset."""
    source, fingerprint = settings.secret_source, await secret.fingerprint_at(settings.database)
    if fingerprint is None:
        raise SetupError(f"The database {settings.database} has no secret yet. Its first start makes one.")
    if (present := source.read()) and present.fingerprint == fingerprint:
        raise SetupError(f"The secret in {source} is the right one. To replace it all the same, remove it first.")
    async with open_database(settings.database) as db:
        if db.shared and await upkeep.has_live_process(db.reader):
            raise SetupError("A bot is running on this database, so it has the secret. Copy that, or stop it first.")
        return await secret.count_unnamed_blocks(db.reader)


async def _reset(settings: Settings) -> None:
    async with open_database(settings.database) as db, db.transaction() as session:
        await secret.reset(session, settings.secret_source)
