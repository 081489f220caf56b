from bot.engine import Cube
from tests.world import start_match


async def test_a_finished_game_stays_as_its_record_and_the_next_posts_itself(world, alice, bob):
    world.dice.script = [(3, 1), (4, 4), (2, 5)]
    await start_match(alice, bob, "3")
    await world.set_position("2:1 1:1 / 6:15", (6, 5))
    record, board = alice.messages
    assert ("Alice wins 2 points (gammon)" in record.text, record.rows) == (True, [])
    assert record.scene.banner == "Alice wins\n2 points (gammon)"
    assert "\n\nOpening throw: ⚪ 2, ⚫ 5. ⚫ Bob starts." in board.text
    assert "Crawford game, which is played without the cube" in board.text
    assert board.scene.cube is None


async def test_the_largest_resignation_counts_at_once(world, alice, bob):
    await start_match(alice, bob)
    await bob.say("/resign")
    assert bob.last.labels == [
        "Offer to resign: 1 point",
        "Offer to resign: 2 points (gammon)",
        "Resign: 3 points (backgammon)",
        "Concede (lose 3 points)",
        "Cancel",
    ]
    assert "belongs to someone else" in (await alice.press("Resign: 3")).said
    await bob.press("Resign: 3")
    assert "Bob resigns. ⚪ Alice wins 3 points" in bob.board.text


async def test_a_smaller_one_needs_consent_and_is_offered_once_a_turn(alice, bob):
    await start_match(alice, bob)
    await bob.say("/resign")
    menu = bob.last
    await bob.press("1 point", menu)
    offer = alice.board
    assert "Bob offers to resign for 1 point" in offer.text
    assert "Your opponent has to answer" in (await bob.press("Accept resignation")).said
    await alice.press("Play on")
    assert "once a turn" in (await bob.press("2 points", menu)).said
    await alice.say("/move 8/5 6/5")
    await bob.press("2 points", menu)
    assert "earlier turn" in (await alice.press("Accept resignation", offer)).said
    await alice.press("Accept resignation")
    assert "Alice wins 2 points" in alice.board.text


async def test_an_old_menu_cannot_resign_for_more_than_it_says(world, alice, bob):
    await start_match(alice, bob)
    await bob.say("/resign")
    await world.set_position("13:15 / 13:15", (2, 1), cube=Cube(2, 1))
    assert "moved on" in (await bob.press("Resign: 3")).said


async def test_an_admin_cancels_a_match_unrated_unless_they_play_in_it(world, alice, bob, carol):
    await start_match(alice, bob)
    await carol.say("/games")
    assert carol.last.rows == []
    carol.platform.admins = {alice.id, carol.id}
    await alice.say("/games")
    assert alice.last.labels == ["Board 1"]
    forged = alice.last.token("Board 1").replace("switch", "cancel")
    assert "that you play in" in (await alice.press(token=forged)).said
    await carol.say("/games")
    await carol.press("Cancel 1")
    await carol.press("Cancel the match")
    assert ("An admin cancelled" in alice.board.text, alice.board.rows) == (True, [])
    assert await world.app.store.db.reader.fetch("SELECT * FROM standings") == []


async def test_a_game_against_the_computer_that_is_abandoned_for_a_new_one_is_lost(alice):
    me = alice.dm
    await me.say("/play hard")
    await me.say("/move 8/5 6/5")
    await me.say("/play easy")
    await me.press("Give it up")
    assert "Computer (hard) wins 3 points" in me.messages[0].text
    await me.say("/leaderboard")
    assert "Computer (hard) · All time\n🥇 Alice 1478 ◂\n\u2003 0 won, 1 lost" in me.last.text


async def test_after_the_crawford_game_the_leader_is_told_why_they_have_no_double(world, alice, bob):
    await start_match(alice, bob, "2")
    await world.set_position("1:1 / 6:14", (6, 5))
    await world.set_position("1:1 / 6:14", (6, 5), mover=1)
    assert "Alice needs one point, and so cannot double.\n⚫ Bob needs one point" in alice.last.text


async def test_a_conceded_match_shows_the_score_as_it_stood(world, alice, bob):
    await start_match(alice, bob, "5")
    await world.set_position("2:1 1:1 / 6:15", (6, 5))
    await alice.say("/resign")
    assert "Resigning gives up this game only." in alice.last.text
    await alice.press("Concede the match")
    board = bob.board
    assert board.text.startswith("⚪ Alice 2 : 0 ⚫ Bob")
    assert "Alice concedes.\n🏆 ⚫ Bob wins the match." in board.text
    assert (board.scene.banner, board.scene.sides[1].score) == ("Bob wins\nconceded at 0 : 2", 0)
    await bob.say("/history")
    assert "Bob beat Alice · conceded at 0 : 2" in bob.last.text


async def test_giving_up_a_single_game_names_its_price(world, alice):
    await alice.say("/play easy")
    await world.set_position("24:15 / 6:15", (6, 5), cube=Cube(2, 0))
    await alice.say("/resign")
    assert "Concede (lose 6 points)" in alice.last.labels
    await alice.say("/play hard")
    assert "Giving up loses 6 points" in alice.last.text
