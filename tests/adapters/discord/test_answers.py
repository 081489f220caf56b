"""Every interaction is acknowledged in time, in as few requests as can be."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.people import Person
from bot.messaging.screen import File, Screen
from tests.adapters.scripted import board, picture, words


async def after_the_acknowledgement(discord, bot):
    while len(discord.requests("callback")) < len(bot.requests):
        await asyncio.sleep(0.005)


def test_an_idle_board_is_answered_and_redrawn_in_one_callback(discord, bot, patient):
    message, _ = bot.open("general")
    bot.script = lambda request, reply: reply.edit(request.chat, request.message, board("moved", "red"))
    before = len(discord.calls)
    assert discord.press("alice", message, "13→8").callback_type == 7
    assert (bot.handled(), len(discord.calls)) == (None, before + 1)
    (shown,) = discord.messages("general")
    assert (shown.text, shown.alt, shown.image) == ("moved", "A red board", picture("red").data)
    assert shown.raw["attachments"] == 1


def test_a_slow_redraw_is_acknowledged_first(discord, bot):
    async def script(request, reply):
        await reply.confirm(words("stored"))
        await after_the_acknowledgement(discord, bot)
        await reply.edit(request.chat, request.message, board("moved"))

    message, _ = bot.open("general")
    bot.script = script
    assert discord.press("alice", message, "Done").callback_type == 6
    assert discord.see("general", "moved").id == message.id
    assert not discord.requests("/channels")


def test_a_press_is_not_acknowledged_before_it_is_stored_until_the_last_moment(discord, bot, impatient, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.reply.LAST_MOMENT", 0.3)
    message, _ = bot.open("general")
    bot.script = lambda request, reply: asyncio.sleep(60)
    result = discord.press("alice", message, "Done")
    assert (result.callback_type, result.ack_seconds >= 0.3) == (6, True)


def test_a_press_that_changes_nothing_is_still_acknowledged(discord, bot):
    message, _ = bot.open("general")
    bot.script = lambda request, reply: asyncio.sleep(0)
    assert discord.press("alice", message, "Done").callback_type == 6


@pytest.mark.parametrize("chat", ["general", "dm:bob"])
def test_a_refusal_is_ephemeral(discord, bot, chat):
    message, _ = bot.open(chat, "bob")
    bot.script = lambda request, reply: reply.note(words("Not your turn"))
    result = discord.press("bob", message, "Done")
    assert discord.wait_for(lambda: result.toast) == "Not your turn"
    assert [m.text for m in discord.messages(chat)] == ["board"]


@pytest.mark.parametrize("name", ["play", "hint"])
@pytest.mark.parametrize("kind", ["public", "private", "mention"])
def test_a_slow_command_ends_as_a_quick_one_would(discord, bot, impatient, kind, name):
    async def script(request, reply):
        await after_the_acknowledgement(discord, bot)
        screen = board("answer", mention=bob if kind == "mention" else None)
        return await reply.post(request.chat, replace(screen, private=kind == "private"))

    bot.script = script
    bob = Person(f"discord:{discord.user('bob').id}", "Bob")
    assert discord.command("alice", "general", name).callback_type == 5
    posted = bot.handled()
    (shown,) = discord.messages("general", "alice")
    assert (str(shown.id), shown.image) == (posted, picture().data)
    assert shown.only_for == ("alice" if kind == "private" else None)
    assert shown.pinged == (["bob"] if kind == "mention" else [])
    assert not discord.errors


@pytest.mark.parametrize("slow", [False, True])
def test_a_command_that_only_edits_the_board_gets_a_private_receipt(discord, bot, slow):
    async def script(request, reply):
        if slow:
            await after_the_acknowledgement(discord, bot)
        await reply.confirm(words("Played 8/5"))
        await reply.edit(request.chat, str(message.id), board("moved"))

    message, _ = bot.open("general")
    bot.script = script
    result = discord.command("alice", "general", "move", play="8/5")
    assert discord.wait_for(lambda: result.toast) == "Played 8/5"
    discord.wait_for(lambda: [m.text for m in discord.messages("general")] == ["moved"])


def test_a_typed_play_shows_others_no_placeholder_while_its_board_uploads(discord, bot, impatient):
    message, _ = bot.open("general")
    bot.script = lambda request, reply: reply.edit(request.chat, str(message.id), board("moved"))
    discord.inject("PATCH /webhooks", delay=0.2)
    public = []
    discord.watchers.append(lambda shown: shown.only_for or public.append(shown.text))
    result = discord.command("alice", "general", "move", play="8/5")
    discord.wait_for(lambda: result.toast)
    assert (result.callback_type, public) == (5, ["moved"])


def test_a_slow_block_shows_the_channel_nothing(discord, bot, impatient):
    async def script(request, reply):
        await after_the_acknowledgement(discord, bot)
        await reply.post(request.chat, replace(board("blocked"), private=True))

    bot.script, public = script, []
    discord.watchers.append(lambda shown: shown.only_for or public.append(shown.text))
    assert discord.command("alice", "general", "block").callback_type == 5
    bot.handled()
    assert (public, [shown.text for shown in discord.messages("general", "alice")]) == ([], ["blocked"])


def test_a_command_with_no_answer_does_not_think_for_ever(discord, bot, impatient, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.reply._QUEUED_ANSWER", 0.2)
    bot.script = lambda request, reply: asyncio.sleep(0)
    result = discord.command("alice", "general", "games")
    assert discord.wait_for(lambda: result.toast and not discord.messages("general"))


def test_only_the_one_who_is_mentioned_is_pinged(discord, bot):
    carol = discord.user("carol")
    discord.user("bob", display=f"@everyone <@{carol.id}>")

    def script(request, reply):
        return reply.post(request.chat, board(f"@here <@{carol.id}>", mention=request.other))

    bot.script = script
    discord.command("alice", "general", "play", opponent="bob")
    assert discord.see("general", "here").pinged == ["bob"]


def test_a_recent_token_serves_where_the_bot_has_no_permissions(discord, bot):
    discord.chat("general", deny={"view", "send", "attach"})
    message, chat = bot.open("general")
    bot.run(bot.platform.edit(chat, str(message.id), board("the computer's reply")))
    second = bot.run(bot.platform.post(chat, board("the next game")))
    bot.run(bot.platform.edit(chat, second, board("its first move")))
    assert [m.text for m in discord.messages("general")] == ["the computer's reply", "its first move"]
    bot.run(bot.platform.retire(chat, str(message.id)))
    assert [m.text for m in discord.messages("general")] == ["its first move"]
    assert not discord.errors


def test_a_file_is_sent_under_its_name(discord, bot):
    bot.script = lambda request, reply: reply.post(request.chat, Screen(words("Here"), file=File("a.mat", b"1")))
    discord.command("alice", "general", "export")
    assert discord.see("general", "Here").files == {"a.mat": b"1"}


def test_a_player_can_be_written_to_in_private(discord, bot):
    chat = bot.run(bot.platform.private_chat(f"discord:{discord.user('bob').id}"))
    bot.run(bot.platform.post(chat, board("your move")))
    assert chat.private
    assert discord.see("dm:bob", "your move").image
