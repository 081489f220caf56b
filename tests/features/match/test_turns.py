import asyncio

import pytest

from bot.computer import ComputerFailed
from bot.engine import BAR, Cube
from tests.world import start_match

SCATTERED = "23:1 22:1 21:1 20:1 19:1 18:1 17:1 16:1 15:1 14:1 13:1 12:1 11:1 10:1 9:1 / 1:15"


@pytest.fixture(autouse=True)
async def match(alice, bob):
    await start_match(alice, bob)


async def test_steps_are_provisional_until_done(alice):
    assert alice.last.rows[0] == ["Undo", "Done"]
    assert alice.last.scene.movable == {24, 13, 8, 6}
    assert (await alice.press("13→10")).toast == "13→10, with 1 left to play."
    assert "still have a 1" in (await alice.press("Done")).said
    await alice.press("Undo")
    await alice.press("8→5")
    assert [die.used for die in alice.last.scene.dice] == [True, False]
    await alice.press("6→5")
    assert (alice.last.rows, alice.last.scene.movable) == ([["Undo", "Done"]], set())
    await alice.press("Done")
    assert alice.last.rows == [["Roll"], ["Double"]]
    assert len(alice.messages) == 1


async def test_a_shared_board_never_flips_and_its_caption_gives_a_play_in_both_numberings(alice):
    await alice.say("/move 8/5 6/5")
    assert (alice.last.scene.bottom, alice.last.scene.numbering) == (0, 1)
    assert "Alice rolled 3-1: 8/5 6/5\n" in alice.last.text
    assert [(arrow.source, arrow.target) for arrow in alice.last.scene.arrows] == [(8, 5), (6, 5)]
    assert "White: 2 on 1, 5 on 12, 2 on 17, 4 on 19, 2 on 20." in alice.last.screen.picture.alt


async def test_wrong_taps_get_their_reason_and_change_nothing(world, alice, bob, carol):
    first_turn = alice.last
    assert "not playing" in (await carol.press("8→5")).said
    assert "not your turn" in (await bob.press("8→5")).said
    assert "nothing to undo" in (await alice.press("Undo")).said
    assert "do not recognise" in (await alice.press(token="2:step:1:1:8:5")).said
    assert "no longer exists" in (await alice.press(token="1:done:99:1")).said
    assert "closed" in (await alice.say("/move 13/12 13/10")).said
    assert "no match in progress" in (await carol.say("/move 8/5 6/5")).said
    assert alice.last is first_turn
    await alice.say("/move 8/5 6/5")
    version = (await world.stored()).version
    assert "earlier turn" in (await alice.press("8→5", first_turn)).said
    assert (await world.stored()).version == version


async def test_taps_on_a_keyboard_that_lags_are_honoured(alice):
    lagging = alice.last
    for label in ("8→5", "6→5", "Done"):
        assert not (await alice.press(label, lagging)).notes
    assert "Bob to roll" in alice.last.text


async def test_simultaneous_taps_on_done_or_take_act_once(world, alice, bob):
    await alice.press("8→5")
    await alice.press("6→5")
    answers = await asyncio.gather(alice.press("Done"), alice.press("Done"))
    assert sum(bool(answer.notes) for answer in answers) == 1
    await bob.press("Double")
    assert alice.last.rows == [["What is a double?"], ["Take (play for 2)", "Pass (lose 1)"]]
    assert "from 1 to 2" in (await alice.press("What is a double?")).said
    answers = await asyncio.gather(alice.press("Take"), alice.press("Take"))
    assert sum(bool(answer.notes) for answer in answers) == 1
    assert (await world.stored()).match.game.cube == Cube(2, 0)
    assert "Bob to play 6-5" in bob.last.text


async def test_few_plays_are_offered_whole_and_replace_each_other(world, alice):
    await world.set_position("bar:1 8:2 / 6:2 3:1", (6, 3))
    assert alice.last.labels[2:] == ["bar→22* 22→16", "bar→22* 8→2"]
    assert alice.last.scene.movable == {BAR}
    await alice.press("22→16")
    await alice.press("8→2")
    assert "bar/22* 8/2: press Done" in alice.last.text
    await alice.press("Undo")
    assert alice.last.scene.sides[1].counts[BAR] == 0


async def test_where_steps_would_not_fit_the_checker_is_asked_for_first(world, alice):
    await world.set_position(SCATTERED, (2, 1))
    assert len(alice.last.labels) == 2 + 15
    await alice.press("20 …")
    assert (alice.last.labels[2:], alice.last.scene.landings) == (["20→19", "20→18"], {19, 18})
    await alice.press("Undo")
    await alice.press("9 …")
    await alice.press("9→7")
    assert "23→22" in alice.last.labels


async def test_telegram_has_room_for_all_30_steps(world):
    ann, ben = world.user("ann", "telegram"), world.user("ben", "telegram")
    await start_match(ann, ben)
    await world.set_position(SCATTERED, (2, 1))
    assert len(ann.last.labels) == 2 + 30


async def test_quick_play_ends_the_turn_on_its_last_step(alice):
    await alice.say("/settings")
    await alice.press("Quick play")
    await alice.press("8→5")
    await alice.press("6→5")
    assert "Bob to roll" in alice.board.text


async def test_a_lost_turn_is_reported_with_its_dice_and_its_rule(world, alice):
    await world.set_position("13:3 6:2 5:2 / bar:1 13:5", (2, 1), cube=Cube(2, 0))
    await alice.say("/move 13/10")
    assert "Bob rolled 6-5 and cannot move. The points of entry from the bar are closed." in alice.last.text


async def test_a_long_run_of_automatic_turns_is_summed_up(world, alice):
    world.dice.script += [(2, 1)] * 40
    await world.set_position("1:15 / 1:15", (2, 1), cube=Cube(64, 0))
    assert "earlier turns are not shown" in alice.last.text
    assert alice.last.text.count(" rolled ") == 6
    assert "Alice wins 64 points" in alice.last.text


async def test_board_posts_it_again_and_retires_the_old_message(alice):
    old = alice.last
    await alice.press("8→5")
    await alice.say("/board")
    [new] = alice.messages
    assert new.id != old.id
    assert "So far: 8/5" in new.text


async def test_a_half_made_turn_and_its_buttons_outlast_a_restart(world, alice):
    await alice.press("8→5")
    await world.restart(down_for=30 * 86400)
    await alice.press("6→5")
    await alice.press("Done")
    assert "Bob to roll" in alice.last.text


async def test_move_suggests_the_legal_plays_to_the_mover_alone(world, alice, bob):
    suggest = world.app.router.suggest_plays
    assert await suggest(alice.person, alice.chat, "8/5 6") == ["8/5 6/5"]
    assert await suggest(bob.person, bob.chat, "") == []


async def test_the_computers_reply_arrives_in_the_same_edit_with_its_move_marked(alice):
    me = alice.dm
    await me.say("/play easy")
    assert "🔒" in me.last.text
    await me.say("/move 8/5 6/5")
    assert me.last.edits == 1
    assert "Computer (easy) rolled 6-5" in me.last.text
    assert {arrow.seat for arrow in me.last.scene.arrows} == {1}


async def test_when_the_computer_fails_the_player_is_told_and_the_game_waits(world, alice):
    me = alice.dm
    await me.say("/play easy")
    world.computer.failure = ComputerFailed("It broke.")
    await me.say("/move 8/5 6/5")
    assert "Your game is safe" in me.last.text
    assert "the computer failed" in world.errors.pop()
    world.computer.failure = None
    await me.press("Try again")
    assert "Computer (easy) rolled 6-5" in me.last.text
