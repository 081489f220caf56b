import os
import shutil

import pytest

from tests.chat.harness import World, start_match
from tests.chatrig import BotProcess, DiscordRig, TelegramRig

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


def test_backup_refuses_a_missing_database(database):
    assert f"no database at {database}" in error("backup")
    assert list(database.parent.iterdir()) == []


async def test_a_second_bot_on_the_same_database_is_refused(database):
    async with World(database):
        assert "already running" in error("local", "--port", 0)


def test_an_unusable_database_a_bad_setting_and_a_missing_token_each_get_one_line(database, monkeypatch):
    database.mkdir()
    assert f"Cannot use the database {database}" in error("local")
    monkeypatch.setenv("NARDBOT_REQUIRE_TOKEN", "true")
    assert "No token is set" in error()
    monkeypatch.setenv("NARDBOT_PORT", "high")
    assert "NARDBOT_PORT" in error()


def test_a_mistyped_command_gets_one_line():
    status, printed, complaint = nardbot("bakup")
    assert (status, printed, complaint.count("\n")) == (2, "", 1)


def test_doctor_reports_each_check_and_the_invite_link_and_fails_on_a_bad_token(database):
    with DiscordRig() as discord, TelegramRig() as telegram:
        settings = {"NARDBOT_DATABASE": database, "TELEGRAM_TOKEN": "1:wrong-token"}
        doctor = BotProcess([NARDBOT, "doctor"], discord, telegram, env=settings).start(wait=False)
        status, report = doctor.process.wait(200), doctor.log
        doctor.stop()
    assert f"ok    Database {database}" in report
    assert "oauth2/authorize?client_id=" in report
    assert (status, report.count("ok    Computer"), report.count("FAIL  Telegram")) == (1, 4, 1)
    assert "wrong-token" not in report
