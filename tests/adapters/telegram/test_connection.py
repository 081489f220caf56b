"""Starting, registering commands, polling and stopping."""

import asyncio
import itertools
import logging

import pytest

from bot.adapters.telegram import TelegramAdapter, check_token
from bot.messaging.platform import CannotRun
from bot.messaging.registry import MAIN_COMMANDS
from tests.adapters.scripted import board, serving
from tests.chatrig import redirected


def started(telegram, token=None, wait=True):
    return serving(telegram, lambda listener: TelegramAdapter(listener, token or telegram.token, 20, 60), wait)


def test_each_language_has_its_command_list_which_is_set_only_when_it_changes(telegram):
    for _ in range(2):
        with started(telegram):
            assert set(telegram.commands) == {"", "fa", "ru", "tr"}
    assert [entry["command"] for entry in telegram.commands["ru"]] == [*MAIN_COMMANDS, "help"]
    assert len(telegram.requests("setMyCommands")) == 4


def test_a_bad_token_stops_it_with_one_line(telegram):
    with started(telegram, "1:wrong", wait=False) as bot:
        error = bot.running.exception(20)
    assert isinstance(error, CannotRun)
    assert "TELEGRAM_TOKEN" in str(error)
    assert "1:wrong" not in str(error)


@pytest.mark.parametrize("method", ["getMe", "getUpdates"])
def test_an_outage_is_ridden_out(telegram, method):
    telegram.inject(method, 502)
    with started(telegram) as bot:
        assert bot.open("group")[0].text == "board"


def test_the_listener_hears_when_the_poll_fails_and_when_it_succeeds_again(telegram, bot):
    telegram.wait_for(lambda: bot.outages == [False])
    telegram.inject("getUpdates", 502)
    telegram.end_poll()  # If none is open, the next meets the fault.
    telegram.wait_for(lambda: bot.outages == [False, True, False])
    telegram.token = "1:revoked"
    telegram.end_poll()
    assert isinstance(bot.running.exception(20), CannotRun)
    telegram.wait_for(lambda: bot.outages == [False, True, False, True])


def test_a_second_poller_is_named_in_the_log_and_outlasted(telegram, bot, caplog):
    telegram.second_poller()
    assert bot.open("group")[0].text == "board"
    assert "Another program is using TELEGRAM_TOKEN" in caplog.text


def test_update_ids_may_start_again_lower_after_a_quiet_spell(telegram, bot):
    bot.open("group")
    for _ in range(2):
        telegram.wait_for(telegram.end_poll)
    telegram.updates.ids = itertools.count(5)
    bot.open("group")
    assert len(bot.requests) == 2


def test_a_press_is_not_confirmed_to_telegram_before_it_is_stored(telegram, bot, monkeypatch):
    async def script(request, reply):
        await asyncio.sleep(0.1)
        return len(telegram.updates.waiting)

    monkeypatch.setattr("bot.adapters.telegram.sources._SETTLING", 20)
    message, _ = bot.open("group")
    bot.script = script
    telegram.press("alice", message, "Done")
    assert bot.handled() == 1
    assert telegram.wait_for(lambda: not telegram.updates.waiting)


def test_a_slow_update_holds_up_no_other(telegram, bot):
    bot.script = lambda request, reply: asyncio.sleep(60)
    telegram.say("alice", "group", "/review", wait=False)
    telegram.wait_for(lambda: bot.requests)
    bot.script = lambda request, reply: reply.post(request.chat, board())
    assert telegram.say("bob", "dm:bob", "/board").acknowledged


def test_stopping_finishes_what_is_in_hand_and_leaves_the_rest_for_the_next_start(telegram):
    async def script(request, reply):
        await asyncio.sleep(0.05)
        await reply.post(request.chat, board("finished"))

    with started(telegram) as bot:
        bot.script = script
        telegram.say("alice", "group", "/board", wait=False)
        telegram.wait_for(lambda: bot.requests)
        bot.run(bot.adapter.stop_listening())
        assert telegram.messages("group")[0].text == "finished"
        telegram.say("alice", "group", "/games", wait=False)
        bot.run(bot.adapter.close())
        assert bot.running.result(20) is None
    with started(telegram) as bot:
        bot.handled()
        assert [command.name for command in bot.requests] == ["games"]


def test_no_token_reaches_the_log(telegram, caplog):
    caplog.set_level(logging.DEBUG)
    with started(telegram) as bot:
        bot.open("group")
    assert "Connected to Telegram" in caplog.text
    assert telegram.token not in caplog.text


async def test_the_doctor_checks_a_token_without_polling(telegram):
    with redirected(telegram):
        assert "@rig_bot" in (await check_token(telegram.token))[0]
        assert not telegram.ready
        with pytest.raises(CannotRun, match="TELEGRAM_TOKEN"):
            await check_token("1:wrong")
        telegram.inject("getMe", 502)
        with pytest.raises(CannotRun, match="cannot be reached"):
            await check_token(telegram.token)


def test_after_the_host_has_slept_it_polls_anew_and_counts_as_down_until_then(telegram, bot):
    telegram.wait_for(lambda: bot.outages == [False])
    telegram.wait_for(lambda: bot.wake_from_sleep() or True in bot.outages)
    telegram.wait_for(lambda: bot.outages[:3] == [False, True, False])
