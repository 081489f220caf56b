"""Discord's limits on the whole bot: requests in a second, and new sessions in a day."""

import asyncio

import pytest

from bot.messaging.platform import Throttled
from bot.messaging.screen import Screen
from tests.adapters.scripted import words

from .test_connection import started

GLOBAL = {"global": True}


def test_a_global_429_whose_wait_is_cancelled_holds_others_back_only_for_its_time(discord, bot, caplog):
    (_, first), (_, second) = bot.open("first"), bot.open("second")
    discord.inject("POST /channels", 429, retry_after=1, details=GLOBAL)

    async def give_up_and_send_another():
        waiting = asyncio.create_task(bot.platform.post(first, Screen(words("given up"))))
        while "Global rate limit" not in caplog.text:
            await asyncio.sleep(0.005)
        waiting.cancel()
        await bot.platform.post(second, Screen(words("next")))

    bot.run(give_up_and_send_another())
    refused, sent = discord.requests("POST /channels")
    assert (refused.status, sent.status, sent.at - refused.at > 0.99) == (429, 200, True)


def test_a_long_global_429_stops_every_chat_but_no_answer_to_an_interaction(discord, bot):
    chats = [bot.open(name)[1] for name in ("first", "second")]
    discord.inject("POST /channels", 429, retry_after=3600, details=GLOBAL)
    for chat in chats:
        with pytest.raises(Throttled) as raised:
            bot.run(bot.platform.post(chat, Screen(words("later"))))
        assert raised.value.seconds > 3000
    assert len(discord.requests("POST /channels")) == 1
    assert bot.open("third")[0].text == "board"


def test_a_backlog_stays_within_fifty_requests_a_second(discord, bot):
    chats = [bot.open(f"general{number}")[1] for number in range(6)]

    async def backlog():
        await asyncio.gather(*(bot.platform.post(chat, Screen(words("late"))) for chat in chats * 12))

    began = discord.now()
    bot.run(backlog())
    # A busy machine can bunch arrivals, but cannot make one early.
    for number, call in enumerate(discord.requests("POST /channels"), 1):
        assert number <= 6 + 44 * (call.at - began)
    assert number == 72


def test_the_last_sessions_of_a_day_are_not_spent_and_time_stands_still_meanwhile(discord, caplog):
    discord.gateway.starts_left = 10
    with started(discord, wait=False) as bot:
        discord.wait_for(lambda: bot.outages == [True])
        assert "allows only 10 more connections today, so the next waits 86" in caplog.text
    assert not discord.gateway.identifies


def test_it_connects_once_discord_grants_more_sessions(discord):
    discord.gateway.starts_left, discord.gateway.starts_reset_at = 0, discord.now() + 1
    with started(discord):
        assert discord.gateway.starts_left == 999


def test_when_sessions_run_low_each_waits_its_share_of_the_rest_of_the_day(discord, caplog):
    discord.gateway.starts_left = 58
    with started(discord, wait=False):
        discord.wait_for(lambda: "so the next waits 179" in caplog.text)
    discord.gateway.starts_reset_at = discord.now() + 48
    with started(discord):
        assert discord.gateway.starts_left == 57


def test_every_shard_counts(discord, monkeypatch, caplog):
    monkeypatch.setattr("bot.adapters.discord.shards.IDENTIFY_SECONDS", 0.01)
    discord.advised_shards, discord.gateway.starts_left = 3, 102
    with started(discord, wait=False):
        discord.wait_for(lambda: "allows only 100 more" in caplog.text and len(discord.gateway.shards) == 2)
