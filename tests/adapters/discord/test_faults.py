"""Each of Discord's errors has its reaction."""

import pytest

from bot.messaging.platform import ChatClosed, DeliveryFailed, MessageFrozen, MessageGone, Outage, Throttled
from tests.adapters.scripted import board, words


@pytest.fixture
def table(discord, bot, patient):
    """A board whose presses redraw it."""
    message, chat = bot.open("general")
    bot.script = lambda request, reply: reply.edit(request.chat, request.message, board("moved"))
    return message, chat


@pytest.mark.parametrize(
    ("status", "code", "failure"),
    [
        (404, 10003, ChatClosed),
        (404, 10008, MessageGone),
        (403, 50001, ChatClosed),
        (403, 50013, ChatClosed),
        (403, 50007, ChatClosed),
        (403, 50278, ChatClosed),
        (400, 50083, MessageGone),
        (403, 160005, ChatClosed),
        (400, 30046, MessageGone),
        (400, 50035, DeliveryFailed),
        (503, 0, Outage),
    ],
)
def test_a_refusal_is_named_and_not_retried(discord, bot, status, code, failure):
    _, chat = bot.open("general")
    discord.inject("PATCH /channels", status, code=code, times=9)
    with pytest.raises(failure) as raised:
        bot.run(bot.platform.edit(chat, "1", board()))
    assert failure is not DeliveryFailed or raised.type is DeliveryFailed
    assert len(discord.requests("PATCH")) == 1


def test_a_short_429_is_waited_out_and_a_long_one_is_reported(discord, bot):
    _, chat = bot.open("general")
    discord.inject("POST /channels", 429, retry_after=0.05)
    bot.run(bot.platform.post(chat, board("late")))
    assert discord.see("general", "late")
    discord.inject("POST /channels", 429, retry_after=90)
    with pytest.raises(Throttled) as raised:
        bot.run(bot.platform.post(chat, board()))
    assert raised.value.seconds == 90


def test_the_limit_on_editing_old_messages_is_not_waited_out(discord, bot):
    discord.chat("general", old_edit_wait=600)
    _, chat = bot.open("general")
    with pytest.raises(MessageFrozen):
        bot.run(bot.platform.edit(chat, "1", board()))
    assert [call.status for call in discord.requests("PATCH")] == [429]
    discord.inject("PATCH", 429, retry_after=90)
    with pytest.raises(Throttled):
        bot.run(bot.platform.edit(chat, bot.run(bot.platform.post(chat, board())), board("new")))


def test_an_expired_interaction_is_redrawn_through_the_channel(discord, bot, table):
    discord.inject("callback", 404, code=10062)
    discord.press("alice", table[0], "Done", wait=False)
    assert discord.see("general", "moved").id == table[0].id


def test_an_expired_command_is_answered_through_the_channel(discord, bot, patient):
    discord.inject("callback", 404, code=10062)
    discord.command("alice", "general", "board", wait=False)
    assert discord.see("general", "board")


def test_an_expired_refusal_is_not_made_public(discord, bot, table):
    bot.script = lambda request, reply: reply.note(words("Not your turn"))
    discord.inject("callback", 404, code=10062)
    discord.press("bob", table[0], "Done", wait=False)
    discord.wait_for(lambda: len(bot.outcomes) == 2)
    assert (bot.handled(), len(discord.messages("general"))) == (None, 1)


def test_a_reply_lost_after_the_edit_took_effect_counts_as_success(discord, bot, table):
    discord.inject("callback", 502, applied=True)
    discord.press("alice", table[0], "Done")
    assert bot.handled() is None
    assert [call.error for call in discord.errors] == ["Interaction has already been acknowledged."]
    assert [message.text for message in discord.messages("general")] == ["moved"]


def test_a_reply_lost_after_a_post_took_effect_does_not_post_twice(discord, bot, patient):
    bot.script = lambda request, reply: reply.post(request.chat, board())
    discord.inject("callback", 400, code=40060, applied=True)
    discord.command("alice", "general", "board")
    assert [bot.handled()] == [str(message.id) for message in discord.messages("general")]


@pytest.mark.parametrize(("status", "code"), [(401, 50027), (404, 10015)])
def test_a_dead_token_gives_way_to_the_channel_and_is_not_tried_again(discord, bot, table, status, code):
    message, chat = table
    discord.inject("webhooks", status, code=code, times=9)
    for text in ("one", "two"):
        bot.run(bot.platform.edit(chat, str(message.id), board(text)))
    assert discord.see("general", "two").id == message.id
    assert len(discord.requests("webhooks")) == 1


def test_past_the_cap_on_follow_ups_the_channel_serves(discord, bot, table):
    discord.inject("POST /webhooks", 400, code=40094)
    bot.run(bot.replies[0].post(table[1], board("next game")))
    assert discord.see("general", "next game")


def test_a_deleted_board_is_gone_and_retiring_it_is_no_error(discord, bot, table):
    message, chat = table
    discord.delete(message)
    with pytest.raises(MessageGone):
        bot.run(bot.platform.edit(chat, str(message.id), board()))
    bot.run(bot.platform.retire(chat, str(message.id)))


def test_a_press_on_a_board_that_was_just_deleted_is_still_acknowledged(discord, bot, table):
    discord.delete(table[0])
    assert discord.press("alice", table[0], "Done").callback_type == 6
    assert isinstance(bot.handled(), MessageGone)


def test_an_archived_thread_takes_a_new_board_unless_it_is_locked(discord, bot):
    discord.chat("table", thread_of="general")
    message, chat = bot.open("table")
    discord.advance(3600)
    discord.chat("table", archived=True)
    with pytest.raises(MessageGone):
        bot.run(bot.platform.edit(chat, str(message.id), board()))
    bot.run(bot.platform.post(chat, board()))
    assert not discord.chat("table").archived
    discord.chat("table", archived=True, locked=True)
    with pytest.raises(ChatClosed):
        bot.run(bot.platform.post(chat, board()))


def test_closed_dms_close_the_chat(discord, bot):
    chat = bot.run(bot.platform.private_chat(f"discord:{discord.user('bob', dms_open=False).id}"))
    with pytest.raises(ChatClosed):
        bot.run(bot.platform.post(chat, board()))
