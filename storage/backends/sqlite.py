"""A running bot's SQLite database: its connections and transactions."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from storage.database import Database, Session, StorageError

from . import kept_copies, scrubbing
from .sqlite_files import (
    InUse,
    back_up_if_outdated,
    held,
    migrate,
    require_recent_sqlite,
)

_BUSY_SECONDS = 1.0
_DURABLE = ("synchronous = FULL", "wal_autocheckpoint = 1000")
_HASTY = ("synchronous = NORMAL", "wal_autocheckpoint = 0")
"""Such a commit is made on the event loop, so it must not wait for the disk."""


class _Session(Session):
    """Runs a query in aiosqlite's thread, and work by key on the spot, in a fraction of the time of that hop."""

    def __init__(self, threaded: aiosqlite.Connection, direct: sqlite3.Connection) -> None:
        self.threaded = threaded
        self.direct = direct

    async def fetch(self, sql: str, *values: object) -> list[Any]:
        try:
            return list(await self.threaded.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def look_up(self, sql: str, *values: object) -> list[Any]:
        try:
            return self.direct.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if _is_busy(error):  # The event loop never waits for a lock.
                return await self.fetch(sql, *values)
            raise StorageError(str(error)) from error

    async def run(self, sql: str, *values: object) -> int:
        try:
            return self.direct.execute(sql, values).rowcount
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self.direct.executemany(sql, rows)
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def lock(self, *names: str) -> None:
        """A transaction already holds the whole file's write lock."""

    def announce(self, message: str) -> None:
        """Do nothing: there is no other process to tell."""


class _Writer(_Session):
    """One connection, which the event loop and aiosqlite's thread use in turn."""

    def __init__(self, threaded: aiosqlite.Connection, direct: sqlite3.Connection) -> None:
        super().__init__(threaded, direct)
        self.queue = asyncio.Lock()
        """SQLite takes one writer at a time, so the others wait here instead of polling it."""
        self._durable: bool | None = None

    async def begin(self, *, durable: bool) -> None:
        """Take the file's write lock, which another program may hold for a moment."""
        if durable != self._durable:
            self._durable = None
            for setting in _DURABLE if durable else _HASTY:
                await self.run(f"PRAGMA {setting}")
            self._durable = durable
        until = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self.direct.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.Error as error:
                if not _is_busy(error) or time.monotonic() > until:
                    raise StorageError(str(error)) from error
            await asyncio.sleep(0.02)


def _is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


class _Reader(_Session):
    """Reads outside any transaction.

    Each commit empties every other connection's cache, so work by key borrows the writer's while that is free.
    """

    def __init__(self, threaded: aiosqlite.Connection, direct: sqlite3.Connection, writer: _Writer) -> None:
        super().__init__(threaded, direct)
        self._writer = writer

    async def look_up(self, sql: str, *values: object) -> list[Any]:
        if not self._writer.queue.locked() and not self._writer.direct.in_transaction:
            with suppress(sqlite3.Error):
                return self._writer.direct.execute(sql, values).fetchall()
        return await super().look_up(sql, *values)


class _Sqlite(Database):
    shared = False

    def __init__(self, reader: _Reader, writer: _Writer) -> None:
        self.reader = reader
        self._writer = writer
        self._waiting = 0
        self._none_waiting = asyncio.Event()
        self._none_waiting.set()

    async def caught_up(self) -> None:
        await self._none_waiting.wait()

    @asynccontextmanager
    async def _turn_to_write(self, *, durable: bool) -> AsyncIterator[None]:
        self._waiting += durable
        if self._waiting and self._writer.queue.locked():
            self._none_waiting.clear()
        try:
            await self._writer.queue.acquire()
        finally:
            self._waiting -= durable
            if not self._waiting:
                self._none_waiting.set()
        try:
            yield
        finally:
            self._writer.queue.release()

    async def listen(self, on_message: Callable[[str | None], None]) -> None:
        """Return at once, since no other process shares the file."""

    @asynccontextmanager
    async def transaction(self, *, durable: bool = True) -> AsyncIterator[Session]:
        session = self._writer
        async with self._turn_to_write(durable=durable):
            await session.begin(durable=durable)
            try:
                yield session
                # Only a durable commit waits for the disk.
                await (session.fetch if durable else session.run)("COMMIT")
            except BaseException:
                # Shielded: a cancelled task must not leave its transaction for the next one to commit.
                with suppress(sqlite3.Error):
                    await asyncio.shield(session.threaded.rollback())
                raise


async def _writer(stack: AsyncExitStack, path: Path) -> _Writer:
    direct = sqlite3.connect(path, isolation_level=None, timeout=0, check_same_thread=False, cached_statements=256)
    threaded = await stack.enter_async_context(aiosqlite.Connection(lambda: direct, 64))
    await threaded.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")
    return _Writer(threaded, direct)


async def _reader(stack: AsyncExitStack, path: Path, writer: _Writer) -> _Reader:
    threaded = await stack.enter_async_context(aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS))
    direct = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None, timeout=0)))
    await threaded.execute("PRAGMA query_only = ON")
    direct.execute("PRAGMA query_only = ON")
    return _Reader(threaded, direct, writer)


@asynccontextmanager
async def open_file(path: Path) -> AsyncIterator[Database]:
    """Create or migrate the file, and hold it against a second bot."""
    require_recent_sqlite()
    async with AsyncExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the seeds of live matches, so only its owner may read it.
            if not path.exists():
                path.touch(mode=0o600)
            stack.enter_context(held(path))
            await asyncio.to_thread(back_up_if_outdated, path)
            await asyncio.to_thread(migrate, path)
            await asyncio.to_thread(scrubbing.scrub_at_start, path)
            writer = await _writer(stack, path)
            reader = await _reader(stack, path, writer)
        except InUse:
            raise
        except (OSError, sqlite3.Error, StorageError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"Cannot use the database {path}: {reason}.") from error
        await stack.enter_async_context(scrubbing.kept_scrubbed(path, reader, writer.queue))
        stack.enter_context(kept_copies.expiring(path))
        yield _Sqlite(reader, writer)
