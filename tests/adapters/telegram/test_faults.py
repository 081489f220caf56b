"""Each of Telegram's errors has its reaction."""

import pytest

from bot.messaging.platform import ChatClosed, ChatMoved, DeliveryFailed, MessageGone, Outage, Throttled
from tests.adapters.scripted import board, words


@pytest.mark.parametrize(
    ("status", "text", "failure"),
    [
        (400, "Bad Request: message to edit not found", MessageGone),
        (400, "Bad Request: message can't be edited", MessageGone),
        (400, "Bad Request: chat not found", ChatClosed),
        (400, "Bad Request: message thread not found", ChatClosed),
        (400, "Bad Request: TOPIC_CLOSED", ChatClosed),
        (400, "Bad Request: not enough rights to send text messages to the chat", ChatClosed),
        (400, "Bad Request: have no write access to the chat", ChatClosed),
        (400, "Bad Request: can't access the chat", ChatClosed),
        (400, "Bad Request: CHANNEL_PRIVATE", ChatClosed),
        (400, "Bad Request: group chat was deactivated", ChatClosed),
        (403, "Forbidden: bot was blocked by the user", ChatClosed),
        (403, "Forbidden: bot was kicked from the supergroup chat", ChatClosed),
        (400, "Bad Request: can't parse entities", DeliveryFailed),
        (500, "Internal Server Error", Outage),
        (502, "Bad Gateway", Outage),
    ],
)
def test_a_refusal_is_named_and_not_retried(telegram, bot, status, text, failure):
    message, chat = bot.open("group")
    telegram.inject("edit", status, text=text, times=9)
    with pytest.raises(DeliveryFailed) as raised:
        bot.run(bot.platform.edit(chat, str(message.id), board()))
    assert (raised.type, len(telegram.requests("edit"))) == (failure, 1)


def test_a_429_says_how_long_to_wait(telegram, bot):
    _, chat = bot.open("group")
    telegram.inject("sendPhoto", 429, retry_after=31)
    with pytest.raises(Throttled) as raised:
        bot.run(bot.platform.post(chat, board()))
    assert raised.value.seconds == 31


def test_a_timeout_is_an_outage_that_quotes_no_token(telegram, bot, monkeypatch):
    _, chat = bot.open("group")
    monkeypatch.setattr("bot.adapters.telegram.transport._READ_TIMEOUT", 0.05)
    telegram.inject("sendPhoto", delay=60, applied=True)
    with pytest.raises(Outage) as raised:
        bot.run(bot.platform.post(chat, board()))
    assert telegram.token not in str(raised.value)


def test_the_old_id_of_an_upgraded_group_gives_the_new_one(telegram, bot):
    telegram.chat("club", "group")
    _, chat = bot.open("club")
    telegram.migrate("club", announce=False)
    with pytest.raises(ChatMoved) as raised:
        bot.run(bot.platform.post(chat, board()))
    assert raised.value.new_id == str(telegram.chat("club").id)


def test_the_bot_cannot_write_first(telegram, bot):
    chat = bot.run(bot.platform.private_chat(f"telegram:{telegram.user('bob').id}"))
    with pytest.raises(ChatClosed):
        bot.run(bot.platform.post(chat, board()))


def test_an_answer_is_tried_again_after_a_server_error_but_not_when_too_late(telegram, bot):
    message, _ = bot.open("group")
    bot.script = lambda request, reply: reply.confirm(words("stored"))
    telegram.inject("answerCallbackQuery", 502)
    assert telegram.press("alice", message, "Done").toast == "stored"
    telegram.inject("answerCallbackQuery", 400, text="Bad Request: query is too old")
    telegram.press("alice", message, "Done", wait=False)
    telegram.wait_for(lambda: len(bot.outcomes) == 3)
    bot.run(bot.adapter.stop_listening())
    assert (bot.handled(), len(telegram.requests("answerCallbackQuery"))) == (None, 3)
