import os
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from bot.cli import hosting
from bot.computer import Computer, Engine, EngineStatus, Readiness
from bot.config import SetupError
from bot.engine import VARIANTS
from storage import StorageError, open_database
from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.world import World, start_match

from .running import NARDBOT, error, nardbot, output


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("NARDBOT_") or name.endswith(("D_TOKEN", "M_TOKEN"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NARDBOT_DATABASE", str(tmp_path / "nardbot.db"))
    return tmp_path / "nardbot.db"


async def test_a_backup_of_a_live_database_is_restored_and_played_on(database, tmp_path):
    world = World(database)
    alice, bob = world.user("alice"), world.user("bob")
    world.dice.script = [(3, 1)]
    async with world:
        await start_match(alice, bob)
        await alice.press("8→5")
        assert str(database) in output("backup", "copy.db")
        await alice.press("Undo")
    shutil.copyfile(tmp_path / "copy.db", database)
    async with world:
        await alice.press("6→5")
        assert "8/5 6/5: press Done" in alice.last.text


async def test_backup_makes_a_folder_and_refuses_a_damaged_database(database, tmp_path):
    async with World(database) as world:
        await start_match(world.user("alice"), world.user("bob"))
    output("backup", "new/folder/")
    [copy] = (tmp_path / "new/folder").iterdir()
    assert copy.suffix == ".db"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'matches'")
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert f"Cannot use the database {database}: it is damaged" in error("backup", "new/")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["folder"]


async def test_an_old_sqlite_is_refused_at_start_up_and_by_the_doctor(database, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(StorageError, match=r"needs 3\.35"):
        await open_database(database).__aenter__()
    with pytest.raises(StorageError, match=r"needs 3\.35"):
        await hosting._check_database(database)
    assert not database.exists()


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (EngineStatus(Readiness.LOADING, Engine.OWN), "Its engine has not loaded"),
        (
            EngineStatus(Readiness.UNAVAILABLE, Engine.OWN, "no Numba"),
            "No engine can run here (no Numba)",
        ),
    ],
)
def test_the_doctor_fails_an_engine_that_is_not_ready(status, said, monkeypatch, capsys):
    async def status_of(self, variant, wait):
        return status

    monkeypatch.setattr(Computer, "status", status_of)
    monkeypatch.setattr(hosting, "start_logging", lambda *_: None)
    with pytest.raises(SetupError):
        hosting.doctor()
    [failure] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL  Computer")]
    assert said in failure


def test_backup_refuses_a_missing_database(database):
    assert f"no database at {database}" in error("backup")
    assert list(database.parent.iterdir()) == []


async def test_a_second_bot_on_the_same_database_is_refused(database):
    async with World(database):
        status, printed, complaint = nardbot()
    assert (status, "Ctrl-C" in printed, "already running" in complaint) == (1, False, True)


def test_it_names_its_version():
    assert output("--version") == f"nardbot {version('nardbot')}\n"


def test_the_doctor_and_the_start_name_the_file_and_its_mistakes(capsys):
    (file := Path(".env").absolute()).write_text("NARDBOT_REQUIRE_TOKEN=true\nTELEGRAM_TOKEN: 1:hush")
    assert not hosting.check_settings()
    assert capsys.readouterr().out.startswith(f"FAIL  Settings: {file}\n      {file}, line 2: ")
    assert nardbot()[1].startswith(f"Settings: {file}\n{file}, line 2: ")


def test_an_unusable_database_a_bad_setting_and_a_missing_token_each_get_one_line(database, monkeypatch):
    database.mkdir()
    assert f"Cannot use the database {database}" in nardbot("local")[2]
    monkeypatch.setenv("NARDBOT_REQUIRE_TOKEN", "true")
    assert "No token is set" in nardbot()[2]
    monkeypatch.setenv("NARDBOT_TELEGRAM_WEBHOOK", "true")
    assert "NARDBOT_TELEGRAM_WEBHOOK is not valid: it needs NARDBOT_WEB_URL" in error()
    monkeypatch.setenv("NARDBOT_PORT", "high")
    assert "NARDBOT_PORT" in error()
    monkeypatch.setenv("NARDBOT_DATABASE", "~nosuchuser/x.db")
    assert "no home folder for ~nosuchuser" in error("backup")


def test_a_mistyped_command_gets_one_line():
    status, printed, complaint = nardbot("bakup")
    assert (status, printed, complaint.count("\n")) == (2, "", 1)


def test_doctor_reports_each_check_and_the_invite_link_and_fails_on_a_bad_token(database):
    with DiscordRig() as discord, TelegramRig() as telegram:
        settings = {"NARDBOT_DATABASE": database, "TELEGRAM_TOKEN": "1:wrong-token", "NARDBOT_BACKGAMMON_ENGINE": "own"}
        doctor = BotProcess([NARDBOT, "doctor"], discord, telegram, env=settings).start(wait=False)
        status, report = doctor.process.wait(200), doctor.log
        doctor.stop()
    assert f"ok    Database {database}" in report
    assert "oauth2/authorize?client_id=" in report
    assert (status, report.count("ok    Computer"), report.count("FAIL  Telegram")) == (1, 1, 1)
    assert all(variant.title in report for variant in VARIANTS.values())
    assert "wrong-token" not in report
    assert "bgsage" not in report
