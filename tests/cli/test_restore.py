"""`nardbot restore`, and the copies that the bot keeps by itself."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

from bot.cli import app
from storage import StorageError, open_database, restoring
from storage.backends import kept_copies, sqlite_files
from tests.world import World, start_match

RELEASED = Path(__file__).parents[1] / "fixtures/schema-8.db"


@pytest.fixture
async def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NARDBOT_DATABASE", str(path := tmp_path / "nardbot.db"))
    async with open_database(path):
        return path


def restore(*words, answer=""):
    """What it printed, and its refusal."""
    result = CliRunner().invoke(app, ["restore", *map(str, words)], input=answer)
    return f"{result.output}{result.exception or ''}"


def value(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchone()[0]


def copies(database):
    return sorted(database.parent.glob("*.before-*"))


def test_it_asks_and_keeps_what_it_replaces_with_the_log_that_a_crash_left(database):
    shutil.copyfile(RELEASED, "backup.db")
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("CREATE TABLE latest AS SELECT 'only in the log'")
        crashed = {path: path.read_bytes() for path in (database, Path(f"{database}-wal"))}
    for path, data in crashed.items():
        path.write_bytes(data)

    assert "Nothing has changed" in restore("backup.db", answer="n\n")
    assert database.read_bytes() == crashed[database]
    printed = restore("backup.db", answer="y\n")
    [kept] = copies(database)
    assert str(kept) in printed
    assert value(kept, "SELECT * FROM latest") == "only in the log"
    assert sqlite_files.check(database) == sqlite_files.check(Path("backup.db")) != {}
    assert {path.stat().st_mode & 0o777 for path in (database, kept)} == {0o600}


@pytest.mark.sqlite
async def test_what_was_open_at_the_backup_is_drawn_again(database):
    world = World(database)
    alice, bob, carol = world.user("alice"), world.user("bob"), world.user("carol")

    def shown():
        return [(each.text, each.labels) for each in alice.messages if each.id in watched]

    async with world:
        await alice.say("/tournament knockout")
        sign_up = alice.last
        await alice.say("/report", other=bob, options={"score": "3-5"})
        report = alice.last
        await start_match(alice, bob)
        watched = (sign_up.id, report.id, alice.board.id)
        at_backup = shown()
        sqlite_files.back_up(database, Path("backup.db"))
        await carol.press("Join", sign_up)
        await bob.press("Confirm", report)
        await bob.say("/resign")
        await bob.press("Concede")
        assert [each in at_backup for each in shown()] == [False] * 3
    restoring.restore_file(database, Path("backup.db"))
    async with world:
        await world.settle()
        assert shown() == at_backup


@pytest.mark.sqlite
@pytest.mark.parametrize("is_lost", [False, True])
async def test_a_button_from_after_the_backup_acts_on_nothing_new(database, monkeypatch, is_lost):
    world = World(database)
    alice, bob = world.user("alice"), world.user("bob")

    async def post_buttons():
        await alice.say("/tournament knockout")
        join = alice.last.token("Join")
        await alice.say("/report", other=bob, options={"score": "3-5"})
        confirm = alice.last.token("Confirm")
        await alice.say("/play", other=bob)
        return join, confirm, alice.last.token("Accept")

    async with world:
        sqlite_files.back_up(database, Path("backup.db"))
        old = await post_buttons()
    if is_lost:
        database.unlink()
    now = value("backup.db", "SELECT last_seen FROM uptime") + 60 * is_lost
    monkeypatch.setattr(restoring, "time", Mock(time=lambda: now))
    restoring.restore_file(database, Path("backup.db"))
    async with world:
        assert not {*await post_buttons()} & {*old}
        for token in old:
            assert "no longer" in (await bob.press(token=token)).said


@pytest.mark.sqlite
async def test_what_waited_at_the_backup_is_withdrawn_and_never_becomes_a_second_match(database):
    world = World(database)
    alice, bob, carol = world.user("alice"), world.user("bob"), world.user("carol")
    async with world:
        await carol.say("/invite")
        await alice.say("/play", other=bob)
        accept = alice.last.token("Accept")
        sqlite_files.back_up(database, Path("backup.db"))
        await bob.press("Accept")
        await alice.say("/resign")
        concede = alice.last.token("Concede")
    restoring.restore_file(database, Path("backup.db"))
    async with world:
        await world.settle()
        assert "restored from a backup" in alice.last.text
        assert not (alice.last.labels or alice.last.screen.picture)
        assert "no longer open" in (await bob.press(token=accept)).said
        await start_match(alice, bob)
        await alice.press(token=concede)
    assert value(database, "SELECT group_concat(status) FROM matches") == "cancelled,cancelled,live"


@pytest.mark.sqlite
async def test_a_directors_question_from_before_the_restore_is_refused(database):
    world = World(database)
    alice = world.user("alice")
    async with world:
        await alice.say("/tournament knockout")
        sqlite_files.back_up(database, Path("backup.db"))
        await alice.press("Direct")
        await alice.press("Cancel the tournament")
        confirm = alice.last.token("Confirm")
    restoring.restore_file(database, Path("backup.db"))
    async with world:
        assert "Look again" in (await alice.press(token=confirm)).said


@pytest.mark.parametrize("backup", sorted(RELEASED.parent.glob("schema-*.db")), ids=lambda path: path.stem)
async def test_an_older_backup_keeps_its_schema_and_later_tables_give_no_id_again(database, backup):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("INSERT INTO sqlite_sequence VALUES ('reports', 1 << 40)")
    shutil.copyfile(backup, "backup.db")
    restoring.restore_file(database, Path("backup.db"))
    assert value(database, "PRAGMA user_version") == value("backup.db", "PRAGMA user_version")
    async with open_database(database):
        assert value(database, "SELECT min(seq) FROM sqlite_sequence WHERE name = 'reports'") == 1 << 40


def test_a_damaged_database_is_replaced_and_kept_as_it_is(database):
    sqlite_files.back_up(database, Path("backup.db"))
    database.write_bytes(b"rubbish" * 1000)
    assert "Restored" in restore("backup.db", "--yes")
    assert [path.read_bytes() for path in copies(database)] == [b"rubbish" * 1000]
    assert sqlite_files.check(database) == {}


def test_on_a_new_machine_it_says_that_the_secret_is_needed(database, monkeypatch):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("INSERT INTO secret VALUES ('a fingerprint')")
    monkeypatch.setenv("NARDBOT_DATABASE", "new/folder/nardbot.db")
    printed = restore(database, "--yes")
    assert "nardbot.secret is missing" in printed
    assert "Restored" in printed


def test_a_bad_backup_or_a_running_bot_changes_nothing(database):
    Path("cut.db").write_bytes(RELEASED.read_bytes()[:50_000])
    Path("notes.txt").write_text("hello")
    sqlite_files.back_up(database, Path("good.db"))
    before = database.read_bytes()
    reasons = {"cut.db": "malformed", "notes.txt": "not a database", "no.db": "no database", database: "itself"}
    for backup, reason in reasons.items():
        assert reason in restore(backup, "--yes")
    with sqlite_files.held(database):
        assert "already running" in restore("good.db", "--yes")
    assert (database.read_bytes(), copies(database)) == (before, [])


async def test_a_database_is_copied_before_it_is_migrated_and_not_migrated_without(database):
    assert copies(database) == []
    shutil.copyfile(RELEASED, database)
    (obstacle := Path("nardbot.db.before-upgrade-from-8.partial")).mkdir()
    with pytest.raises(StorageError, match="not upgraded without a backup"):
        await open_database(database).__aenter__()
    obstacle.rmdir()
    assert value(database, "PRAGMA user_version") == 8
    for _ in range(2):
        async with open_database(database):
            [copy] = copies(database)
    assert value(copy, "PRAGMA user_version") == 8 < value(database, "PRAGMA user_version")
    assert sqlite_files.check(copy) == sqlite_files.check(database)


def test_only_the_bots_own_copies_expire(database):
    ages = {"upgrade-from-8": 31, "restore-20260101-000000-0": 31, "upgrade-from-9": 29, "my-holiday": 400}
    for occasion, days in ages.items():
        (copy := kept_copies.path_of(database, occasion)).touch()
        os.utime(copy, (time.time() - days * 86400,) * 2)
    kept_copies.delete_expired(database)
    assert [copy.suffix for copy in copies(database)] == [".before-my-holiday", ".before-upgrade-from-9"]
