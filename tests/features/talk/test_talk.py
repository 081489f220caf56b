"""Two opponents write to each other through the bot."""

import re

import pytest

from bot.core.clocks import HOUR, MINUTE
from bot.i18n.text import Style
from bot.messaging.typed import implied_command
from tests.world import start_match


async def types(user, text):
    """Send text with no command, as Telegram's adapter does."""
    return await user.say("/{} {}".format(*implied_command(text)))


async def meet(first, second):
    await first.say("/invite")
    await second.say(re.search(r"/join \w+", first.last.text)[0])


async def agree(first, second):
    await types(first, "hello")
    for user in first, second:
        await user.press("Allow messages")


def heard(user):
    return [message.text for message in user.messages if re.match(r"💬 \w+: ", message.text)]


async def rows(world, table):
    return await world.app.store.reader.fetch(f"SELECT * FROM {table}")


@pytest.fixture
async def pair(world):
    ann, ben = world.user("ann", "telegram").dm, world.user("ben").dm
    await meet(ann, ben)
    return ann, ben


async def test_nothing_passes_until_each_has_agreed_and_that_is_remembered(world, pair):
    ann, ben = pair
    await types(ann, "hello")
    question = ann.last
    for _ in range(2):
        await ann.press("Allow messages", question)
    assert "must both agree" in (await types(ann, "are you there?")).said
    assert sum("would like" in message.text for message in ben.messages) == 1
    assert "not playing" in (await world.user("eve").press("Allow messages", question)).said
    await ben.press("Allow messages")
    assert "can now write" in ann.last.text

    await ann.say("/resign")
    await ann.press("Concede")
    await types(ann, "good game")
    await world.restart(down_for=HOUR)
    await types(ann, "too late")
    assert "Shall we play?" in ann.last.text
    await meet(ben, ann)
    await ben.say("/say", options={"message": "<b>@everyone</b>\n\u202e/resign"})
    assert (heard(ben), heard(ann)) == (["💬 Ann: good game"], ["💬 Ben: <b>@everyone</b> /resign"])
    assert ann.last.screen.text[-1].style is Style.NAME
    assert not await rows(world, "notices")


async def test_a_play_keeps_its_meaning_and_a_mistyped_one_is_not_passed_on(world, pair):
    ann, ben = pair
    await agree(ann, ben)
    for slip in "8/5 6/", "8/q 6/5", "l3/10", "13/8":
        assert (await types(ann, slip)).notes
    await types(ann, "8/5 6/5")
    assert (heard(ben), (await world.stored()).match.turn) == ([], 2)


async def test_length_and_rate_are_limited(world, pair):
    ann, ben = pair
    await agree(ann, ben)
    assert "201 characters" in (await types(ann, "ж" * 201)).said
    assert not any([(await types(ann, "ж" * 200)).notes for _ in range(10)])
    assert "10 messages a minute" in (await types(ann, "more")).said
    await world.wait(MINUTE / 10)
    await types(ann, "more")
    assert len(heard(ben)) == 11


async def test_a_block_ends_it_and_lifting_that_does_not_bring_it_back(world, pair):
    ann, ben = pair
    await agree(ann, ben)
    await ben.say("/block ann")
    assert all(["cannot write" in (await types(user, "hey")).said for user in pair])
    await ben.press("Unblock")
    await types(ann, "hey")
    assert (heard(ben), ann.last.labels) == ([], ["Allow messages"])


async def test_a_sender_is_told_of_a_closed_chat_and_forgetting_deletes_the_consents(world, pair):
    ann, ben = pair
    await agree(ann, ben)
    ben.platform.closed.add(ben.chat.id)
    await types(ann, "hey")
    assert "did not reach Ben" in ann.last.text
    await ann.say("/forget")
    await ann.press("Delete my data")
    assert not await rows(world, "consents")


async def test_with_several_opponents_the_addressee_is_never_guessed(world, pair):
    (ann, ben), cat = pair, world.user("cat", "telegram").dm
    await agree(ann, ben)
    await meet(ann, cat)
    await types(ann, "for whom?")
    await ann.press("💬 Cat")
    await cat.press("Allow messages")
    await types(ann, "for Cat")
    assert ann.last.text == "To Cat: for Cat"
    await types(ben, "your move")
    await types(ann, "an answer")
    assert (heard(ben), heard(cat), ann.last.labels) == ([], ["💬 Ann: for Cat"], ["💬 Cat", "💬 Ben"])


@pytest.mark.parametrize(
    "slip", ["24 to 16", "from 24 to 16", "с 24 на 18", "24:16", "24ю16", "24'ten 18'e", "از ۲۴ به ۱۸"]
)
def test_a_play_in_words_is_no_talk(slip):
    assert implied_command(slip)[0] == "move"


@pytest.mark.parametrize("text", ["18:30", "back at 10 or 11", "gg 2:1", "to 5?", "давай до 5"])
def test_numbers_in_a_sentence_are_talk(text):
    assert implied_command(text)[0] == ""


async def test_a_text_that_is_read_as_a_play_is_said_to_be_unsent_only_in_a_talk(world, pair):
    ann, ben = pair
    assert (await types(ben, "buy at 10/15 ok?")).said == "It is not your turn."
    await agree(ann, ben)
    for user in pair:
        assert "was not sent" in (await types(user, "buy at 10/15 ok?")).said
    await ben.say("/say buy at 10/15 ok?")
    assert heard(ann) == ["💬 Ben: buy at 10/15 ok?"]


async def test_text_under_a_private_board_of_a_groups_match_is_talk(world, alice, bob):
    await start_match(alice, bob)
    await alice.dm.say("/board")
    await types(alice.dm, "hi Bob")
    assert alice.dm.last.labels == ["Allow messages"]
