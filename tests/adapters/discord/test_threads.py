import pytest

from bot.core.people import Chat
from bot.messaging.platform import ChatClosed

from .test_connection import started


def chat_in(discord, name):
    channel = discord.chat(name)
    return Chat("discord", channel.id, channel.guild)


def test_a_thread_is_opened_in_a_channel_or_beside_a_thread(discord, bot):
    discord.chat("side", thread_of="general")
    discord.command("alice", "side", "help")
    opened = [bot.run(bot.platform.open_thread(chat_in(discord, name), "x" * 200)) for name in ("general", "side")]
    assert opened == [chat_in(discord, thread.name) for thread in discord.threads("general")]


def test_a_missing_permission_is_known_from_the_last_interaction(discord, bot):
    discord.chat("general", deny={"create_threads"})
    chat = chat_in(discord, "general")
    with pytest.raises(ChatClosed):
        bot.run(bot.platform.open_thread(chat, "x"))
    discord.errors.clear()
    discord.command("alice", "general", "help")
    assert not bot.platform.may_open_thread(chat)


def test_a_thread_that_this_process_has_never_heard_of_is_looked_up(discord):
    side = discord.chat("side", thread_of="general", archived=True)
    with started(discord) as bot:
        assert not bot.adapter.client.get_channel(int(side.id))
        opened = bot.run(bot.platform.open_thread(chat_in(discord, "side"), "x"))
    assert ([opened.id], discord.errors) == ([thread.id for thread in discord.threads("general")], [])
