"""Clearing what has been erased out of SQLite's files.

`secure_delete` zeroes a deleted row, but not its copies in the log, nor those left in a page's free space when rows
were moved between pages. Only rewriting the file removes the latter, and nothing else can write meanwhile.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from storage.database import Session, StorageError

log = logging.getLogger(__name__)

LARGEST_LIVE_REWRITE = 50 * 10**6
"""In bytes. A larger file would hold up taps for too long, so it is rewritten at the next start."""
_POLL_SECONDS = 1.0
_RETRY_SECONDS = 60.0
_READERS_SECONDS = 0.1
_REST_FACTOR = 10
"""A pause lasts this many times the work before it, so that no run of erasures can keep taps waiting."""
_LATEST = "SELECT max(id) FROM erasures"


async def request(db: Session) -> None:
    """Have the files scrubbed once this transaction is stored, even if the bot is killed first."""
    await db.run("INSERT INTO erasures DEFAULT VALUES")
    await db.run("DELETE FROM erasures WHERE id < (SELECT max(id) FROM erasures)")


def scrub(path: Path, *, rewrite: bool) -> bool:
    """Rewrite the file if that is wanted and due, and empty its log. False if a reader still needs the log."""
    with closing(sqlite3.connect(path, isolation_level=None, timeout=_READERS_SECONDS)) as connection:
        if rewrite and connection.execute(_LATEST).fetchall() != [(None,)]:
            connection.executescript("VACUUM; DELETE FROM erasures")
        [(is_busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        return not is_busy


def scrub_at_start(path: Path) -> None:
    """Scrub a file of any size, before it is in use. A full disk must not keep the bot from starting."""
    try:
        scrub(path, rewrite=True)
    except sqlite3.Error as error:
        log.warning("erased data stays in the database's free space for now: %s", error)


@asynccontextmanager
async def kept_scrubbed(path: Path, reader: Session, writing: asyncio.Lock) -> AsyncIterator[None]:
    """Scrub after each erasure, holding the `writing` lock, and a last time on the way out."""
    closing_down = asyncio.Event()
    task = asyncio.create_task(_scrub_after_erasures(path, reader, writing, closing_down))
    try:
        yield
    finally:
        closing_down.set()
        await task


async def _scrub_after_erasures(path: Path, reader: Session, writing: asyncio.Lock, until: asyncio.Event) -> None:
    scrubbed, is_clean, pause = None, True, _POLL_SECONDS
    while not until.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(until.wait(), pause)
        pause = _POLL_SECONDS
        try:
            [(latest,)] = await reader.look_up(_LATEST)
            if is_clean and latest in (None, scrubbed):
                continue
            async with writing:
                began, is_small = time.monotonic(), path.stat().st_size <= LARGEST_LIVE_REWRITE
                # A thread of its own, so that writers do not also wait for the shared ones to be free.
                with ThreadPoolExecutor(1) as thread:
                    is_clean = await asyncio.wrap_future(thread.submit(scrub, path, rewrite=is_small))
                scrubbed, pause = latest, max(pause, _REST_FACTOR * (time.monotonic() - began))
        except (OSError, sqlite3.Error, StorageError) as error:
            log.warning("erased data stays in the database's free space for now: %s", error)
            is_clean, pause = False, _RETRY_SECONDS
