"""Erased rows leave SQLite's files, whatever else is going on."""

import asyncio
import sqlite3
import subprocess
from contextlib import closing

import pytest

from storage import accounts, open_database
from storage.accounts import Profile
from storage.backends import scrubbing, sqlite_files

pytestmark = pytest.mark.sqlite


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(scrubbing, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(scrubbing, "_REST_FACTOR", 0)
    return tmp_path / "nardbot.db"


def is_in_files(path):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    return b"Zebedee" in subprocess.run(["cat", *path.parent.glob(f"{path.name}*")], capture_output=True).stdout


async def until_gone(path):
    async with asyncio.timeout(120):
        while is_in_files(path):
            await asyncio.sleep(0.02)


async def erase(db, *, leaving_a_scrap):
    """A scrap is what SQLite leaves in free space of about one row in a hundred."""
    await db.transact(lambda session: accounts.put(session, Profile("z", "x" * 50 + "Zebedee")))
    async with db.transaction() as session:
        await session.fetch(f"PRAGMA secure_delete = {not leaving_a_scrap}")
        await session.run("DELETE FROM players")
        await scrubbing.request(session)


async def test_scraps_in_free_space_go_while_the_database_is_in_use(path):
    async with open_database(path) as db:
        for _ in range(2):
            await erase(db, leaving_a_scrap=True)
            await until_gone(path)


async def test_a_long_reader_delays_the_scrub_but_no_writer(path):
    async with open_database(path) as db:
        with closing(sqlite3.connect(path, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM players").fetchall()
            await erase(db, leaving_a_scrap=True)
            while await db.reader.fetch("SELECT 1 FROM erasures"):
                await asyncio.sleep(0.01)
            await db.transact(lambda session: accounts.put(session, Profile("a", "Ann")))
            assert is_in_files(path)
        await until_gone(path)


async def test_a_large_file_loses_its_log_at_once_and_its_scraps_in_a_backup_and_at_the_next_start(path, monkeypatch):
    monkeypatch.setattr(scrubbing, "LARGEST_LIVE_REWRITE", 0)
    async with open_database(path) as db:
        await erase(db, leaving_a_scrap=False)
        await until_gone(path)
        await erase(db, leaving_a_scrap=True)
    sqlite_files.back_up(path, backup := path.with_name("backup.db"))
    assert (is_in_files(path), is_in_files(backup)) == (True, False)
    async with open_database(path):
        assert not is_in_files(path)
