"""Facts of the platforms that a first simulation of them would miss."""

import pytest

from .stage import start_match


@pytest.mark.parametrize(("server", "shown"), [(None, "Компьютер"), ("en-US", "Computer"), ("ru", "Компьютер")])
def test_only_a_community_server_has_a_language_that_overrides_the_challengers(stage, server, shown):
    stage.discord.chat("club", locale=server)
    ivan = stage.player(stage.discord, "ivan", locale="en-US" if server == "ru" else "ru")
    ivan.say("play", level="easy")
    assert shown in ivan.board.text


def test_a_match_is_played_in_the_comments_of_a_channels_post(stage):
    telegram = stage.telegram
    first, second = telegram.channel_post("club"), telegram.channel_post("club", "/play")
    alice, bob, carol = (stage.player(telegram, name) for name in ("alice", "bob", "carol"))

    def comment(player, text, **how):
        stage.act(telegram, lambda: telegram.say(player.name, "club", text, wait=False, **how))

    comment(alice, "/play", topic=first, reply_to="bob")
    bob.press("Accept")
    comment(alice, "/move 8/5 6/5", reply_to=alice.board)
    comment(bob, "/board", topic=first)
    comment(carol, "/play", topic=second)
    stage.wait(3600)
    challenge, board = alice.messages
    assert (challenge.topic, challenge.shows("carol challenges anyone")) == (second, True)
    assert (board.topic, board.pinged, board.shows("bob to roll")) == (first, ["bob"], True)


def test_a_chain_of_replies_in_an_ordinary_group_is_no_topic(stage):
    telegram = stage.telegram
    alice = stage.player(telegram, "alice")
    refusal = alice.say("board")
    stage.act(telegram, lambda: telegram.say("alice", "club", "/play easy", wait=False, reply_to=refusal))
    assert alice.board.topic is None


def test_a_discord_invitation_says_how_a_friend_who_shares_no_server_gets_in(stage):
    alice = stage.player(stage.discord, "alice").dm
    invitation = alice.say("invite")
    assert invitation.shows("/join ", "Discord: https://", "Telegram: https://t.me/")
    assert invitation.text.count("https://") == 2
    alice.press("Share")
    assert alice.messages[-1].shows("share no server with me", "oauth2/authorize?client_id=", "Telegram: https://t.me/")
    stage.discord.user("bob", shares_server=False)
    with pytest.raises(ValueError, match="sees none"):
        stage.discord.command("bob", "dm:bob", "join")


def test_a_private_thread_gets_its_reminders(stage):
    stage.discord.chat("den", thread_of="club", private=True)
    alice, bob = (stage.player(stage.discord, name, "den") for name in ("alice", "bob"))
    start_match(alice, bob)
    alice.sees("mention me once")
    alice.say("move", play="8/5 6/5")
    stage.wait(3600)
    assert bob.board.pinged == ["bob"]
    assert sum(message.shows("mention me") for message in bob.messages) == 1


def test_an_opponent_invited_in_a_telegram_group_is_led_to_the_private_chat(stage):
    alice, bob = (stage.player(stage.telegram, name) for name in ("alice", "bob"))
    alice.dm.say("start")
    assert alice.say("invite", opponent="bob").pinged == ["bob"]
    link = bob.press("Accept").link
    assert "can't initiate" in stage.excuse(stage.telegram)[0]
    bob.dm.say("start", payload=link.partition("start=")[2])
    assert alice.dm.board.pinged == ["alice"]
    assert bob.sees("continues in private chats")


@pytest.mark.parametrize("words", ["have no write access to the chat", "can't access the chat"])
def test_a_group_that_shuts_the_bot_out_is_left_alone(stage, words):
    alice, bob = (stage.player(stage.telegram, name) for name in ("alice", "bob"))
    start_match(alice, bob)
    stage.telegram.chat("club", shut=words)
    stage.wait(3600)
    stage.restart()
    assert sum(words in reason for reason in stage.excuse(stage.telegram)) == 1


def test_a_group_is_greeted_on_joining_so_that_a_bare_command_arrives(stage):
    telegram = stage.telegram
    telegram.user("ivan", locale="ru")
    telegram.add_bot("ivan", "dm:ivan")
    telegram.add_bot("ivan", "club")
    greeting = telegram.see("club", "/play@rig_bot")
    stage.settle()
    assert greeting.button("Играть")
    assert (len(telegram.messages("club")), telegram.messages("dm:ivan")) == (1, [])
    assert not stage.run(stage.world.app.store.db.reader.fetch("SELECT 1 FROM players"))
    assert stage.player(telegram, "alice").say("play").button("Accept")


def test_an_admin_is_not_called_a_member_when_telegram_does_not_say(stage):
    root = stage.player(stage.telegram, "root", admin=True)
    start_match(stage.player(stage.telegram, "alice"), stage.player(stage.telegram, "bob"))
    stage.telegram.inject("getChatAdministrators", 502, times=2)
    assert "could not find out who this chat's admins are" in root.say("club").text
    assert "no unfinished matches" in root.say("games").text
    assert root.say("club").button("New season")


def test_a_basic_group_is_given_no_link_until_it_becomes_a_supergroup(stage):
    stage.telegram.chat("club", "group")
    root = stage.player(stage.telegram, "root", admin=True)
    root.say("club")
    root.press("Results here")

    def addresses():
        return stage.run(stage.world.app.store.db.reader.fetch("SELECT address FROM club_chats"))

    assert addresses() == [("",)]
    stage.telegram.migrate("club")
    stage.telegram.wait_for(lambda: addresses()[0][0].startswith("https://t.me/c/"))
