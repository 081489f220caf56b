"""The SQLite file: opening, migrating, and transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from importlib import resources
from pathlib import Path
from typing import Any

import aiosqlite
import filelock

APPLICATION_ID = 0x4E415244  # "NARD"
_BUSY_SECONDS = 1.0


class StorageError(Exception):
    """The database could not do what was asked, and nothing was changed. The message is one line."""


class Session:
    """Runs SQL on one connection. Each call is a single hop to that connection's thread."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def fetch(self, sql: str, *values: object) -> list[Any]:
        try:
            return list(await self._connection.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def look_up(self, sql: str, *values: object) -> list[Any]:
        """As `fetch`, for a row or two by their key."""
        return await self.fetch(sql, *values)

    async def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        try:
            return (await self._connection.execute(sql, values)).rowcount
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            await self._connection.executemany(sql, rows)
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error


class _Reader(Session):
    """Looks keys up on the spot: that takes microseconds, several times less than the hop, and a tap needs six."""

    def __init__(self, connection: aiosqlite.Connection, direct: sqlite3.Connection) -> None:
        super().__init__(connection)
        self._direct = direct

    async def look_up(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._direct.execute(sql, values).fetchall()
        except sqlite3.Error:
            # The event loop never waits for a lock.
            return await self.fetch(sql, *values)


class Database:
    """One connection writes, a transaction at a time. Another reads, so nobody sees a row before it is stored."""

    def __init__(self, writer: aiosqlite.Connection, reader: Session) -> None:
        self._connection = writer
        self._writer = Session(writer)
        self._lock = asyncio.Lock()
        self.reader = reader

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Session]:
        """All of the block's changes are on disk when it ends, or none is."""
        async with self._lock:
            try:
                await self._writer.run("BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.run("COMMIT")
            except BaseException:
                # Shielded: a cancelled task must not leave its transaction for the next one to commit.
                with suppress(sqlite3.Error):
                    await asyncio.shield(self._connection.rollback())
                raise

    @asynccontextmanager
    async def statement(self) -> AsyncIterator[Session]:
        """For a change that is a single statement, and so a transaction of its own."""
        async with self._lock:
            yield self._writer


def migrations() -> list[str]:
    """The schema's scripts in order. A database's `user_version` is how many it has had."""
    scripts = sorted((resources.files(__package__) / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def schema_version(connection: sqlite3.Connection) -> int:
    """Raises StorageError for a database that this release must leave alone."""
    application, version, tables = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version, (SELECT count(*) FROM sqlite_master)"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StorageError("it belongs to another program")
    if version > len(migrations()):
        raise StorageError("it was written by a newer release of nardbot")
    return int(version)


def _prepare(path: Path) -> None:
    connection = sqlite3.connect(path, isolation_level=None)
    try:
        version = schema_version(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(migrations()[version:], version + 1):
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
            connection.executescript(f"BEGIN IMMEDIATE; {script} {marks} COMMIT;")
    finally:
        connection.close()


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Create or migrate the file, and hold it against a second bot."""
    async with AsyncExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the seeds of live matches, so only its owner may read it.
            if not path.exists():
                path.touch(mode=0o600)
            stack.enter_context(filelock.FileLock(f"{path.resolve()}.lock", timeout=0))
            await asyncio.to_thread(_prepare, path)
            writer, reader = [
                await stack.enter_async_context(aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS))
                for _ in range(2)
            ]
            await writer.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            await reader.execute("PRAGMA query_only = ON")
            direct = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None, timeout=0)))
        except filelock.Timeout:
            raise StorageError(f"Another nardbot is already running on the database {path}.") from None
        except (OSError, sqlite3.Error, StorageError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"Cannot use the database {path}: {reason}.") from error
        yield Database(writer, _Reader(reader, direct))
