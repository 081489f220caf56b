"""An admin voids a result once, never their own loss, and is told first what it does to a tournament."""

from bot.core.clocks import DAY
from bot.core.people import Chat
from bot.features.tournament.actions import queries
from tests.features.rating.test_results_that_stand import LOUNGE, record, tables
from tests.features.report.test_reports import agreed
from tests.features.tournament.evening import Evening, told
from tests.features.tournament.seasons import lines_of
from tests.postgres import everything
from tests.world import start_match, win

from .helpers import admin, ask_to_void, ban, forget, void


async def test_a_void_corrects_everything_once_and_says_who_did_it(world, root, alice, bob):
    await root.at(LOUNGE).say("/club")
    await root.at(LOUNGE).press("Results here")
    await win(alice, bob)
    board = alice.board.id
    await alice.say("/history")
    assert "Void 1" not in alice.last.labels
    await root.say("/history")
    await root.press("Void 1")
    question = root.last
    assert "Ratings will change: Alice -10.0, Bob +10.0" in question.text
    assert await record(alice) == (1510.0, 1, 0)
    await root.press("Confirm")
    assert await tables(world) == ([], set())
    assert "no longer counts: voided by Root" in alice.platform.messages[board].text
    assert told(root.at(LOUNGE), "❌ Alice beat Bob").text.endswith("taken back: voided by Root")
    for reader in bob, bob.at(LOUNGE):
        assert "voided by Root\nRatings corrected: Alice 1500" in told(reader, "↩️ Alice beat Bob").text
    assert "already been taken back" in (await root.press("Confirm", question)).said
    await bob.say("/ban")
    assert bob.last.text.count("↩️ Root voided a result: Alice beat Bob") == 1
    await forget(root)
    assert "root" not in everything(world.settings.database).lower()
    await root.say("/history")
    assert ("voided by A former player" in root.last.text, "Void 1" in root.last.labels) == (True, False)


async def test_who_may_not_void(world, root, alice, bob):
    await win(alice, root)
    await win(root, alice)
    await start_match(root, bob, "money")
    assert "no result to void" in (await void(root, 3)).said
    await root.say("/resign")
    await root.press("Concede")
    for lost in 1, 3:
        assert "your own loss" in (await void(root, lost)).said
    await root.say("/history")
    assert [label for label in root.last.labels if "Void" in label] == ["Void 2"]
    assert "another chat" in (await void(root.at(Chat("discord", "other", "other")), 2)).said
    assert "Only an admin" in (await void(bob, 1)).said
    await ask_to_void(admin(bob), 1)
    bob.platform.admins.remove(bob.id)
    assert "Only an admin" in (await bob.press("Confirm")).said
    assert not (await void(root, 2)).notes
    assert (await record(root))[1:] == (0, 2)


async def test_a_tournaments_match_is_played_again_and_what_followed_from_it_stops(world, root):
    evening = await Evening(world, 4).start()
    ann, ben, cat, dan = evening.users
    room = await evening.room(cat)
    await evening.lose(cat, dan)
    assert "or one that leads to it" in (await void(admin(ann), 2)).said
    await ask_to_void(root, 2)
    assert "played again" in root.last.text
    assert "Ann – Ben stops, unrated." in root.last.text
    await root.press("Confirm")
    assert (await evening.pairs(), await record(ben)) == (["ben cat"], None)
    assert told(room, "This result no longer counts: voided by Root.")


async def test_the_victim_of_a_banned_cheat_goes_on(world, root):
    evening = await Evening(world, 4).start()
    _, ben, cat, dan = evening.users
    await evening.lose(cat)
    await ban(root, ben)
    await void(root, 2)
    await evening.lose(dan)
    assert await evening.pairs() == ["ann cat"]


async def test_a_bracket_that_was_built_on_a_result_or_has_ended_stands(world, root):
    evening = await Evening(world, 5).start()
    ann, _, _, dan, eve = evening.users
    await evening.lose(eve)
    await ask_to_void(root, 1)
    question = root.last
    await evening.lose(dan)
    before = await queries.find(world.app.store, 1)
    await root.press("Confirm", question)
    again = root.platform.messages[question.id]
    assert ("since I asked" in again.text, "the bracket stays as it is" in again.text) == (True, True)
    await root.press("Confirm", again)
    assert (await record(eve), await queries.find(world.app.store, 1)) == (None, before)

    await evening.finish()
    before = await queries.find(world.app.store, 1)
    await ask_to_void(root, (await world.stored()).id)
    assert "Its tournament is over" in root.last.text
    await root.press("Confirm")
    assert ((await record(ann))[1:], await queries.find(world.app.store, 1)) == ((1, 0), before)


async def test_forget_lets_an_admin_neither_void_a_loss_nor_strike_it(world):
    evening = await Evening(world, 3).start("league 5")
    ann, ben, cat = evening.users
    await agreed(ben, admin(ann), "5-0")
    await agreed(ann, cat, "5-0")
    await forget(ann)
    await world.wait(2 * DAY)
    assert "former player's loss" in (await void(ann, 1)).said
    await void(ann, 2)
    (table,) = lines_of((await queries.find(world.app.store, 1)).tournament)
    assert [table[each][0] for each in range(3)] == [1, 2, 2]


async def test_a_directors_ruling_is_named_on_each_result_that_it_takes_back(world, root):
    evening = await Evening(world, 8).start()
    *_, eve, _, _, hal = evening.users
    rooms = [await evening.room(user) for user in (eve, hal)]
    await evening.lose(eve, hal)
    await evening.direct("Replay", "Dan – Eve", "Confirm", by=root)
    await evening.direct("Award", "Ann – Hal", "Hal", "Confirm", by=root)
    assert told(rooms[0], "This result no longer counts: Root ordered a replay.")
    assert told(rooms[1], "This result no longer counts: Root awarded the match to Hal.")


async def test_the_question_says_when_the_ratings_are_an_earlier_seasons(world, root, alice, bob):
    await win(alice, bob)
    await ask_to_void(root, 1)
    assert "earlier season" not in root.last.text
    await root.say("/club")
    await root.press("New season")
    await root.press(root.last.labels[0], root.last)
    await ask_to_void(root, 1)
    assert "earlier season" in root.last.text
