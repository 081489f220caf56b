"""Requests that reach different processes at the same moment."""

import asyncio
import re
import time
from contextlib import aclosing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.core import sharing
from bot.core.sharing import quota, shard_assignments
from bot.engine import Refusal
from bot.features.lobby.actions.seating import MOST_OPEN
from bot.features.match.actions.saving import MATCHES
from bot.messaging.rate_limits import ChatLock, History
from tests.world import start_match

pytestmark = pytest.mark.postgres


async def count(world, rows):
    return (await world.app.store.db.reader.fetch(f"SELECT count(*) FROM {rows}"))[0][0]


async def settle(worlds):
    for _ in range(2):
        for world in worlds:
            await world.settle()


async def test_of_the_same_tap_in_every_process_one_counts_and_the_board_ends_right(worlds):
    await start_match(worlds[0].user("ann"), worlds[1].user("ben"))
    board = worlds[0].user("ann").last
    answers = await asyncio.gather(*(world.user("ann").press("8→5", board) for world in worlds))
    await settle(worlds)
    assert sum(not answer.notes for answer in answers) == 1
    assert "So far: 8/5." in worlds[0].user("ann").last.text


async def test_matches_that_end_together_all_reach_their_players_ratings(worlds):
    for number in range(6):
        await start_match(
            *(worlds[0].user(name, group="club").at(room(worlds[0], number)) for name in ("ann", f"p{number}"))
        )
        await worlds[0].set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    losers = [worlds[number % 3].user(f"p{number}").at(room(worlds[0], number)) for number in range(6)]
    for loser in losers:
        await loser.say("/resign")
    await asyncio.gather(*(loser.press("Concede") for loser in losers))
    db = worlds[0].app.store.db.reader
    [(wins, score)] = await db.fetch("SELECT wins, score FROM standings WHERE player = 'discord:ann' AND period = ''")
    [(gained,)] = await db.fetch("SELECT sum(change) FROM results WHERE player = 'discord:ann'")
    assert (wins, score) == (6, pytest.approx(1500 + gained))
    assert await db.fetch("SELECT sum(players) FROM bands WHERE period = ''") == [(7,)]


def room(world, number):
    return replace(world.user("ann").chat, id=f"room{number}")


async def test_the_queue_pairs_everyone_once(worlds):
    await asyncio.gather(*(worlds[number % 3].user(f"p{number}").dm.say("/join") for number in range(12)))
    assert (await count(worlds[0], "matches WHERE status = 'live'"), await count(worlds[0], "matches")) == (6, 6)


async def test_a_players_limit_of_open_matches_holds(worlds):
    await asyncio.gather(*(worlds[number % 3].user("ann").dm.say("/invite") for number in range(MOST_OPEN + 7)))
    assert await count(worlds[0], "matches") == MOST_OPEN


async def test_a_code_seats_one_player(worlds):
    ann = worlds[0].user("ann").dm
    await ann.say("/invite")
    code = re.search(r"/join \w+", ann.last.text)[0]
    answers = await asyncio.gather(*(world.user(f"p{n}").dm.say(code) for n, world in enumerate(worlds)))
    assert sorted(answer.said for answer in answers) == ["", *["That code has already been used."] * 2]


async def test_another_process_hears_of_a_match_that_it_watches(worlds):
    ann = worlds[0].user("ann")
    await start_match(ann, worlds[0].user("ben"))
    heard, unheard = [], []
    with (
        worlds[1].app.store.events.listening(MATCHES, heard.append, {1}),
        worlds[2].app.store.events.listening(MATCHES, unheard.append, {9}),
    ):
        await ann.press("8→5")
        await worlds[1].until(lambda: any(stored.match.game.steps for stored in heard))
    assert not unheard


async def test_a_chats_rate_limit_holds_across_processes(worlds):
    platform = worlds[0].platforms["discord"]
    platform.rate = 20
    for world in worlds:
        world.patient = False
    began = time.monotonic()
    await asyncio.gather(*(worlds[number % 3].user(f"p{number}").say("/help") for number in range(12)))
    await worlds[0].until(lambda: platform.requests >= 5)
    await asyncio.sleep(0.3)
    # After the burst, one more is due every 3.75 s.
    assert platform.requests <= 5 + (time.monotonic() - began) // 3.75


async def test_a_lane_is_held_through_a_slow_request_but_not_once_its_leaving_is_lost(worlds, monkeypatch):
    clock = SimpleNamespace(now=time.time(), readings=0)

    def read_clock():
        clock.readings += 1
        return clock.now

    monkeypatch.setattr("bot.messaging.rate_limits._HOLD_SECONDS", 0.03)
    monkeypatch.setattr("bot.messaging.rate_limits.time", SimpleNamespace(time=read_clock))
    first, second = (ChatLock(world.app.store, "telegram:1") for world in worlds[:2])
    nothing = History([], [], 0)
    assert await first.enter(nothing)
    staying = asyncio.create_task(first.stay())
    clock.now, clock.readings = clock.now + 1, 0
    # A second renewal begins only once the first is stored.
    await worlds[0].until(lambda: clock.readings >= 2)
    assert await second.enter(nothing) is None
    staying.cancel()
    await asyncio.wait([staying])
    clock.now += 1
    assert await second.enter(nothing)


async def test_a_flood_is_counted_across_processes(worlds, monkeypatch):
    monkeypatch.setattr("bot.messaging.flood._PER_SECOND", 1e-6)
    monkeypatch.setattr("bot.messaging.flood._UNSHARED", (8, 1e-6))
    admitted = await asyncio.gather(*(worlds[n % 3].app.router.flood.admit("discord:ann") for n in range(120)))
    assert sum(admitted) == 3 * 8 + 22


async def test_a_player_has_only_a_few_errands_in_all_processes(worlds):
    stores = [world.app.store for world in worlds]
    async with (
        sharing.job_slot(stores[0], "ann"),
        sharing.job_slot(stores[1], "ann"),
        sharing.job_slot(stores[2], "ann"),
    ):
        with pytest.raises(Refusal, match="too fast"):
            await sharing.job_slot(stores[0], "ann").__aenter__()
        async with sharing.job_slot(stores[0], "ben"):
            pass
    assert await count(worlds[0], "errands") == 0


async def test_shards_are_divided_evenly_and_a_leavers_are_taken_over(worlds, monkeypatch):
    monkeypatch.setattr("bot.core.sharing._LOOK_SECONDS", 0.02)
    held = {}

    async def hold(number):
        async with aclosing(shard_assignments(worlds[number].app.store, "discord", 4)) as changes:
            async for assignment in changes:
                held[number] = assignment.mine

    def divided(*sizes):
        return sorted(map(len, held.values())) == list(sizes) and set().union(*held.values()) == {0, 1, 2, 3}

    tasks = [asyncio.create_task(hold(number)) for number in range(3)]
    await worlds[0].until(lambda: divided(1, 1, 2))
    tasks[0].cancel()
    del held[0]
    await worlds[0].until(lambda: divided(2, 2))
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


async def test_a_shard_in_use_is_shared_out_only_once_play_has_settled(worlds, monkeypatch):
    monkeypatch.setattr("bot.core.sharing._LOOK_SECONDS", 0.02)
    monkeypatch.setattr("bot.core.sharing._CALM_SECONDS", 0.1)
    held = {}

    async def hold(number, in_use):
        async with aclosing(shard_assignments(worlds[number].app.store, "discord", 4, in_use)) as changes:
            async for assignment in changes:
                held[number] = assignment.mine

    tasks = [asyncio.create_task(hold(0, {0, 2, 3}))]
    await worlds[0].until(lambda: held)
    tasks.append(asyncio.create_task(hold(1, ())))
    await worlds[0].until(lambda: held.get(1))
    await asyncio.sleep(0.3)
    assert held == {0: {0, 2, 3}, 1: {1}}

    for world in worlds[:2]:
        await world.app.router.outage("discord", down=False)
    await worlds[0].wait(1)
    await worlds[0].until(lambda: held == {0: {0, 2}, 1: {1, 3}})
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


def test_the_one_part_stays_with_its_holder():
    assert [quota(process, "abc", ["c"]) for process in "abc"] == [0, 0, 1]
