"""eXtreme Gammon's files and archives of matches, as uploads."""

import asyncio
from dataclasses import replace

import pytest

from bot.computer import Engine
from bot.computer.analysis import ReviewBuilder
from bot.formats import read_match, read_position
from storage import coach
from tests.formats.packing import records_of, xg_file, xgp_file, zip_file
from tests.world import start_match

from .helpers import MATCH, reviewed, upload

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


@pytest.fixture(autouse=True)
def blank_reviews(world):
    """What a review finds is tested elsewhere."""

    async def review(record, progress):
        return ReviewBuilder(record, Engine.SAGE).review()

    world.computer.review = review


def named(name, data, size=None):
    return replace(upload(data, size), name=name)


def archive(*dice, **others):
    return named("season.zip", zip_file({f"{die}.mat": MATCH % (die, 24 - die) for die in dice} | others))


async def all_reviewed(me, count):
    await me.world.until(lambda: any(message.text.endswith(f"{count} of {count}.") for message in me.messages))


async def stored(me):
    return [done for _, done in await coach.files_of(me.world.app.store.reader, me.id)]


def stall_on(world, die):
    review = world.computer.review

    async def stalling(record, progress):
        if die in record.events[-2].dice:
            await asyncio.Event().wait()
        return await review(record, progress)

    world.computer.review = stalling


async def test_an_xg_match_is_reviewed_and_may_be_larger_than_a_text_file(me):
    data = xg_file(records_of(read_match((MATCH % (2, 22)).replace(b"6/2 ", b"8/5 6/5 "))))
    await me.say("/review", upload=named("match.xg", data[:100] + bytes(2_000_000) + data[100:]))
    assert "Ann" in (await reviewed(me)).text
    assert "8 MB" in (await me.say("/review", upload=named("MATCH.XG", b"", size=9_000_000))).said


async def test_an_xgp_gets_a_hint_under_the_guards_of_a_hint(me, alice, bob):
    position = named("opening.xgp", xgp_file(read_position(None, OPENING)))
    await me.say("/review", upload=position)
    assert "8/5 6/5" in me.last.text
    await me.say("/hint", upload=named("other.xgp", xgp_file(read_position(None, f"{OPENING} 42"))))
    assert "8/4 6/4" in me.last.text
    await me.say("/analyse", upload=position)
    assert "8/5 6/5" in me.last.text
    assert "only from an .xgp" in (await me.say("/analyse", upload=named("match.mat", b"x"))).said
    await me.say("/play easy")
    await me.say("/review", upload=position)
    assert "a win there will be unrated" in me.last.text
    alice.world.dice.script = [(3, 1), (3, 1)]
    await start_match(alice, bob)
    assert "in your match with Alice" in (await bob.dm.say("/review", upload=position)).said


async def test_each_match_of_an_archive_becomes_an_upload_and_each_other_file_is_named(me):
    await me.say("/review", upload=archive(2, 3, 4, **{"*notes*.txt": "Bring dice", "again.mat": MATCH % (2, 22)}))
    await all_reviewed(me, 3)
    unread, done = sorted(me.messages, key=lambda message: "Not read" not in message.text)
    assert "*notes*.txt: That is not a match file" in unread.text
    assert "again.mat: That is a copy" in unread.text
    await me.press("My uploads", done)
    assert me.last.text.count("Ann – Ben") == 3
    await me.say("/review", upload=archive(2, 3))
    assert "You have sent me those before." in me.last.text
    assert await stored(me) == [True] * 3


async def test_an_archive_takes_one_place_in_the_queue_and_cancel_keeps_what_is_done(world, me):
    stall_on(world, 3)
    await me.say("/review", upload=archive(2, 3, 4, 6))
    await world.until(lambda: "1 of 4" in me.last.text)
    assert "already on its way" in (await me.say("/review", upload=archive(3, 4))).said
    await me.press("Cancel", me.messages[0])
    assert me.messages[0].text.endswith("1 of 4.\nThe review is cancelled.")
    assert await stored(me) == [True]


async def test_an_archive_goes_on_after_a_restart(world, me):
    review = world.computer.review
    stall_on(world, 3)
    await me.say("/review", upload=archive(2, 3, 4))
    await world.until(lambda: "1 of 3" in me.last.text)
    world.computer.review = review
    await world.restart()
    await all_reviewed(me, 3)


async def test_nothing_is_deleted_for_an_archive_without_asking(me, monkeypatch):
    monkeypatch.setattr("bot.features.coach.actions.uploads.MOST_KEPT", 3)
    assert "over 3 files" in (await me.say("/review", upload=archive(2, 3, 4, 6))).said
    await me.say("/review", upload=archive(2, 3))
    await all_reviewed(me, 2)
    await me.say("/review", upload=archive(4, 6, x=(MATCH % (2, 22)).replace(b"Ann", b"Eve")))
    question = me.last
    assert "delete the oldest 2?" in question.text
    assert await stored(me) == [True, True, False, False, False]
    await me.press("Make room", question)
    await all_reviewed(me, 3)
    assert "no longer have that file" in (await me.press("Make room", question)).said
    assert await stored(me) == [True] * 3


async def test_reading_an_archive_stops_at_so_many_actions(me, monkeypatch):
    monkeypatch.setattr("bot.features.coach.actions.uploads.MOST_ARCHIVED_EVENTS", 5)
    await me.say("/review", upload=archive(2, 3))
    await all_reviewed(me, 1)
    assert any("3.mat: The files before it have over 5 actions" in message.text for message in me.messages)
