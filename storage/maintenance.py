"""Checking and copying a database from outside, while the bot may be running on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .database import StorageError
from .sqlite import require_recent_sqlite, schema_version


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


def check(path: Path) -> dict[str, int]:
    """Run SQLite's integrity check, and count the matches by status."""
    with existing(path) as connection:
        _require_whole(connection)
        if not os.access(path, os.W_OK):
            raise StorageError("it is not writable")
        return dict(connection.execute("SELECT status, count(*) FROM matches GROUP BY status"))


def back_up(path: Path, target: Path) -> None:
    """Write a consistent copy as one new file, and check it. A failure leaves no file behind."""
    if target.exists():
        raise StorageError(f"{target} already exists. Name a new file.")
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
