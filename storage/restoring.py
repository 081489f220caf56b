"""Putting a backup in a database's place, while the chats still hold the messages of all that it undoes."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from . import copying
from .backends import kept_copies, sqlite_files
from .copying.ends import tables
from .database import Server, StorageError
from .work import RESTORED


def restore_file(path: Path, backup: Path) -> Path | None:
    """Put a backup in the place of a file that is `held`. Returns where the old one is kept, if there was one."""
    staged = path.resolve().with_name(f"{path.name}.restoring")
    try:
        kept_ids: dict[str, int] = {}
        with suppress(StorageError), sqlite_files.existing(path) as replaced:  # It may be missing or damaged.
            kept_ids = _last_ids(replaced)
        _stage(backup, staged, kept_ids)
        kept = _keep(path) if path.exists() else None
        # A log that was left by a crash would be played into the restored file.
        for suffix in ("-wal", "-shm"):
            Path(f"{path.resolve()}{suffix}").unlink(missing_ok=True)
        staged.replace(path.resolve())
        return kept
    finally:
        staged.unlink(missing_ok=True)


async def restore_server(server: Server, backup: Path) -> None:
    """Fill an empty PostgreSQL database from a backup."""
    with tempfile.TemporaryDirectory() as folder:
        _stage(backup, staged := Path(folder, backup.name), {})
        await copying.copy(staged, server)


def _stage(backup: Path, staged: Path, given_ids: dict[str, int]) -> None:
    """Copy a backup so that it gives no id again, and has its messages drawn again. Its schema stays as it is.

    Posted buttons name ids. The database that gave the latest may be lost, so besides passing `given_ids`, each
    counter skips one for every second of the backup's age.
    """
    sqlite_files.write_copy(backup, staged)
    try:
        with closing(sqlite3.connect(staged)) as db, db:
            has_jobs = sqlite_files.schema_version(db) > 1
            [(last_seen,)] = db.execute(f"SELECT max(last_seen) FROM {'uptime' if has_jobs else 'clock'}")
            age = max(0, int(time.time() - last_seen)) if last_seen else 0
            own_ids = _last_ids(db)
            db.execute("DELETE FROM sqlite_sequence")
            for name in {table.name for table in tables() if table.gives_ids} | own_ids.keys():
                last = max(own_ids.get(name, 0) + age, given_ids.get(name, 0))
                db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, last))
            _skip_counts(db, age)
            if has_jobs:
                db.execute("INSERT OR REPLACE INTO work (kind, subject, due_at, mark) VALUES (?, ?, 0, 0)", RESTORED)
            else:
                db.execute("UPDATE views SET shown = 0")  # The migration makes a job of each.
    except sqlite3.Error as error:
        raise StorageError(f"Cannot write {staged}: {error}.") from error


def _skip_counts(db: sqlite3.Connection, age: int) -> None:
    """Outdate the questions put to directors. Each names a count, which must not be reached a second time."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    for table, count in (("tournaments", "acts"), ("tournament_drafts", "version")):
        if table in present:
            db.execute(f"UPDATE {table} SET {count} = {count} + ?", (1 + age,))


def _last_ids(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT name, seq FROM sqlite_sequence"))


def _keep(path: Path) -> Path:
    """Copy a file that is about to be replaced. One that cannot be read is copied byte for byte, with its log."""
    kept = kept_copies.path_of(path, f"restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
    try:
        sqlite_files.write_copy(path, kept)
    except StorageError:
        for suffix in ("", "-wal"):
            if (part := Path(f"{path.resolve()}{suffix}")).exists():
                shutil.copy(part, f"{kept}{suffix}")
    return kept
