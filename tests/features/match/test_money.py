from bot.core.clocks import DAY
from tests.world import start_match

GAMMON = ("1:1 / 6:15", (2, 1))


async def test_each_game_is_rated_and_the_next_waits_for_both_players(world, alice, bob):
    await start_match(alice, bob, "money")
    await world.set_position(*GAMMON)
    record = alice.last
    assert "Alice wins 1 point.\nRating: ⚪ Alice 1510 (+10.0)" in record.text
    assert record.rows == [["Next game"], ["End session"]]
    await alice.press("Next game")
    assert "You are ready" in (await alice.press("Next game")).said
    await bob.press("Next game")
    assert (alice.messages[0].rows, "Rating" in alice.messages[0].text) == ([], True)
    assert "1 : 0 ⚫ Bob\nBackgammon, money session · game 2" in alice.last.text
    assert "next game has begun" in (await bob.press("End session", record)).said

    await world.set_position(*GAMMON)
    await bob.press("End session")
    assert "Alice is ahead by 2 points" in bob.last.text
    await bob.say("/leaderboard")
    assert "2 won, 0 lost · 2 points" in bob.last.text
    await bob.press("Rematch")
    assert "money session" in bob.last.text


async def test_a_beaver_goes_back_to_the_doubler_and_turns_gammons_on(world, alice, bob):
    await start_match(alice, bob, "money")
    await alice.say("/move 8/5 6/5")
    await bob.press("Double")
    await alice.press("Beaver (play for 4)")
    assert "Bob doubles.\n⚪ Alice beavers." in bob.last.text
    assert "Bob to take or pass the beaver" in bob.last.text
    assert "not your turn" in (await alice.press("Take (play for 4)")).said
    await bob.press("Take")
    assert (await world.stored()).match.game.cube == (4, 0)
    await world.set_position(*GAMMON)
    assert "8 points (gammon)" in alice.last.text


async def test_an_idle_session_ends_by_itself_with_nothing_lost(world, alice, bob):
    await start_match(alice, bob, "money")
    await world.set_position(*GAMMON)
    assert "End session" in (await bob.say("/resign")).said
    await world.wait(2 * DAY)
    assert "The session has ended" in bob.last.text
    assert len(await world.app.store.db.reader.fetch("SELECT 1 FROM results")) == 2


async def test_the_computer_is_always_ready(world, alice):
    await alice.dm.say("/play money easy")
    await world.set_position(*GAMMON)
    await alice.dm.press("Next game")
    assert "game 2" in alice.dm.last.text


async def test_money_is_for_backgammon(alice):
    assert "for backgammon" in (await alice.say("/play nard money")).said
    assert "between 1 and 25" in (await alice.say("/play -1")).said
    await alice.say("/play nard")
    await alice.say("/play", options={"length": "Money", "rated": "False"})
    assert "Backgammon, money session, friendly" in alice.last.text
