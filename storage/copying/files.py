"""A SQLite file as either end of a copy."""

import sqlite3
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path

from storage.backends import sqlite_files
from storage.backends.sqlite_files import migrate, schema_version
from storage.database import StorageError, migrations

from .ends import BATCH, HAS_DATA, NOT_EMPTY, Batches, Row, Shape, tables


class _File:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    async def rows(self, table: Shape) -> Batches:
        cursor = self._db.execute(table.select)
        while batch := cursor.fetchmany(BATCH):
            yield table.alike(batch)

    async def last_id(self, table: Shape) -> int:
        sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
        return int(self._db.execute(sql, (table.name,)).fetchone()[0])

    async def insert(self, table: Shape, batch: list[Row]) -> None:
        values = ", ".join("?" * len(table.columns))
        self._db.executemany(f"INSERT INTO {table.name} ({', '.join(table.columns)}) VALUES ({values})", batch)

    async def set_last_id(self, table: Shape, last: int) -> None:
        self._db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
        self._db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, last))


@asynccontextmanager
async def source(path: Path, live: bool) -> AsyncIterator[_File]:
    """Open a file to copy from. An older schema is migrated in a scratch copy, so the host can still go back."""
    with ExitStack() as stack:
        if path.is_file() and not live:
            stack.enter_context(sqlite_files.held(path))
        with sqlite_files.existing(path) as original:
            is_current = schema_version(original) == len(migrations())
        if not is_current:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
            sqlite_files.back_up(path, scratch)
            migrate(path := scratch)
        connection = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None)))
        try:
            connection.execute("BEGIN")
            yield _File(connection)
        except sqlite3.Error as error:
            raise StorageError(f"Cannot read the database {path}: {error}.") from error


@asynccontextmanager
async def target(path: Path) -> AsyncIterator[_File]:
    is_new = not path.exists()
    try:
        with ExitStack() as stack:
            path.parent.mkdir(parents=True, exist_ok=True)
            if is_new:
                path.touch(mode=0o600)
            else:
                stack.enter_context(sqlite_files.held(path))
                _require_empty(path)
            migrate(path)
            connection = stack.enter_context(closing(sqlite3.connect(path, isolation_level=None)))
            connection.execute("BEGIN IMMEDIATE")
            for table in tables():
                connection.execute(f"DELETE FROM {table.name}")
            yield _File(connection)
            connection.execute("COMMIT")
            connection.execute("PRAGMA journal_mode = DELETE")
    except BaseException as error:
        if is_new and path.is_file():
            path.unlink()
        if isinstance(error, OSError | sqlite3.Error):
            raise StorageError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from error
        raise


def _require_empty(path: Path) -> None:
    if not path.is_file() or path.stat().st_size:
        with sqlite_files.existing(path) as connection:
            if connection.execute(HAS_DATA).fetchone():
                raise StorageError(NOT_EMPTY)
