"""What docs/players/privacy.md says is stored, and is not."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from bot.core.clocks import DAY, HOUR
from bot.core.people import Chat, Person, Profile
from bot.features.all import COMMANDS
from bot.features.match.actions import sign_ins
from bot.messaging.platform import Outage
from storage import ratings
from storage.backends import kept_copies, sqlite_files
from tests.features.coach.helpers import MATCH, Coach, reviewed, upload
from tests.features.moderation.helpers import forget
from tests.postgres import everything, query
from tests.world import User, World, start_match, win

ID = "telegram:73105926"
MARKS = ("73105926", "zebedee")
RELEASED = Path(__file__).parents[2] / "fixtures" / "schema-8.db"


@pytest.fixture
async def world(tmp_path, unpainted, quick_posters):
    async with World(tmp_path / "nardbot.db", Coach()) as running:
        yield running


@pytest.fixture
def zebedee(world):
    return User(world, Person(ID, "Zebedee", "zebedee_user", "de"), Chat("telegram", "club", "club"))


@pytest.fixture
def ann(world):
    return world.user("ann", "telegram")


def unkeyed(text):
    return hashlib.blake2s(text.encode(), digest_size=12).hexdigest()


def traces(text, marks=None):
    return [mark for mark in marks or (*MARKS, unkeyed(ID)) if mark in text.lower()]


def stored(world):
    return traces(everything(world.settings.database))


def in_files(folder, *marks):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    files = [path for path in folder.iterdir() if path.is_file()]
    return traces(subprocess.run(["cat", *files], capture_output=True).stdout.decode("latin-1"), *marks)


async def test_nothing_is_stored_of_someone_who_only_looks_around(world, zebedee, ann):
    await win(ann, world.user("ben", "telegram"))
    await ann.say("/play")
    for user in zebedee, zebedee.dm:
        for name in {command.name for command in COMMANDS} - {"play", "join", "invite", "puzzle", "review"}:
            await user.say(f"/{name}")
            assert not stored(world), name
        for label in "Rules", "Leaderboard", "Settings", "Play", "Learn":
            await user.say("/help")
            await user.press(label)
            assert not stored(world), label
    await ann.say("/stats", other=zebedee)
    assert not stored(world)


async def test_a_passer_by_is_offered_the_languages_once_and_not_again_on_playing(world, zebedee):
    me = zebedee.dm
    for text in "/help", "/rules", "/play easy":
        await me.say(text)
    await world.restart()
    await me.say("/help")
    assert sum("I do not speak your language" in message.text for message in me.messages) == 1


async def test_a_passer_by_is_blocked_without_being_stored(world, zebedee, ann):
    await ann.say("/block", other=zebedee)
    await ann.say("/block", other=zebedee)
    assert (len(ann.last.labels), "I keep no name" in ann.last.text) == (1, True)
    await world.restart()
    assert "not taking matches" in (await zebedee.say("/play", other=ann)).said
    assert not stored(world)
    await ann.dm.say("/block")
    await ann.dm.press("Unblock Someone, since 2027-01-15")
    await start_match(zebedee, ann)


async def do_everything(world, zebedee, ann):
    ben, me = world.user("ben", "telegram"), zebedee.dm
    await win(zebedee, ann)
    await win(ann, zebedee)
    await me.say("/review", upload=upload(MATCH))
    await reviewed(me)
    for text in "/puzzle", "/play easy", "/invite", "/join":
        await me.say(text)
    await zebedee.at(Chat("telegram", "second", "second")).say("/play easy")
    await sign_ins.new_link(world.app.store, Profile(ID, ""), 1)
    await ben.say("/play")
    await zebedee.say("/fair lucky")
    await world.user("cat", "telegram").say("/play @zebedee_user")
    await zebedee.say("/block", other=world.user("dan", "telegram"))
    await ann.say("/block", other=zebedee)
    await zebedee.say("/tournament knockout")
    await zebedee.press("Join")


async def test_forget_leaves_nothing_that_leads_to_a_player(world, zebedee, ann):
    await do_everything(world, zebedee, ann)
    assert "lucky" in everything(world.settings.database)
    await forget(zebedee.dm)
    assert not stored(world)
    assert "not taking matches" in (await zebedee.say("/play", other=ann)).said
    await world.wait(HOUR + 1)
    assert not query(world.settings.database, "SELECT id FROM matches WHERE level != ''")


async def test_forget_reaches_a_directors_announcement_that_is_still_to_be_posted(world, zebedee, ann):
    await zebedee.say("/tournament knockout")
    await zebedee.say("/tournament", other=ann)
    await zebedee.press("Add Ann")
    await zebedee.dm.say("/forget")
    world.patient, world.platforms["telegram"].faults = False, [Outage("down")] * 1000
    await zebedee.press("Confirm")
    await zebedee.dm.press("Delete my data")
    assert "deed" in everything(world.settings.database)
    assert not stored(world)
    world.platforms["telegram"].faults.clear()
    await world.restart()
    await world.until(lambda: any("A former player added Ann" in message.text for message in ann.messages))


@pytest.mark.sqlite
async def test_forget_clears_the_files_of_a_running_bot_and_its_backups(world, zebedee, ann, tmp_path):
    await do_everything(world, zebedee, ann)
    assert in_files(tmp_path) == list(MARKS)
    await forget(zebedee.dm)
    (tmp_path / "backups").mkdir()
    sqlite_files.back_up(world.settings.database, tmp_path / "backups" / "copy.db")
    secret = world.app.store.db.secret.text
    assert not in_files(tmp_path / "backups", (*MARKS, unkeyed(ID), secret))
    await world.until(lambda: not in_files(tmp_path))


async def test_an_event_is_remembered_only_by_a_keyed_hash(world, ann):
    event = "telegram:" + unkeyed("73105926:1")
    for _ in range(2):
        await ann.say("/play", event=event)
    assert len(ann.messages) == 1
    assert not traces(everything(world.settings.database), (event[9:], unkeyed(event)))


async def test_links_and_sign_ins_are_deleted_when_they_expire(world):
    await sign_ins.new_link(world.app.store, Profile(ID, ""), 1)
    await sign_ins.new_token(world.app.store, ID, None, 1)
    await world.wait(7 * DAY + HOUR)
    assert not stored(world)


async def test_what_schema_8_left_is_keyed_or_deleted_and_its_limits_still_hold(tmp_path, unpainted):
    path, old = Path(shutil.copyfile(RELEASED, tmp_path / "nardbot.db")), unkeyed(ID)
    with closing(sqlite3.connect(path)) as db, db:
        players = db.execute("SELECT count(*) FROM players").fetchone()[0]
        db.execute("UPDATE players SET offered_languages = TRUE")
        db.execute(
            "INSERT INTO players (id, name, theme, home_left, quick_play, reminders, listed, offered_languages)"
            " VALUES ('telegram:hans', 'Hansel', 'wood', 0, 0, 1, 0, 1)"
        )
        blocks = [(old, ""), ("telegram:pest", "Pester")]
        db.executemany("INSERT INTO blocks VALUES (NULL, 'telegram:ann', ?, ?)", blocks)
        db.execute("UPDATE results SET opponent = NULL, former = ? WHERE player = 'discord:ann'", (old,))
        db.execute("INSERT INTO seen VALUES ('telegram:once', 1800000000)")
        db.execute("INSERT INTO lanes VALUES (?, '', 2e9, NULL)", (old,))
    marks = (old, "hansel", "pester", "telegram:pest", "telegram:once")
    async with World(path) as world:
        database, ann = world.settings.database, world.user("ann", "telegram")
        assert not traces(everything(database), marks)
        assert query(database, "SELECT count(*) FROM players")[0][0] == players
        if database == path:
            # The copy from before the upgrade has them until it expires, so it stands aside while the rest is read.
            copy = kept_copies.path_of(path, "upgrade-from-8")
            (aside := tmp_path / "aside").mkdir()
            copy.rename(aside / copy.name)
            await world.until(lambda: not in_files(tmp_path, marks))
            os.utime((aside / copy.name).rename(copy), (0, 0))
        await world.restart()
        if database == path:
            await world.until(lambda: not copy.exists())
        for name in "73105926", "pest":
            assert "not taking matches" in (await world.user(name, "telegram").say("/play", other=ann)).said
        assert await ratings.changes_against(world.app.store.db.reader, "discord:ann", ID, 0)
        await ann.say("/play", event="telegram:once")
        assert not ann.messages
