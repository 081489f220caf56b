"""A database's secret: making it, sharing it, missing it, and giving it up."""

import asyncio
import io
import os

import pytest

from bot.cli import hosting
from bot.cli.hosting import reset_secret
from bot.config import Settings, SetupError
from storage import StorageError, open_database, secret
from storage.copying import copy
from storage.secret import SecretSource
from tests.postgres import database_for, everything, setting
from tests.world import World, start_match

OTHER = "another secret, which is long enough"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "nardbot.secret"


@pytest.fixture
async def world(tmp_path, file, monkeypatch, unpainted):
    """A stopped bot, in whose database Ann plays Ben and has blocked him and a passer-by."""
    async with World(tmp_path / "nardbot.db") as world:
        ann, ben = world.user("ann"), world.user("ben")
        await start_match(ann, ben)
        for other in ben, world.user("pest"):
            await ann.say("/block", other=other)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NARDBOT_DATABASE", setting(world.settings.database))
    monkeypatch.setenv("NARDBOT_SECRET_FILE", str(file))
    return world


async def attached(address, source):
    async with open_database(address) as db:
        await secret.attach(db, source)
        return db.secret


async def test_the_first_start_writes_a_private_file_that_the_database_does_not_hold(world, file):
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    assert file.read_text().strip() not in everything(world.settings.database)
    assert await hosting._check_secret(world.settings) == []


async def test_the_doctor_makes_no_secret(tmp_path, file):
    settings = Settings(database=database_for(tmp_path / "nardbot.db"), secret_file=file)
    assert (await hosting._check_secret(settings), file.exists()) == (["It will be created at the next start."], False)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "is missing.*reset-secret"),
        (b"\n", "is missing"),
        (OTHER.encode(), "is not this database's.*reset-secret"),
        (b"short", "too short"),
        (OTHER.encode("utf-16"), "UTF-8"),
    ],
)
async def test_start_up_and_the_doctor_report_a_wrong_secret_and_change_nothing(world, file, data, cause):
    before = everything(world.settings.database)
    file.unlink() if data is None else file.write_bytes(data)
    with pytest.raises(StorageError, match=cause):
        await attached(world.settings.database, world.settings.secret_source)
    with pytest.raises(StorageError, match=cause):
        await hosting._check_secret(world.settings)
    assert (everything(world.settings.database), file.exists()) == (before, data is not None)


async def test_a_copy_takes_the_same_secret_from_a_setting_or_a_file_saved_by_notepad(world, file, tmp_path):
    text, moved = file.read_text().strip(), tmp_path / "moved.db"
    await copy(world.settings.database, moved)
    file.write_bytes(f"{text} \r\n".encode("utf-8-sig"))
    assert (await attached(moved, SecretSource(file))).text == text
    file.unlink()
    settings = Settings(database=moved, secret=text)
    assert ((await attached(moved, settings.secret_source)).text, file.exists()) == (text, False)
    assert text in settings.secrets
    with pytest.raises(StorageError, match="NARDBOT_SECRET is not this database's"):
        await attached(moved, Settings(database=moved, secret=OTHER).secret_source)


@pytest.mark.postgres
async def test_processes_that_start_together_make_one_secret_and_another_machine_is_told(tmp_path, file):
    server = database_for(tmp_path / "nardbot.db")
    found = await asyncio.gather(*(attached(server, SecretSource(file)) for _ in range(4)))
    assert set(found) == {SecretSource(file).read()}
    with pytest.raises(StorageError, match="is missing"):
        await attached(server, SecretSource(tmp_path / "elsewhere" / "nardbot.secret"))


async def test_a_lost_secret_is_given_up_only_after_asking_and_costs_only_its_blocks(world, file, monkeypatch, capsys):
    with pytest.raises(SetupError, match="is the right one"):
        await asyncio.to_thread(reset_secret, yes=True)
    async with world:
        file.unlink()
        with pytest.raises((SetupError, StorageError), match="running"):
            await asyncio.to_thread(reset_secret, yes=True)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    with pytest.raises(SetupError, match="Nothing has changed"):
        await asyncio.to_thread(reset_secret)
    assert ("are lifted. There are 1." in capsys.readouterr().out, file.exists()) == (True, False)

    await asyncio.to_thread(reset_secret)
    async with world:
        ann = world.user("ann")
        await ann.dm.say("/block")
        assert (ann.dm.last.labels, (await world.stored()).is_live) == (["Unblock Ben"], True)
