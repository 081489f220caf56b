"""Starting, registering commands, reconnecting and stopping."""

import asyncio
import logging

import pytest

from bot.adapters.discord import DiscordAdapter, check_token
from bot.features.all import COMMANDS
from bot.messaging.platform import CannotRun
from tests.adapters.scripted import board, serving
from tests.chatrig import redirected
from tests.i18n.catalogue import source_messages

NAMES = [name for spec in COMMANDS for name in (spec.name, *["analyze"] * (spec.name == "analyse"))]


def started(discord, token=None, wait=True):
    return serving(discord, lambda listener: DiscordAdapter(listener, token or discord.token), wait)


def test_it_shards_by_itself_and_asks_for_no_privileged_intent(discord, bot):
    (identify,) = discord.gateway.identifies
    assert (identify["intents"], identify["shard"]) == (1, [0, 1])
    assert discord.requests("/gateway/bot")


def test_it_opens_as_many_shards_as_discord_advises_and_spaces_them(discord, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.shards.IDENTIFY_SECONDS", 0.3)
    discord.advised_shards = 3
    with started(discord) as bot:
        assert discord.gateway.shards == [(0, 3), (1, 3), (2, 3)]
        for number in range(6):
            discord.chat(f"general{number}", server=str(number))
            assert bot.open(f"general{number}")[0].text == "board"
        discord.wait_for(lambda: bot.outages == [False])
    assert discord.gateway.identified_at[2] - discord.gateway.identified_at[0] > 0.3


def test_commands_are_registered_only_when_they_change(discord):
    for _ in range(2):
        with started(discord):
            assert [command["name"] for command in discord.commands] == NAMES
    assert len(discord.requests("PUT")) == 1
    next(command for command in discord.commands if command["name"] == "play")["options"][1]["choices"].pop()
    with started(discord):
        assert len(discord.requests("PUT")) == 2
    assert not discord.errors


def test_every_option_has_a_catalogue_key_and_every_command_a_local_name(discord, bot):
    keys = {message.id for message in source_messages() if message.context == "option"}
    assert keys == {option.name for spec in COMMANDS for option in spec.options}
    english_only = [command["name"] for command in discord.commands if "ru" not in command["name_localizations"]]
    assert english_only == ["analyze"]
    discord.command("alice", "general", "analyze", dice="31")
    assert [(command.name, command.options) for command in bot.requests] == [("analyse", {"dice": "31"})]


def test_it_serves_on_when_the_days_command_creations_are_used_up(discord, caplog):
    discord.inject("PUT", 400, code=30034)
    with started(discord) as bot:
        assert bot.platform
    assert "did not take the command list" in caplog.text


def test_the_listener_hears_when_the_gateway_is_lost_and_resumed_but_not_of_a_shutdown(discord):
    with started(discord) as bot:
        discord.wait_for(lambda: bot.outages == [False])
        discord.drop_gateway()
        discord.wait_for(lambda: bot.outages == [False, True, False])
    assert bot.outages == [False, True, False]


def test_a_bad_token_stops_it_with_one_line(discord):
    with started(discord, "wrong.token", wait=False) as bot:
        error = bot.running.exception(20)
    assert isinstance(error, CannotRun)
    assert "DISCORD_TOKEN" in str(error)
    assert "wrong.token" not in str(error)


@pytest.mark.parametrize(("code", "cause"), [(4004, "DISCORD_TOKEN"), (4011, "shards"), (4014, "intents")])
def test_a_fatal_close_stops_it_with_the_cause(discord, bot, code, cause):
    discord.drop_gateway(code)
    error = bot.running.exception(20)
    assert isinstance(error, CannotRun)
    assert cause in str(error)


def test_an_outage_at_the_start_is_ridden_out(discord):
    discord.inject("/users/@me", 503)
    with started(discord) as bot:
        assert bot.open("general")[0].text == "board"


def test_a_press_made_while_the_gateway_was_down_arrives_on_resuming(discord, bot):
    message, _ = bot.open("general")
    discord.drop_gateway()
    discord.press("alice", message, "Done")
    assert (discord.gateway.resumes, len(discord.gateway.identifies)) == (1, 1)


def test_stopping_finishes_what_is_in_hand_and_turns_the_rest_away(discord, bot):
    async def script(request, reply):
        await asyncio.sleep(0.4)
        await reply.post(request.chat, board("finished"))

    bot.script = script
    discord.command("alice", "general", "board")
    bot.run(bot.adapter.stop_listening())
    assert discord.messages("general")[0].text == "finished"
    assert "restarting" in discord.command("alice", "general", "board").toast
    for _ in range(2):
        bot.run(bot.adapter.close())
    assert (bot.running.result(20), len(bot.requests)) == (None, 1)


def test_no_token_reaches_the_log(discord, caplog):
    caplog.set_level(logging.DEBUG)
    with started(discord) as bot:
        bot.open("general")
    interaction_token = discord.requests("callback")[0].name.split("/")[3]
    assert "Connected to Discord" in caplog.text
    assert discord.token not in caplog.text
    assert interaction_token not in caplog.text


async def test_the_doctor_gives_an_invite_link_with_the_least_permissions(discord):
    with redirected(discord):
        lines = await check_token(discord.token)
        assert f"permissions={1 << 10 | 1 << 11 | 1 << 15 | 1 << 38}" in lines[-1]
        assert not discord.gateway.identifies
        with pytest.raises(CannotRun, match="DISCORD_TOKEN"):
            await check_token("wrong")
        discord.application["bot_require_code_grant"] = True
        with pytest.raises(CannotRun, match="Code Grant"):
            await check_token(discord.token)
        discord.application["interactions_endpoint_url"] = discord.url
        with pytest.raises(CannotRun, match="Interactions Endpoint URL"):
            await check_token(discord.token)


def test_an_entry_point_command_is_kept_and_is_no_reason_to_register_again(discord):
    launch = {"id": "1", "type": 4, "handler": 2, "name": "launch", "description": "Launch", "name_localizations": {}}
    discord.commands = [launch]
    for _ in range(2):
        with started(discord):
            assert [command["name"] for command in discord.commands] == [*NAMES, "launch"]
    assert len(discord.requests("PUT")) == 1
    assert not discord.errors


def test_after_the_host_has_slept_it_connects_anew_and_counts_as_down_until_then(discord, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.shards.IDENTIFY_SECONDS", 0.1)
    with started(discord) as bot:
        discord.wait_for(lambda: bot.outages == [False])
        bot.wake_from_sleep()
        discord.wait_for(lambda: bot.outages == [False, True, False])
        assert len(discord.gateway.identifies) == 2
