"""What the conversation is told."""

from bot.core.people import Chat, Person
from bot.messaging.platform import Press
from bot.messaging.screen import Screen
from tests.adapters.scripted import words


def test_a_command_carries_its_author_place_and_options(discord, bot):
    alice, bob = discord.user("alice", display="Али\u202eса", locale="ru"), discord.user("bob")
    general = discord.chat("general", locale="de")
    discord.command("alice", "general", "play", opponent="bob", game="long-nardy", length=5)
    (command,) = bot.requests
    assert command.person == Person(f"discord:{alice.id}", "Алиса", language="ru", handle="alice")
    assert command.chat == Chat("discord", general.id, general.guild, language="de")
    assert (command.name, command.options) == ("play", {"game": "long-nardy", "length": "5"})
    assert command.other == Person(f"discord:{bob.id}", "bob")


def test_bots_are_marked_and_so_is_this_one(discord, bot):
    discord.user("robot", bot=True)
    for name in ("robot", "rigbot"):
        discord.command("alice", "general", "play", opponent=name)
    assert [(command.other.is_bot, command.other.is_us) for command in bot.requests] == [(True, False), (True, True)]


def test_a_thread_is_a_chat_of_its_server_and_a_dm_is_private(discord, bot):
    thread = discord.chat("table", thread_of="general")
    assert bot.open("table")[1] == Chat("discord", thread.id, discord.chat("general").guild)
    assert bot.open("dm:alice")[1].private


def test_any_button_is_routed_by_its_id_even_one_that_is_no_longer_shown(discord, bot):
    message, chat = bot.open("general")
    discord.press("bob", message, "Done", data="an old button")
    press = bot.requests[-1]
    assert isinstance(press, Press)
    assert (press.chat, press.message, press.token) == (chat, str(message.id), "an old button")
    assert not bot.adapter.client.persistent_views


def test_an_attachment_is_fetched_only_when_it_is_read(discord, bot):
    discord.command("alice", "general", "review", file=("match.mat", b"7 point match"))
    upload = bot.requests[0].upload
    assert (upload.name, upload.size, discord.requests("cdn")) == ("match.mat", 13, [])
    assert bot.run(upload.read()) == b"7 point match"


def test_a_play_is_completed_as_it_is_typed(discord, bot):
    assert discord.autocomplete("alice", "general", "move", play="8") == ["8/5 6/5"]


def test_moderators_are_known_from_their_own_interactions(discord, bot):
    async def script(request, reply):
        await reply.post(request.chat, Screen(words(str(await bot.platform.is_admin(request.chat, request.person)))))

    bot.script = script
    for admin in (False, True, False):
        discord.user("alice", admin=admin)
        discord.command("alice", "general", "games")
    assert [message.text for message in discord.messages("general")] == ["False", "True", "False"]


def test_a_deleted_channel_is_reported(discord, bot):
    channel = discord.chat("general")
    discord.delete_channel("general")
    assert discord.wait_for(lambda: bot.closed) == [channel.id]
