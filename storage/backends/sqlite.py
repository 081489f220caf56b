"""The SQLite file: opening, migrating, transactions, checks, backups and restoring."""

import asyncio
import logging
import os
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import aiosqlite
import filelock

from storage.database import Database, Session, StorageError, migrations

from . import kept_copies, scrubbing

log = logging.getLogger(__name__)

APPLICATION_ID = 0x4E415244  # "NARD"
_BUSY_SECONDS = 1.0
_DURABLE = ("synchronous = FULL", "wal_autocheckpoint = 1000")
_HASTY = ("synchronous = NORMAL", "wal_autocheckpoint = 0")
"""Such a commit is made on the event loop, so it must not wait for the disk."""


class InUse(StorageError):
    """A bot is running on the file."""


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
        """There is no other process to tell."""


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


def require_recent_sqlite() -> None:
    """Refuse a SQLite without RETURNING, which would open the file and then store nothing."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and nardbot needs 3.35 or later. "
            "Use a newer system or Python, or the Docker image."
        )


def schema_version(connection: sqlite3.Connection) -> int:
    """Return the schema's version. Raises StorageError for a database that this release must leave alone."""
    application, version, tables = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version, (SELECT count(*) FROM sqlite_master)"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StorageError("it belongs to another program")
    if version > len(migrations()):
        raise StorageError("it was written by a newer release of nardbot")
    return int(version)


def migrate(path: Path) -> None:
    connection = sqlite3.connect(path, isolation_level=None)
    try:
        version = schema_version(connection)
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON")
        for number, script in enumerate(migrations()[version:], version + 1):
            marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
            connection.executescript(f"BEGIN IMMEDIATE; {script} {marks} COMMIT;")
    finally:
        connection.close()


def _back_up_if_outdated(path: Path) -> None:
    """Copy a file that is about to be migrated. A later try from the same schema replaces the copy."""
    with closing(sqlite3.connect(path)) as connection:
        version = schema_version(connection)
    if 0 < version < len(migrations()):
        copy = kept_copies.path_of(path, f"upgrade-from-{version}")
        try:
            _write_copy(path, copy)
        except StorageError as error:
            raise StorageError(f"it is not upgraded without a backup. {str(error).removesuffix('.')}") from error
        log.info("upgrading the database, which is kept as it was for %d days in %s", kept_copies.DAYS, copy)


@contextmanager
def held(path: Path) -> Iterator[None]:
    """Keep bots off the file. Raises InUse if one is running on it."""
    try:
        lock = filelock.FileLock(f"{path.resolve()}.lock").acquire(timeout=0)
    except filelock.Timeout:
        raise InUse(f"Another nardbot is already running on the database {path}; stop that first.") from None
    with lock:
        yield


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
            await asyncio.to_thread(_back_up_if_outdated, path)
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


@contextmanager
def existing(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a nardbot database file from outside, without creating or migrating it."""
    require_recent_sqlite()
    if not path.is_file():
        raise StorageError(f"There is no database at {path}.")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as connection:
            if not schema_version(connection):
                raise StorageError("it holds no tables")
            yield connection
    except (sqlite3.Error, StorageError) as error:
        raise StorageError(f"Cannot use the database {path}: {error}.") from error


def _require_whole(connection: sqlite3.Connection) -> None:
    try:
        verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise StorageError(f"it is damaged ({' '.join(verdict.split())})")


def count_matches(path: Path) -> dict[str, int]:
    """Run SQLite's integrity check, and count the matches by status."""
    with existing(path) as connection:
        _require_whole(connection)
        return dict(connection.execute("SELECT status, count(*) FROM matches GROUP BY status"))


def check(path: Path) -> dict[str, int]:
    """Count the matches of a file that a bot could run on."""
    counts = count_matches(path)
    if not os.access(path, os.W_OK):
        raise StorageError(f"Cannot use the database {path}: it is not writable.")
    return counts


def back_up(path: Path, target: Path) -> None:
    """Write a consistent copy as one new file, and check it. A failure leaves no file behind."""
    if target.exists():
        raise StorageError(f"{target} already exists. Name a new file.")
    _write_copy(path, target)


def restore(path: Path, backup: Path) -> Path | None:
    """Put a backup in the place of a file that is `held`. Returns where the old one is kept, if there was one."""
    staged = path.resolve().with_name(f"{path.name}.restoring")
    try:
        _write_copy(backup, staged)
        kept = _keep(path) if path.exists() else None
        # A log that was left by a crash would be played into the restored file.
        for suffix in ("-wal", "-shm"):
            Path(f"{path.resolve()}{suffix}").unlink(missing_ok=True)
        staged.replace(path.resolve())
        return kept
    finally:
        staged.unlink(missing_ok=True)


def _keep(path: Path) -> Path:
    """Copy a file that is about to be replaced. One that cannot be read is copied byte for byte, with its log."""
    kept = kept_copies.path_of(path, f"restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
    try:
        _write_copy(path, kept)
    except StorageError:
        for suffix in ("", "-wal"):
            if (part := Path(f"{path.resolve()}{suffix}")).exists():
                shutil.copy(part, f"{kept}{suffix}")
    return kept


def _write_copy(path: Path, target: Path) -> None:
    partial = target.with_name(f"{target.name}.partial")
    with existing(path) as source:
        try:
            partial.unlink(missing_ok=True)
            partial.touch(mode=0o600)
            with closing(sqlite3.connect(partial)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                _require_whole(copy)
                # The pages came with their free space, which may hold scraps of erased rows.
                copy.execute("VACUUM")
            partial.replace(target)
            return
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
        finally:
            with suppress(OSError):
                partial.unlink()
    raise StorageError(f"Cannot write {target}: {reason}.")
