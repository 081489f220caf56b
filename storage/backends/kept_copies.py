"""The copies of a SQLite file that are made before an upgrade or a restore: their names, and when they are deleted."""

import asyncio
import glob
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger(__name__)

DAYS = 30
"""They hold players who may since have asked to be forgotten, so they do not last."""


def path_of(database: Path, occasion: str) -> Path:
    return database.with_name(f"{database.name}.before-{occasion}")


def delete_expired(database: Path) -> None:
    folder, name = database.parent, glob.escape(database.name)
    for copy in (*folder.glob(f"{name}.before-upgrade-from-*"), *folder.glob(f"{name}.before-restore-*")):
        try:
            if copy.stat().st_mtime < time.time() - DAYS * 86400:
                copy.unlink()
        except OSError as error:
            log.warning("the old copy %s cannot be deleted: %s", copy, error.strerror)


@contextmanager
def expiring(database: Path) -> Iterator[None]:
    """Delete the expired copies now, and every hour until the block ends."""

    async def hourly() -> None:
        while True:
            await asyncio.to_thread(delete_expired, database)
            await asyncio.sleep(3600)

    task = asyncio.create_task(hourly())
    try:
        yield
    finally:
        task.cancel()
