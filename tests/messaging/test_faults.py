import asyncio
import sqlite3
from contextlib import closing
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.people import Chat
from bot.engine import Refusal
from bot.features.match.action_list import action_named
from bot.features.match.commands.turns import STEP
from bot.features.rating.screens import LADDER
from bot.messaging import registry
from bot.messaging.platform import ChatMoved, Outage, Throttled
from tests.world import start_match, win


@pytest.mark.sqlite
async def test_a_locked_database_refuses_the_tap_and_harms_nothing(world, alice, bob):
    await start_match(alice, bob)
    with closing(sqlite3.connect(world.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "could not save" in (await alice.press("8→5")).said
    assert "locked" in world.errors.pop()
    assert (await alice.press("8→5")).toast == "8→5, with 1 left to play."


@pytest.mark.sqlite
async def test_a_full_disk_refuses_the_request_and_harms_nothing(world, alice, bob):
    async def limit_pages(pages):
        async with world.app.store.db.transaction() as session:
            await session.fetch(f"PRAGMA max_page_count = {pages}")

    await start_match(alice, bob)
    await limit_pages(1)
    for number in range(100):
        newcomer = world.user(f"p{number}", group=f"g{number}")
        if said := (await newcomer.say("/play")).said:
            break
    assert ("could not save" in said, newcomer.messages) == (True, [])
    assert "full" in world.errors.pop()
    await limit_pages(100_000)
    await alice.say("/move 8/5 6/5")
    assert "Bob to roll" in alice.last.text
    assert await world.app.store.db.reader.fetch("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.sqlite
async def test_a_board_whose_posting_cannot_be_recorded_is_not_posted_twice(world, alice):
    post = alice.platform.post
    with closing(sqlite3.connect(world.settings.database)) as other:

        async def post_then_lock(chat, screen):
            other.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(1.5, other.rollback)
            return await post(chat, screen)

        alice.platform.post = post_then_lock
        await alice.say("/play")
    assert len(alice.messages) == 1


async def test_one_unreadable_match_does_not_stop_the_others(world, alice, bob):
    there = Chat("discord", "there", "club")
    await start_match(alice, bob, "live")
    await start_match(alice.at(there), bob.at(there), "live")
    async with world.app.store.db.transaction() as session:
        await session.run("UPDATE matches SET state = substr(state, 1, 50), version = 99 WHERE id = 1")
    await world.restart()
    assert "cannot be read" in (await alice.press("8→5")).said
    await world.wait(60)
    assert alice.at(there).last.pinged == [alice.id]
    await alice.at(there).say("/move 8/5 6/5")
    assert "Bob to roll" in bob.at(there).last.text
    assert all("match 1" in error for error in world.errors)
    world.errors.clear()


async def test_a_deleted_board_is_posted_again(alice, bob):
    await start_match(alice, bob)
    del alice.platform.messages[alice.last.id]
    await alice.say("/move 8/5 6/5")
    assert "Bob to roll" in alice.last.text


async def test_boards_that_an_outage_left_behind_catch_up_after_a_restart(world, alice, bob):
    await start_match(alice, bob, "3")
    world.patient, alice.platform.faults = False, [Outage()] * 100
    await bob.say("/resign", event="lost")
    await bob.press(token=action_named("resign").button(bob.id, 1, 1, 1, 1, ""), message=bob.board)
    await alice.press(token=action_named("answer").button(1, 1, 1, True), message=bob.board)
    alice.platform.faults.clear()
    await world.restart()
    record, board = alice.messages
    assert ("Alice wins 1 point" in record.text, "game 2" in board.text) == (True, True)


async def test_after_a_429_only_the_newest_state_is_sent_and_no_other_chat_waits(world, alice, bob):
    there = Chat("discord", "there", "club")
    await start_match(alice, bob)
    await start_match(alice.at(there), bob.at(there))
    world.patient, alice.platform.rate, alice.platform.faults = False, 6000, [Throttled(0.5)]
    before = alice.last
    await alice.press("8→5")
    assert "will catch up in 1 second" in (await alice.press("6→5")).toast
    await alice.at(there).press("13→10")
    assert (alice.last, "So far: 13/10" in alice.at(there).last.text) == (before, True)
    await world.settle()
    assert (alice.last.edits, "8/5 6/5: press Done" in alice.last.text) == (before.edits + 1, True)


async def test_a_group_takes_its_matches_and_ratings_to_its_new_id(world, alice, bob):
    await win(alice, bob)
    await start_match(alice, bob)
    alice.platform.faults = [ChatMoved("super")]
    await alice.press("8→5")
    moved = alice.at(Chat("discord", "super", "super"))
    await moved.press("6→5")
    assert "8/5 6/5: press Done" in moved.last.text
    await moved.say("/stats")
    assert "Bob 1 : 0" in moved.last.text


async def test_a_chat_that_refused_the_bot_gets_an_explanation_at_the_next_press(world, alice, bob):
    await start_match(alice, bob, "live")
    alice.platform.closed.add("club")
    await world.wait(60)
    alice.platform.closed.clear()
    assert "An admin needs to let me" in (await alice.press("8→5")).said
    assert "So far: 8/5" in alice.last.text


async def test_a_user_who_floods_is_slowed_and_nobody_else_is(world, alice, bob, carol):
    await start_match(alice, bob)
    world.patient = False
    flood = asyncio.gather(*(carol.press("8→5", alice.board) for _ in range(100)))
    assert (await alice.press("8→5")).toast
    assert sum("too fast" in answer.said for answer in await flood) > 50


async def test_a_flood_of_commands_does_not_use_up_a_groups_rate_limit(world, alice, bob, carol):
    await start_match(alice, bob)
    world.patient, alice.platform.rate = False, 40
    for _ in range(20):
        await carol.say("/help")
    await alice.press("8→5")
    assert "So far: 8/5" in alice.board.text
    assert len(alice.messages) < 10


@given(st.data())
def test_a_mutated_token_is_read_or_cleanly_refused(data):
    token = data.draw(st.sampled_from([STEP(1, 2, 8, 5), LADDER("me", "nard", "", 1, 0, "page")]))
    start = data.draw(st.integers(0, len(token)))
    token = (
        token[:start]
        + data.draw(st.text("0123456789:-.٣ a\0", max_size=20))
        + token[start + data.draw(st.integers(0, 5)) :]
    )
    try:
        verb, fields = registry.parse_token(token, "me")
    except Refusal as refusal:
        assert "button" in str(refusal) or "menu" in str(refusal)
    else:
        assert [type(field) for field in fields] == [{"n": int, "w": str}[kind] for kind in verb.fields]


async def test_every_button_survives_any_fields_that_its_token_could_hold(world, alice, bob):
    world.computer.hint = mock.AsyncMock(side_effect=Refusal("This computer gives no hints."))
    await win(alice, bob)
    await start_match(alice, bob)
    for verb in registry.BUTTON_TYPES.values():
        for number, word in ((0, ""), (1, "nard"), (2, "8-5.99-0"), (10**12 - 1, "live"), (2, "easy")):
            fields = [number if kind == "n" else word for kind in verb.fields]
            await bob.say("/help")
            answer = await bob.press(token=verb(*[bob.id] * verb.owned, *fields))
            assert "went wrong" not in answer.said, verb
