"""A question is put again when play has moved on, so that its act would do something else."""

import pytest

from bot.features.account.commands import FORGET
from bot.features.tournament.screens.director import DO
from bot.features.tournament.screens.summary import WITHDRAW
from tests.features.moderation.helpers import admin, ask_to_void
from tests.features.report.test_reports import agreed
from tests.world import start_match

from .evening import Evening
from .test_leagues import held

pytestmark = pytest.mark.usefixtures("quick_posters")


async def asked_again(world, user, question):
    """Confirm a question to no effect, and return it as it is put again."""
    before = await held(world)
    await user.press(message=question, token=question.buttons[-2].token)
    again = user.platform.messages[question.id]
    assert again.text.startswith("⚠️ Nothing was done, because things have changed since I asked.")
    assert await held(world) == before
    return again


@pytest.mark.parametrize("labels", [("Replay", "Ben – Cat"), ("Award", "Ben – Cat", "Cat")])
async def test_a_ruling_on_a_match_that_has_since_ended(world, labels):
    evening, root = await Evening(world, 4).start(), admin(world.user("root"))
    await evening.direct(*labels, by=root)
    question = root.last
    await evening.lose(evening.users[2])
    again = await asked_again(world, root, question)
    assert "The result of Ben – Cat is taken back" in again.text
    await root.press("Confirm", again)
    assert (await world.stored(2)).taken_back


@pytest.mark.parametrize("act", ["drop", "leave", "forget", "ban"])
async def test_an_act_that_has_come_to_end_the_event(world, act):
    evening, root = await Evening(world, 3).start("league 5 1 week"), admin(world.user("root"))
    ann, ben, cat = evening.users
    await cat.press("Leave", evening.poster)
    await cat.press("Leave the tournament")
    await cat.press("My matches", evening.poster)
    await cat.press("Join again")  # So the season would not wait for Cat a second time.
    by = root if act in ("drop", "ban") else cat
    await {
        "drop": lambda: evening.direct("Drop a player", "Cat", by=root),
        "leave": lambda: cat.press("Leave", evening.poster),
        "forget": lambda: cat.say("/forget"),
        "ban": lambda: root.say("/ban", other=cat),
    }[act]()
    question = by.last
    assert "at once" not in question.text
    await agreed(ann, ben, "5-1")
    again = await asked_again(world, by, question)
    assert "at once" in again.text
    await by.press(message=again, token=again.buttons[-2].token)
    assert (await held(world)).has_ended


async def test_a_void_after_the_final_has_begun(world):
    evening, root = await Evening(world, 4).start(), admin(world.user("root"))
    await evening.lose(evening.users[3])
    await ask_to_void(root, 1)
    question = root.last
    await evening.lose(evening.users[2])
    assert "Ann – Ben stops, unrated" in (await asked_again(world, root, question)).text


async def test_leaving_after_the_next_match_has_begun(world):
    evening = await Evening(world, 4).start()
    _, ben, cat, dan = evening.users
    await ben.press("Leave", evening.poster)
    question = ben.last
    await evening.lose(cat, dan)
    assert "In progress: Ann – Ben." in (await asked_again(world, ben, question)).text


@pytest.mark.parametrize("labels", [("Replay", "Ben – Cat"), ("Cancel the tournament",)])
async def test_a_result_elsewhere_is_no_change(world, labels):
    evening, root = await Evening(world, 4).start(), admin(world.user("root"))
    await evening.direct(*labels, by=root)
    question = root.last
    await evening.lose(evening.users[3])
    await root.press("Confirm", question)
    assert root.platform.messages[question.id].text == "Done."


async def test_a_button_with_no_digest_asks_again_unless_it_touches_no_match(world):
    evening, root = await Evening(world, 4).start(), admin(world.user("root"))
    _, ben, _, dan = evening.users
    await evening.lose(dan)

    async def pressed(user, token):
        await user.say("/help")
        menu = user.last
        await user.press(message=menu, token=token)
        return user.platform.messages[menu.id].text

    assert "is taken back" in await pressed(root, DO(root.id, 1, "replay", 0, 0, "", 0))
    assert "stops, unrated" in await pressed(root, DO(root.id, 1, "replay", 1, 0, "", 0))
    assert "is conceded" in await pressed(ben, WITHDRAW(ben.id, 1))
    assert await pressed(root, DO(root.id, 1, "extend", 0, 0, "", 0)) == "Done."
    assert await pressed(root, FORGET(root.id)) == "Your data is deleted."


async def test_a_cancellation_with_no_digest_does_not_concede_the_directors_match(world):
    ann = (await Evening(world, 2).start()).director
    await ann.say("/help")
    await ann.press(message=ann.last, token=DO(ann.id, 1, "cancel", 0, 0, "", 0))
    assert ("since I asked" in ann.last.text, (await world.stored()).is_live) == (True, True)


async def test_cancelling_a_session_whose_first_game_has_since_finished(world, alice, bob):
    root = admin(world.user("root"))
    await start_match(alice, bob, "money")
    await root.say("/games")
    await root.press("Cancel 1")
    question = root.last
    await world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await bob.say("/resign")
    await bob.press("Resign")
    await root.press("Cancel the match", question)
    assert "since I asked" in root.platform.messages[question.id].text
    assert (await world.stored(1)).is_live
