"""What one feature owes another."""

from dataclasses import replace

import pytest

from bot.core.people import Chat
from tests.postgres import everything
from tests.world import User, start_match, win

from .tournament.evening import Evening

pytestmark = pytest.mark.usefixtures("quick_posters")


@pytest.fixture
def root(world):
    user = world.user("root")
    user.platform.admins.add(user.id)
    return user


async def test_a_rating_is_provisional_again_in_a_new_season(world, root, alice):
    for name in ("p1", "p2", "p3"):
        await win(alice, world.user(name))
    await root.say("/club")
    await root.press("New season")
    await root.press("Start the new season")
    await win(alice, world.user("p1"))
    await alice.say("/stats")
    assert "provisional" in alice.last.text


async def test_nothing_names_a_groups_old_id_after_its_move(world):
    root, ben = (world.user(name, "telegram", "basic") for name in ("root", "ben"))
    root.platform.admins.add(root.id)
    await win(root, ben)
    await start_match(root, ben)
    await root.say("/club", other=ben)
    for words in ("/puzzle", "/puzzle daily", "/tournament swiss", "/club"):
        await root.say(words)
    await root.press("Results here")
    await root.press("Matches only here")
    await world.app.router.chat_moved(root.chat, "super")
    await world.settle()
    assert "basic" not in everything(world.settings.database)
    assert "#super" in (await ben.at(Chat("telegram", "super", "super", "7")).say("/play")).said


async def test_a_director_cannot_add_someone_who_has_blocked_them(world, alice):
    evening = await Evening(world, 1).open()
    await alice.say("/block", other=evening.director)
    await evening.director.say("/tournament", other=alice)
    await evening.director.press("Add Alice")
    assert "not taking matches" in (await evening.director.press("Confirm")).said
    assert "Alice" not in evening.poster.text


async def test_a_sign_up_stops_naming_a_forgotten_director_and_promising_next_week(world):
    evening = await Evening(world, 1).open("swiss weekly friday 20:00", join=False)
    assert "repeats every week.\nDirector: Ann" in evening.poster.text
    await evening.director.say("/forget")
    await evening.director.press("Delete my data")
    assert "before.\nDirector: an admin" in evening.poster.text


async def test_between_a_sessions_games_it_is_the_turn_of_whoever_is_not_ready(alice, bob):
    await start_match(alice, bob, "money")
    await bob.say("/resign")
    await bob.press("Resign")
    await alice.press("Next game")
    for user in (alice, bob):
        await user.say("/games")
        assert ("your turn" in user.last.text) == (user is bob)


@pytest.mark.parametrize("in_private", [True, False])
async def test_no_private_board_outlives_a_forgotten_player(alice, in_private):
    await alice.dm.say("/play easy")
    await alice.dm.say("/invite")
    assert sum(bool(message.buttons) for message in alice.dm.messages) == 2
    asker = alice.dm if in_private else alice
    await asker.say("/forget")
    await asker.press("Delete my data")
    assert [message.labels for message in alice.dm.messages if message.buttons] == []


@pytest.mark.parametrize("was_known", [True, False])
async def test_a_username_means_whoever_has_it_now(world, root, alice, bob, was_known):
    await alice.dm.say("/play easy")
    if was_known:
        await bob.say("/play")
    await User(world, replace(bob.person, username="alice"), bob.chat).dm.say("/play easy")
    await root.say("/club @alice")
    assert "admins, Bob" in root.last.text


@pytest.mark.parametrize("ending", ["concede", "forget", "clock", "session"])
async def test_a_match_that_was_cut_short_is_exported_from_the_history(world, alice, bob, ending):
    await start_match(alice, bob, "money clock")
    if ending == "clock":
        await world.wait(3600)
        await world.wait(3600)
    else:
        await bob.say("/resign")
        await bob.press("Concede" if ending == "concede" else "Resign")
    if ending == "forget":
        await bob.say("/forget")
        await bob.press("Delete my data")
    elif ending == "session":
        await world.wait(3600)
    await alice.say("/history")
    assert not (await alice.press("Export 1")).notes
    assert alice.last.screen.file.name.endswith(".mat")


async def test_cancelling_a_session_does_not_deny_its_rated_games(world, root, alice, bob):
    await start_match(alice, bob, "money")
    await world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await bob.say("/resign")
    await bob.press("Resign")
    await root.say("/games")
    await root.press("Cancel 1")
    assert "will still count" in root.last.text
    await root.press("Cancel the match")
    assert "(+10.0)" in alice.board.text
    assert alice.board.text.endswith("The games that were finished still count.")
    await alice.say("/history")
    assert "Alice – Bob · not played out · Backgammon, money session · 15" in alice.last.text
