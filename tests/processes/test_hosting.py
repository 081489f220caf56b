"""A host's commands and checks, on a server."""

import os
import subprocess
from urllib.parse import urlsplit

import pytest

from storage import StorageError, open_database
from tests.live.installed import NARDBOT
from tests.postgres import database_for, query
from tests.world import World, start_match

pytestmark = pytest.mark.postgres


def nardbot(folder, database, *arguments):
    environment = {"PATH": os.environ["PATH"], "NARDBOT_DATABASE": database, "NARDBOT_SECRET_FILE": "nardbot.secret"}
    done = subprocess.run([NARDBOT, *arguments], env=environment, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


async def test_a_backup_of_a_running_bot_is_a_file_that_copy_restores(tmp_path, unpainted):
    async with World(tmp_path / "live.db") as world:
        await start_match(world.user("ann"), world.user("ben"))
        url = world.settings.database.url
        status, said = nardbot(tmp_path, url, "backup", "saved.db")
    assert (status, "hush" in said, "nardbot:***@127.0.0.1" in said) == (0, False, True)
    restored = database_for(tmp_path / "restored.db")
    status, said = nardbot(tmp_path, "", "copy", "saved.db", restored.url)
    assert (status, "hush" in said, "2 players and 1 matches" in said) == (0, False, True)
    assert [tuple(row) for row in query(restored, "SELECT status FROM matches")] == [("live",)]


async def test_restore_fills_only_an_empty_server_and_has_its_messages_drawn_again(tmp_path, unpainted):
    async with World(tmp_path / "live.db") as world:
        await start_match(world.user("ann"), world.user("ben"))
        assert nardbot(tmp_path, world.settings.database.url, "backup", "saved.db")[0] == 0
    restored = database_for(tmp_path / "restored.db")
    assert nardbot(tmp_path, restored.url, "restore", "saved.db", "--yes")[0] == 0
    assert query(restored, "SELECT 1 FROM work, matches WHERE kind = 'restored' AND status = 'live'")
    assert "not empty" in nardbot(tmp_path, restored.url, "restore", "saved.db", "--yes")[1]


@pytest.mark.parametrize(
    ("password", "path", "cause"),
    [
        ("hush-wrong", "postgres", "authentication failed"),
        ("hush-hush", "none", "does not exist"),
        ("hush#/:", "x", ""),
    ],
)
def test_a_bad_address_is_one_line_without_its_password(tmp_path, password, path, cause):
    port = urlsplit(database_for(tmp_path / "any.db").url).port
    status, said = nardbot(tmp_path, f"postgresql://nardbot:{password}@127.0.0.1:{port}/{path}", "local", "--port", "0")
    settings, error = said.splitlines()
    assert (status, "hush" in said, settings.startswith("Settings: ")) == (1, False, True), said
    assert error.startswith("nardbot: Cannot use the database postgresql://nardbot:***@") and cause in error


@pytest.mark.parametrize(
    ("change", "cause"),
    [("UPDATE nardbot_schema SET version = 999", "newer release"), ("DROP TABLE nardbot_schema", "another program")],
)
async def test_a_database_that_is_not_this_releases_is_left_alone(tmp_path, change, cause):
    server = database_for(tmp_path / "any.db")
    async with open_database(server):
        query(server, change)
    with pytest.raises(StorageError, match=cause):
        await open_database(server).__aenter__()


async def test_a_transaction_whose_connection_is_dropped_runs_again_on_another(tmp_path, unpainted):
    async with World(tmp_path / "live.db") as world:
        world.dice.script = [(3, 1)]
        ann, db = world.user("ann"), world.app.store.db
        await start_match(ann, world.user("ben"))
        tries = []

        async def cut_off(session):
            tries.append(await session.fetch("SELECT pg_backend_pid()"))
            if len(tries) == 1:
                await session.fetch("SELECT pg_terminate_backend(pg_backend_pid())")

        await db.transact(cut_off)
        await ann.press("8→5")
        assert (len(tries), tries[0] != tries[1], "So far: 8/5" in ann.last.text) == (2, True, True)
