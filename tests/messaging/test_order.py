"""The way from a transaction to its chat: in order, once, and whatever becomes of the request."""

import asyncio
import time

import pytest

from bot.messaging.platform import Outage
from tests.features.tournament.evening import Evening
from tests.world import Answer, start_match


@pytest.mark.sqlite
async def test_a_tap_takes_two_transactions(world, alice, bob, monkeypatch):
    await start_match(alice, bob)
    db, durable = world.app.store.db, []
    transaction = db.transaction
    monkeypatch.setattr(db, "transaction", lambda **how: durable.append(how["durable"]) or transaction(**how))
    await alice.press("8→5")
    assert durable == [True, False]
    assert await db.reader.fetch("SELECT 1 FROM work WHERE kind = 'view:discord'") == []


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_call_comes_before_its_board_even_if_it_is_slow(world, alice, monkeypatch, restarts):
    monkeypatch.setattr("bot.messaging.sync._PATIENCE_SECONDS", 60)
    platform, post, failed = alice.platform, alice.platform.post, asyncio.Event()

    async def post_slowly(chat, screen):
        await asyncio.sleep(0 if screen.picture else 0.1)
        return await post(chat, screen)

    async def fail(chat, screen):
        if screen.picture and chat in platform.threads:
            failed.set()
        raise Outage

    evening = await Evening(world, 2).open()
    world.patient = False
    platform.post = fail if restarts else post_slowly
    await evening.director.press("Start", evening.poster)
    if restarts:
        await failed.wait()
        await world._stack.aclose()
        platform.post = post_slowly
        await world.restart()
    await world.settle()
    assert [bool(message.screen.picture) for message in alice.at(*platform.threads).messages] == [False, True]


async def test_a_request_that_is_cancelled_after_its_commit_still_gets_its_board(world, alice, bob, monkeypatch):
    await start_match(alice, bob)

    async def cancel(self, text, *, link=None):
        raise asyncio.CancelledError

    monkeypatch.setattr(Answer, "confirm", cancel)
    with pytest.raises(asyncio.CancelledError):
        await alice.press("8→5")
    await world.settle()
    assert "So far: 8/5" in alice.board.text


async def test_a_change_made_while_its_board_is_being_sent_is_sent_too(world, alice, bob):
    await start_match(alice, bob)
    before = alice.board
    edit, sending, released = alice.platform.edit, asyncio.Event(), asyncio.Event()

    async def held_up(chat, message, screen):
        sending.set()
        await released.wait()
        await edit(chat, message, screen)

    world.patient, alice.platform.edit = False, held_up
    first = asyncio.create_task(alice.press("8→5"))
    await sending.wait()
    await alice.press("6→5")
    released.set()
    await first
    await world.settle()
    assert ("8/5 6/5: press Done" in alice.board.text, alice.board.edits) == (True, before.edits + 2)


async def test_an_overloaded_bot_confirms_every_tap_and_draws_only_the_last(world, alice, bob, monkeypatch):
    async def keep_busy():
        while True:
            time.sleep(0.001)
            await asyncio.sleep(0)

    async def confirm(self, text, *, link=None):
        await confirmed.put(text)

    await start_match(alice, bob)
    before, confirmed, taps = alice.board, asyncio.Queue(), []
    monkeypatch.setattr("bot.core.tasks._LONGEST_YIELD_SECONDS", 600)
    monkeypatch.setattr(Answer, "confirm", confirm)
    world.patient, busy = False, asyncio.create_task(keep_busy())
    for label in ("8→5", "6→5"):
        taps.append(asyncio.create_task(alice.press(label, before)))
        await confirmed.get()
    assert alice.board == before
    busy.cancel()
    await asyncio.gather(*taps)
    await world.settle()
    assert ("8/5 6/5: press Done" in alice.board.text, alice.board.edits) == (True, before.edits + 1)
