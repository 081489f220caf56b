"""Nobody gives up for more than the question said."""

import pytest

from bot.engine import Cube
from bot.features.coach.screens.lessons import LEARN
from bot.features.lobby.commands.play import POSTED_ANEW
from bot.features.match.commands.giving_up import POSTED_CONCEDE, POSTED_RESIGN
from tests.world import start_match

CHANGED = "Nothing was done, because things have changed"


async def answered(user, question, label=None, **token):
    """The question's message after a press."""
    await user.press(label, question, **token)
    return user.platform.messages[question.id]


@pytest.mark.parametrize("label", ["Concede", "Resign"])
async def test_a_loss_that_has_come_to_be_rated_is_asked_about_again(world, alice, bob, label):
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    await alice.say("/resign")
    question = alice.last
    assert "will not be rated" in question.text
    await bob.press("Roll")
    await bob.say("/move 24/13")
    question = await answered(alice, question, label)
    assert (CHANGED in question.text, "will be rated" in question.text) == (True, True)
    assert (await world.stored()).is_live
    await alice.press(label, question)
    assert "Rating" in bob.board.text


async def test_a_price_that_has_risen_is_asked_about_again(world, alice, bob):
    await start_match(alice, bob, "money")
    await alice.say("/resign")
    question = alice.last
    await world.set_position("24:15 / 6:15", (6, 5), cube=Cube(4, 0))
    question = await answered(alice, question, "Concede")
    assert CHANGED in question.text
    assert "Concede and end the session (lose 12 points)" in question.labels


@pytest.mark.parametrize("command", ["/play hard", "/learn tavla"])
async def test_so_is_giving_up_against_the_computer_for_a_new_game(world, alice, command):
    await alice.say("/play easy")
    await alice.say(command)
    question = alice.last
    assert "will not be rated" in question.text
    await alice.say("/move 8/5 6/5")
    question = await answered(alice, question, "Give it up")
    assert (CHANGED in question.text, "will be rated" in question.text) == (True, True)
    assert (await world.stored(1)).is_live
    question = await answered(alice, question, "Give it up")
    assert (question.text, (await world.stored(1)).has_ended) == ("The new game has started.", True)


@pytest.mark.parametrize("is_rated", [False, True])
@pytest.mark.parametrize(
    ("posted", "fields"),
    [
        (POSTED_CONCEDE, (1,)),
        (POSTED_RESIGN, (1, 1, 1, 3)),
        (POSTED_ANEW, (1, "tavla", 0, "relaxed", "hard")),
        (LEARN, ("tavla", 1)),
    ],
)
async def test_a_posted_button_with_no_digest_acts_at_once_only_if_that_is_free(world, alice, posted, fields, is_rated):
    await alice.say("/play easy")
    if is_rated:
        await alice.say("/move 8/5 6/5")
    await alice.say("/resign")
    question = alice.last
    question = await answered(alice, question, token=posted(alice.id, *fields))
    assert ((await world.stored(1)).is_live, CHANGED in question.text) == (is_rated, is_rated)


async def test_a_resignation_that_would_end_the_match_says_so(world, alice, bob):
    await start_match(alice, bob, "3")
    await alice.say("/resign")
    assert "Resigning for 3 points or more loses the whole match." in alice.last.text
    assert "this game only" not in alice.last.text
