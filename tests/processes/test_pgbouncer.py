"""The installed bot behind a real PgBouncer."""

import os
from uuid import uuid4

import pytest

from storage import Server, open_database
from tests.chatrig import TelegramRig
from tests.live.installed import UNRATIONED, nardbot
from tests.postgres import VARIABLE, query
from tests.postgres_network import pgbouncer

from .test_hosting import nardbot as command

pytestmark = pytest.mark.postgres


@pytest.fixture
def server():
    """A database of its own, since PgBouncer refuses the `search_path` by which other tests choose a schema."""
    main, name = Server(os.environ[VARIABLE]), f"pooled_{uuid4().hex}"
    query(main, f"CREATE DATABASE {name}")
    return Server(f"{main.url.removesuffix('postgres')}{name}")


def test_in_session_mode_a_match_is_played_and_backed_up(tmp_path, server):
    with (
        pgbouncer(server, "session") as pooled,
        TelegramRig(None, None) as telegram,
        nardbot(tmp_path, telegram, **UNRATIONED, NARDBOT_DATABASE=pooled.url) as bot,
    ):
        telegram.command("alice", "club", "play")
        telegram.press("bob", telegram.see("club", "Accept"), "Accept")
        telegram.see("club", "Opening throw")
        assert command(tmp_path, pooled.url, "backup", "saved.db")[0] == 0
        assert (bot.stop(), " ERROR " in bot.log) == (0, False)


async def test_the_bots_settings_hold_behind_it(server):
    with pgbouncer(server, "session") as pooled:
        async with open_database(pooled) as db:
            asked = "SELECT current_setting('idle_in_transaction_session_timeout'), current_setting('jit')"
            assert await db.reader.fetch(asked) == [("5s", "off")]


def test_in_transaction_mode_the_bot_and_its_doctor_refuse_alike(tmp_path, server, capsys):
    from bot.cli.hosting import _check_database, _report
    from tests.postgres import run

    with pgbouncer(server, "transaction") as pooled:
        status, said = command(tmp_path, pooled.url, "local", "--port", "0")
        assert not run(_report("Database", _check_database(pooled)))
    settings, error = said.splitlines()
    assert (status, settings.startswith("Settings: ")) == (1, True)
    assert "set pool_mode = session" in error
    assert "set pool_mode = session" in capsys.readouterr().out
