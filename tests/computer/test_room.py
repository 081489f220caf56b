"""Which engines are in memory on a machine that has room for both. Their jobs run in this process."""

import asyncio
import math
from contextlib import aclosing

import pytest

from bot.computer import Computer, Engine, Level
from bot.computer.process import EngineProcess
from bot.engine import BACKGAMMON, LONG_NARDY
from bot.formats import read_match, read_position
from tests.formats.samples import MATCH

RACE = read_position(BACKGAMMON, "6:3 / 6:3", (2, 1))
NARDY = read_position(LONG_NARDY, "6:3 / 6:3", (2, 1))


@pytest.fixture
async def computer(monkeypatch, judge_of):
    loaded = set()

    async def run(process, variant, job):
        loaded.add(process.engine)
        await asyncio.sleep(0.001)
        return job and job.function(judge_of(variant), job.match, *job.arguments)

    async def stop(process):
        loaded.discard(process.engine)

    monkeypatch.setattr(EngineProcess, "run", run)
    monkeypatch.setattr(EngineProcess, "stop", stop)
    monkeypatch.setattr(EngineProcess, "must_compile", False)
    monkeypatch.setattr("bot.computer.client.memory_limit", lambda: math.inf)
    monkeypatch.setattr("bot.computer.client._GIVE_WAY_SECONDS", 0.001)
    computer = Computer()
    computer.loaded = loaded
    yield computer
    await computer.close()


async def held_after_turns(computer, *matches):
    for match in matches:
        await computer.choose(match, Level.EASY)
    await asyncio.sleep(0.02)
    return computer.loaded


async def test_one_game_after_another_holds_one_engine_and_two_at_once_hold_both(computer):
    assert await held_after_turns(computer, RACE, RACE) == {Engine.SAGE}
    assert await held_after_turns(computer, NARDY, NARDY) == {Engine.OWN}
    assert await held_after_turns(computer, RACE) == set(Engine)
    assert await held_after_turns(computer, NARDY, NARDY) == set(Engine)


async def test_a_rollout_takes_the_game_s_place_and_is_not_put_out_until_it_ends(computer):
    await computer.choose(RACE, Level.EASY)
    async with aclosing(computer.roll_out(RACE, 4)) as steps:
        await anext(steps), await anext(steps)
        assert computer.loaded == {Engine.OWN}
        assert await held_after_turns(computer, RACE) == set(Engine)
    assert await held_after_turns(computer, RACE) == {Engine.SAGE}


async def test_an_unasked_review_gives_way_to_the_next_game_until_its_engine_is_wanted(computer):
    review = asyncio.create_task(computer.review_when_idle(read_match(MATCH.encode())))
    await asyncio.sleep(0)
    assert await held_after_turns(computer, NARDY) == {Engine.OWN}
    assert not review.done()
    await computer.choose(RACE, Level.EASY)
    await review


async def test_an_unasked_review_goes_on_beside_a_game_that_was_there_first(computer):
    await computer.choose(NARDY, Level.EASY)
    await computer.review_when_idle(read_match(MATCH.encode()))
    assert await held_after_turns(computer, NARDY) == set(Engine)
