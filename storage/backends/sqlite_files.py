"""A SQLite database as a file: holding, migrating, checking and backing it up."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock

from storage.database import StorageError, migrations

from . import kept_copies

log = logging.getLogger(__name__)

APPLICATION_ID = 0x4E415244  # "NARD"


class InUse(StorageError):
    """A bot is running on the file."""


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


def back_up_if_outdated(path: Path) -> None:
    """Copy a file that is about to be migrated. A later try from the same schema replaces the copy."""
    with closing(sqlite3.connect(path)) as connection:
        version = schema_version(connection)
    if 0 < version < len(migrations()):
        copy = kept_copies.path_of(path, f"upgrade-from-{version}")
        try:
            write_copy(path, copy)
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
    write_copy(path, target)


def write_copy(path: Path, target: Path) -> None:
    """Write a consistent, checked copy in the place of any file at `target`."""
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
