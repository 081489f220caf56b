"""What the conversation is told."""

import pytest

from bot.core.people import Chat, Person

FILE = ("match.mat", b"7 point match")


def heard(telegram, bot):
    """The requests so far, once a last command has shown that nothing else is on its way."""
    telegram.say("zed", "dm:zed", "/help")
    return bot.requests[:-1]


def test_a_command_carries_its_author_place_and_words(telegram, bot):
    alice, group = telegram.user("alice", display="Али\u202eса", locale="ru"), str(telegram.chat("group").id)
    telegram.say("alice", "group", "/Play@Rig_Bot  @bob long-nardy 5")
    (command,) = bot.requests
    assert command.person == Person(f"telegram:{alice.id}", "Алиса", "alice", "ru")
    assert command.chat == Chat("telegram", group, group)
    assert (command.name, command.text, command.other) == ("play", "@bob long-nardy 5", None)


def test_a_private_commands_event_does_not_say_who_sent_it(telegram, bot):
    for _ in range(2):
        telegram.say("alice", "dm:alice", "/forget")
    first, second = (command.event for command in bot.requests)
    assert first != second
    assert str(telegram.user("alice").id) not in first


def test_what_is_not_meant_for_the_bot_is_left_alone(telegram, bot):
    message, _ = bot.open("group")
    for text in ("/play@other_bot", "/weather", "nice roll", "8/5 6/5"):
        telegram.say("bob", "group", text, reply_to=message, wait=False)
    telegram.edit_command("bob", "group", "/play")
    assert len(heard(telegram, bot)) == 1


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("/start abc", "start", "abc"),
        ("/weather", "weather", ""),
        ("8/5 6/5", "move", "8/5 6/5"),
        ("hi @rig_bot", "", "hi @rig_bot"),
        ("b-22", "move", "b-22"),
        ("4HPwATDgc/ABMA:cIkFAAAAAAAA", "hint", "4HPwATDgc/ABMA:cIkFAAAAAAAA"),
    ],
)
def test_a_private_chat_understands_more(telegram, bot, text, name, words):
    telegram.say("alice", "dm:alice", text)
    (command,) = bot.requests
    assert (command.name, command.text, command.chat.private) == (name, words, True)


def test_a_reply_names_its_author_unless_the_words_name_another(telegram, bot):
    message, _ = bot.open("group")
    telegram.say("alice", "group", "/play", reply_to="bob")
    telegram.say("alice", "group", "/play @carol", reply_to="bob")
    telegram.say("alice", "group", "/play", reply_to=message)
    assert [command.other and command.other.name for command in bot.requests[1:]] == ["bob", None, None]
    assert {command.chat.topic for command in bot.requests} == {""}
    assert not telegram.errors


def test_a_text_mention_names_someone_who_has_no_username(telegram, bot):
    bob = telegram.user("bob", display="🎲 Bob 5", username=None)
    telegram.say("alice", "group", "/play 🎲 Bob 5 nard", mention="bob")
    assert (bot.requests[0].other.id, bot.requests[0].text) == (f"telegram:{bob.id}", "nard")


def test_naming_the_bot_is_recognised(telegram, bot):
    telegram.say("alice", "group", "/play @rig_bot 3")
    assert (bot.requests[0].other.is_us, bot.requests[0].text) == (True, "3")


def test_a_topic_is_kept_and_its_opening_is_not_an_opponent(telegram, bot):
    telegram.chat("forum", "forum")
    telegram.say("alice", "forum", "/play", topic=7)
    telegram.press("bob", telegram.see("forum", "board"), "Done")
    bot.handled()
    assert [request.chat.topic for request in bot.requests] == ["7", "7"]
    assert bot.requests[0].other is None
    assert [message.topic for message in telegram.messages("forum")] == [7, 7]


def test_an_anonymous_admin_is_marked(telegram, bot):
    telegram.say("alice", "group", "/play", anonymous=True)
    assert bot.requests[0].person.anonymous


@pytest.mark.parametrize(
    ("chat", "text", "how"),
    [
        ("group", "/review", {"document": FILE}),
        ("group", "/review", {"reply_to": ("bob", FILE)}),
        ("dm:alice", "", {"document": FILE}),
    ],
)
def test_a_file_comes_with_review_and_is_fetched_only_when_read(telegram, bot, chat, text, how):
    telegram.say("alice", chat, text, **how)
    (command,) = bot.requests
    assert (command.name, command.upload.name, command.upload.size) == ("review", "match.mat", 13)
    assert not telegram.requests("getFile")
    assert bot.run(command.upload.read()) == FILE[1]


def test_a_repeated_update_counts_once(telegram, bot):
    telegram.say("alice", "group", "/play")
    telegram.repeat()
    assert len(heard(telegram, bot)) == 1


def test_an_update_that_cannot_be_read_blocks_no_other(telegram, bot, caplog):
    telegram.push("message", {"text": "/play"})
    assert heard(telegram, bot) == []
    assert "could not be read" in caplog.text


@pytest.mark.parametrize("chat", ["group", "dm:alice"])
def test_being_kicked_or_blocked_is_reported(telegram, bot, chat):
    telegram.remove_bot("alice", chat)
    assert telegram.wait_for(lambda: bot.closed) == [str(telegram.chat(chat).id)]


def test_an_upgraded_group_is_reported_once(telegram, bot):
    old = telegram.chat("club", "group").id
    telegram.migrate("club")
    heard(telegram, bot)
    assert bot.moved == [(str(old), str(telegram.chat("club").id))]
