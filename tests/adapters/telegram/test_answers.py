"""Sending, editing, and answering presses."""

import asyncio

from bot.i18n.text import Span, Style
from bot.messaging.screen import File, Screen
from tests.adapters.scripted import board, picture, words


def test_a_tap_is_answered_without_waiting_for_its_upload(telegram, bot):
    async def script(request, reply):
        await reply.confirm(words("13→8"))
        await reply.edit(request.chat, request.message, board("moved", "red"))

    message, _ = bot.open("group")
    bot.script = script
    telegram.inject("editMessageMedia", delay=60, times=40)
    results = [telegram.press("alice", message, "13→8", wait=False) for _ in range(40)]
    telegram.wait_for(lambda: all(result.acknowledged for result in results))
    assert {result.toast for result in results} == {"13→8"}
    assert telegram.messages("group")[0].edits == 0


def test_a_link_is_sent_alone_or_no_client_would_open_it(telegram, bot):
    message, _ = bot.open("group")
    bot.script = lambda request, reply: reply.confirm(words("Open it"), link="https://t.me/rig_bot?start=x")
    assert telegram.press("alice", message, "Done").link == "https://t.me/rig_bot?start=x"


def test_one_edit_replaces_picture_caption_and_buttons(telegram, bot):
    message, chat = bot.open("group")
    bot.run(bot.platform.edit(chat, str(message.id), board("moved", "red")))
    (shown,) = telegram.messages("group")
    assert (shown.text, shown.image, shown.edits) == ("moved", picture("red").data, 1)
    assert [(button.label, button.style) for button in shown.buttons] == [("13→8", None), ("Done", "success")]


def test_a_text_may_gain_a_picture_and_then_keeps_it(telegram, bot):
    _, chat = bot.open("group")
    message = bot.run(bot.platform.post(chat, Screen(words("challenge"))))
    for screen in (Screen(words("challenge")), board(), Screen(words("cancelled"))):
        bot.run(bot.platform.edit(chat, message, screen))
    shown = telegram.messages("group")[-1]
    assert (shown.text, shown.image, shown.rows) == ("cancelled", picture().data, [])


def test_a_refused_press_gets_a_toast_or_if_long_an_alert(telegram, bot):
    async def script(request, reply):
        assert reply.notes_are_free
        await reply.note(words("no " * int(request.token)))

    message, _ = bot.open("group")
    bot.script = script
    assert [telegram.press("bob", message, "Done", data=count).alert for count in ("1", "80")] == [False, True]
    assert len(telegram.messages("group")) == 1


def test_a_press_is_answered_even_if_the_conversation_is_silent_or_stuck(telegram, bot, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.platform.PATIENCE", 0.05)
    message, _ = bot.open("group")
    for seconds in (60, 0):
        bot.script = lambda request, reply, seconds=seconds: asyncio.sleep(seconds)
        assert telegram.press("bob", message, "Done").toast is None


def test_a_typed_refusal_fades_in_a_group_and_stays_in_private(telegram, bot, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.platform.NOTE_LIFE", 0.05)
    bot.script = lambda request, reply: reply.note(words("Not your turn"))
    for chat in ("dm:alice", "group"):
        telegram.say("alice", chat, "/move 8/5")
    telegram.wait_for(lambda: not telegram.messages("group"))
    assert [message.text for message in telegram.messages("dm:alice")] == ["Not your turn"]
    assert not bot.replies[0].notes_are_free


def test_no_refusal_is_left_behind_at_shutdown(telegram, bot):
    bot.script = lambda request, reply: reply.note(words("Not your turn"))
    telegram.say("alice", "group", "/move 8/5")
    bot.handled()
    bot.run(bot.adapter.close())
    assert not telegram.messages("group")


def test_only_the_one_who_is_mentioned_is_pinged(telegram, bot):
    telegram.user("carol")
    telegram.user("bob", display="@carol")
    bot.script = lambda request, reply: reply.post(request.chat, board(mention=request.other))
    telegram.say("alice", "group", "/play", reply_to="bob")
    assert telegram.see("group", "board").pinged == ["bob"]


def test_commands_in_a_group_are_printed_so_that_they_reach_the_bot(telegram, bot):
    bot.script = lambda request, reply: reply.post(request.chat, Screen((Span("/play", Style.COMMAND),)))
    telegram.chat("group", bare_commands=False)
    for chat in ("group", "dm:alice"):
        telegram.say("alice", chat, "/help@rig_bot")
    assert [telegram.messages(chat)[0].text for chat in ("group", "dm:alice")] == ["/play@rig_bot", "/play"]


def test_a_file_is_sent_under_its_name(telegram, bot):
    bot.script = lambda request, reply: reply.post(request.chat, Screen(words("Here"), file=File("матч.mat", b"1")))
    telegram.say("alice", "group", "/export")
    assert telegram.see("group", "Here").files == {"матч.mat": b"1"}


def test_a_board_is_deleted_or_if_too_old_loses_its_buttons(telegram, bot):
    old, chat = bot.open("group")
    telegram.advance(49 * 3600)
    new, _ = bot.open("group")
    for message in (old, new, old, new):
        bot.run(bot.platform.retire(chat, str(message.id)))
    assert [(message.id, message.rows) for message in telegram.messages("group")] == [(old.id, [])]


def test_what_the_platform_knows(telegram, bot):
    telegram.user("root", admin=True)
    (_, group), (_, private) = bot.open("group", "root"), bot.open("dm:alice")
    root, alice = (request.person for request in bot.requests)
    assert [bot.run(bot.platform.is_admin(group, person)) for person in (root, alice)] == [True, False]
    assert [bot.platform.rate_limit(chat) for chat in (group, private)] == [20, 60]
    assert bot.run(bot.platform.private_chat(alice.id)) == private
    assert bot.platform.start_link("abc") == "https://t.me/rig_bot?start=abc"


def test_the_address_of_a_posts_comments_is_that_of_the_post(telegram, bot):
    post = telegram.channel_post("news")
    telegram.say("alice", "news", "/club", topic=post)
    assert bot.platform.address_of(bot.requests[-1].chat).endswith(f"/{post}")


def test_only_a_supergroup_has_an_address(telegram, bot):
    telegram.chat("basic", "group")
    basic, private, large = (bot.platform.address_of(bot.open(name)[1]) for name in ("basic", "dm:alice", "large"))
    assert (basic, private, large) == (None, None, f"https://t.me/c/{-telegram.chat('large').id - 10**12}/1")
