import asyncio
import math
import sqlite3
from contextlib import closing, suppress

import pytest

from bot.core import tasks
from storage import StorageError, accounts, database, open_database
from storage.accounts import Profile
from storage.backends import sqlite_files
from tests.postgres import database_for


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "nardbot.db"


@pytest.fixture
def address(path):
    return database_for(path)


async def opens(path):
    async with open_database(path) as db:
        return await db.reader.fetch("SELECT id FROM players ORDER BY id")


async def test_a_row_is_seen_only_once_it_is_committed(address):
    async with open_database(address) as db:
        async with db.transaction() as session:
            await accounts.put(session, Profile("a", "'; DROP TABLE players; --"))
            assert await accounts.get(db.reader, "a") is None
        assert (await accounts.get(db.reader, "a")).name == "'; DROP TABLE players; --"


async def test_a_failed_or_cancelled_transaction_leaves_nothing_for_another_to_commit(address):
    async def write(db, player, then):
        async with db.transaction() as session:
            await accounts.put(session, Profile(player, player))
            await then

    async with open_database(address) as db:
        cancelled = asyncio.create_task(write(db, "cancelled", asyncio.Event().wait()))
        await asyncio.sleep(0.05)
        cancelled.cancel()
        with suppress(StorageError):
            await write(db, "failed", db.reader.fetch("SELECT nonsense"))
        await write(db, "kept", asyncio.sleep(0))
    assert await opens(address) == [("kept",)]


@pytest.mark.sqlite
async def test_commits_are_durable_and_keys_are_enforced(path):
    async with open_database(path) as db, db.transaction() as session:
        settings = "SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys"
        assert await session.fetch(settings) == [("wal", 2, 1)]


@pytest.mark.sqlite
async def test_a_hasty_commit_leaves_the_next_one_durable(path):
    async with open_database(path) as db:
        for durable in (True, False, True, False, True):
            async with db.transaction(durable=durable) as session:
                assert await session.fetch("SELECT * FROM pragma_synchronous") == [(1 + durable,)]
                assert await session.fetch("PRAGMA wal_autocheckpoint") == [(1000 * durable,)]


async def test_a_transaction_cancelled_again_as_it_rolls_back_logs_nothing(address, caplog):
    async def wait_inside(db):
        async with db.transaction():
            await asyncio.Event().wait()

    async with open_database(address) as db:
        task = asyncio.create_task(wait_inside(db))
        await asyncio.sleep(0.1)
        while task.cancel():
            await asyncio.sleep(0)
        await asyncio.sleep(0.1)
        await db.transact(lambda session: accounts.put(session, Profile("kept", "kept")))
    assert (await opens(address), caplog.records) == ([("kept",)], [])


@pytest.mark.sqlite
async def test_a_second_bot_on_the_same_file_is_refused(path):
    async with open_database(path):
        with pytest.raises(StorageError, match="already running"):
            await opens(path)
    assert await opens(path) == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [("PRAGMA user_version = 999", "newer release"), ("PRAGMA application_id = 7", "another program")],
)
@pytest.mark.sqlite
async def test_a_database_that_is_not_this_releases_is_left_alone(path, script, cause):
    await opens(path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(script)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        await opens(path)
    assert path.read_bytes() == before


@pytest.mark.sqlite
async def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes\n" * 100)
    with pytest.raises(StorageError, match="notes: file is not a database"):
        await opens(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes\n" * 100


@pytest.mark.sqlite
async def test_a_migration_is_applied_whole_or_not_at_all(path, monkeypatch):
    await opens(path)
    scripts = database.migrations()
    change = "INSERT INTO players (id, name, theme, home_left, quick_play, reminders, listed)"
    change += " VALUES ('new', '', '', 0, 0, 0, 0);"
    monkeypatch.setattr(sqlite_files, "migrations", lambda: [*scripts, change + " SELECT nonsense;"])
    with pytest.raises(StorageError):
        await opens(path)
    monkeypatch.setattr(sqlite_files, "migrations", lambda: [*scripts, change])
    assert await opens(path) == await opens(path) == [("new",)]


@pytest.mark.sqlite
async def test_a_backup_never_overwrites_and_never_invents_a_database(path, tmp_path):
    with pytest.raises(StorageError, match="no database"):
        sqlite_files.back_up(path, tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == []
    await opens(path)
    with pytest.raises(StorageError, match="already exists"):
        sqlite_files.back_up(path, path)
    with pytest.raises(StorageError, match="Cannot write"):
        sqlite_files.back_up(path, tmp_path / "missing" / "copy.db")


@pytest.mark.sqlite
async def test_work_that_can_wait_gives_way_while_a_durable_transaction_waits_for_its_turn(path, monkeypatch):
    monkeypatch.setattr(tasks, "_LONGEST_YIELD_SECONDS", None)
    monkeypatch.setattr(tasks, "_IDLE_PASS_SECONDS", math.inf)
    async with open_database(path) as db:
        spare_time = tasks.SpareTime(db.caught_up)
        async with db.transaction():
            await spare_time.wait()
            tap = asyncio.create_task(db.transact(lambda session: accounts.put(session, Profile("a", "Ann"))))
            drawing = asyncio.create_task(spare_time.wait())
            await asyncio.sleep(0.05)
            assert not drawing.done()
        await asyncio.gather(tap, drawing)
