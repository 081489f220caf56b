"""ChildJobs, in real child processes."""

import asyncio
import os
import time

import pytest

from bot.core import child_jobs
from bot.core.child_jobs import ChildJobs
from bot.core.children import ChildFailed
from bot.core.tasks import PlayerQueues, QueueFull
from bot.engine import NARD, Match, Refusal, Unreadable
from bot.formats import read_match
from bot.i18n.language import language
from tests.children import children_running


def children():
    return children_running("bot.core.child_jobs")


async def test_a_chore_runs_in_another_process_that_has_no_tokens(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    assert await ChildJobs().run("alice", os.getppid) == os.getpid()
    assert await ChildJobs().run("alice", os.getenv, "DISCORD_TOKEN") is None


async def test_variants_and_languages_come_back_as_themselves():
    assert (await ChildJobs().run("alice", Match.new, NARD)).variant is NARD
    assert await ChildJobs().run("alice", language, "ru") is language("ru")


async def test_a_refusal_comes_back_whole():
    file = b" 3 point match\n Game 1\n Ann : 0     Bob : 0\n  1) 31: 8/2 6/5\n"
    with pytest.raises(Unreadable) as here:
        read_match(file)
    with pytest.raises(Unreadable) as there:
        await ChildJobs().run("alice", read_match, file)
    assert str(there.value) == str(here.value)
    assert isinstance(there.value.values["reason"], Refusal)


@pytest.mark.parametrize(("call", "argument", "cause"), [(int, "x", "ValueError"), (os._exit, 3, "status 3")])
async def test_a_failure_names_its_cause(call, argument, cause):
    with pytest.raises(ChildFailed, match=cause):
        await ChildJobs().run("alice", call, argument)


async def test_one_players_chores_hold_up_nobody_else_and_end_when_cancelled():
    chores = ChildJobs()
    endless = [asyncio.create_task(chores.run("mallory", time.sleep, 600)) for _ in range(3)]
    assert await chores.run("alice", abs, -1) == 1
    with pytest.raises(Refusal, match="too fast"):
        await chores.run("mallory", abs, -1)
    assert len(children()) == 1
    for task in endless:
        task.cancel()
    await asyncio.wait(endless)
    assert not children()
    assert await chores.run("mallory", abs, -1) == 1


async def test_a_job_is_stopped_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(child_jobs, "LONGEST_SECONDS", 0.05)
    with pytest.raises(Refusal, match="took too long"):
        await ChildJobs().run("mallory", time.sleep, 600)
    assert not children()


async def test_two_players_endless_jobs_leave_room_for_a_third():
    chores = ChildJobs()
    endless = [asyncio.create_task(chores.run(player, time.sleep, 600)) for player in ("mallory", "trudy")]
    assert await chores.run("alice", abs, -1) == 1
    for task in endless:
        task.cancel()
    await asyncio.wait(endless)


async def test_only_so_many_players_may_wait_and_those_who_leave_make_room():
    queues = PlayerQueues(most_players=2)
    async with queues.turn("alice"):
        async with queues.turn("bob"):
            with pytest.raises(QueueFull, match="busy"):
                await queues.turn("carol").__aenter__()
        async with queues.turn("carol"):
            pass
