import shutil
from pathlib import Path

import pytest

from bot.core.people import Chat
from storage import Server, StorageError, parse_address
from storage.copying import copy, files
from tests.postgres import database_for, everything, query
from tests.world import World, start_match, win

RELEASED = Path(__file__).parents[1] / "fixtures" / "schema-1.db"


def lines(database):
    return sorted(everything(database).replace("True", "1").replace("False", "0").splitlines())


async def test_a_released_file_goes_there_and_back_whole_and_is_itself_left_alone(tmp_path):
    old = Path(shutil.copyfile(RELEASED, tmp_path / "old.db"))
    there, back = database_for(tmp_path / "there.db"), tmp_path / "back.db"
    rows = await copy(old, there)
    assert await copy(there, back) == rows
    assert rows["events"] == query(old, "SELECT count(*) FROM events")[0][0] > 500
    assert (lines(there), old.read_bytes()) == (lines(back), RELEASED.read_bytes())


async def test_posted_buttons_work_after_a_copy_and_no_id_is_given_twice(tmp_path, unpainted):
    async with World(tmp_path / "first.db") as world:
        world.dice.script = [(3, 1)]
        ann, ben = world.user("ann"), world.user("ben")
        await win(ann, ben)
        await start_match(ann, ben)
        await world.user("cat").dm.say("/play easy")
        await world.user("cat").dm.say("/forget")
        await world.user("cat").dm.press("Delete my data")
        with pytest.raises(StorageError, match=r"running on .*stop that first"):
            await copy(world.settings.database, tmp_path / "early.db")
    await copy(world.settings.database, tmp_path / "middle.db")
    moved = World(tmp_path / "middle.db")
    moved.platforms = world.platforms
    async with moved:
        await moved.user("ann").press("8→5")
        assert "So far: 8/5" in ann.last.text
        await moved.user("dan").at(Chat("discord", "other", "club")).say("/play")
        assert (await moved.stored()).id == 4


async def test_a_target_that_holds_data_is_refused_and_kept(tmp_path):
    target = database_for(tmp_path / "target.db")
    await copy(old := Path(shutil.copyfile(RELEASED, tmp_path / "old.db")), target)
    before = lines(target)
    with pytest.raises(StorageError, match="it is not empty"):
        await copy(old, target)
    assert lines(target) == before


async def test_a_copy_that_differs_leaves_nothing_behind(tmp_path, monkeypatch):
    insert = files._File.insert
    monkeypatch.setattr(files._File, "insert", lambda self, table, batch: insert(self, table, batch[:-1]))
    with pytest.raises(StorageError, match="differs from its source"):
        await copy(Path(shutil.copyfile(RELEASED, tmp_path / "old.db")), tmp_path / "new.db")
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    "url", ["postgresql://me:s3cr%40t@db/n", "postgres://me:s3@c/r#t@db/n", "postgresql://db/n?user=me&password=s3cret"]
)
def test_an_address_never_shows_its_password(url):
    server = parse_address(url)
    assert isinstance(server, Server)
    assert ("s3" in f"{server} {server!r}", "db/n" in str(server)) == (False, True)
