"""Game clocks, and dice that roll themselves."""

from bot.core.clocks import DAY
from bot.messaging.platform import Outage
from tests.world import start_match

from .test_deadlines import across_platforms, pass_minutes


async def test_the_delay_is_free_then_the_bank_runs_and_an_empty_one_loses(world, alice, bob):
    await start_match(alice, bob, "blitz")
    assert "⏱ ⚪ 0:40 · ⚫ 0:40, after 8 free seconds" in alice.last.text
    await world.wait(18)
    await alice.say("/move 8/5 6/5")
    assert "⚪ 0:30 · ⚫ 0:40" in alice.last.text
    await world.wait(5)
    await bob.press("Roll")
    await world.wait(42)
    assert (await world.stored()).is_live
    world.now += 2
    assert "clock has run out" in (await bob.say("/move 24/13")).said
    await world.wait(0)
    assert "Bob ran out of time" in bob.last.text


async def test_a_board_drawn_within_a_turn_shows_what_is_left_of_the_bank(world, alice, bob):
    await start_match(alice, bob, "blitz 5")
    await world.wait(28)
    await alice.say("/board")
    assert "⚪ 1:20 · ⚫ 1:40" in alice.last.text
    await world.wait(15)
    await alice.press("8→5")
    assert "⚪ 1:05 · ⚫ 1:40" in alice.last.text
    await world.restart(down_for=DAY)
    await alice.say("/board")
    assert "⚪ 1:05 · ⚫ 1:40" in alice.last.text


async def test_starting_the_clock_draws_no_second_board(world, alice, bob):
    await start_match(alice, bob, "clock")
    edits = alice.last.edits
    await alice.say("/move 8/5 6/5")
    assert (alice.last.edits, (await world.stored()).clock.running) == (edits + 1, 1)


async def test_a_clock_is_kept_across_a_restart_and_stands_still_meanwhile(world, alice, bob):
    await start_match(alice, bob, "blitz 5")
    await world.wait(28)
    await world.restart(down_for=DAY)
    await alice.say("/move 8/5 6/5")
    assert "⚪ 1:20 · ⚫ 1:40" in alice.last.text


async def test_a_clock_does_not_run_before_the_turn_is_got_out(world):
    alice, ann = await across_platforms(world, "blitz")
    world.patient, ann.platform.faults = False, [Outage()] * 1000
    await alice.say("/move 8/5 6/5")
    await pass_minutes(world, 3)
    ann.platform.faults.clear()
    await world.restart()
    clock = (await world.stored()).clock
    assert (clock.running, clock.banks) == (1, (40, 40))


async def test_a_clock_runs_for_a_player_who_has_blocked_the_bot(world):
    alice, ann = await across_platforms(world, "blitz")
    ann.platform.closed.add(ann.chat.id)
    await alice.say("/move 8/5 6/5")
    await pass_minutes(world, 2)
    await world.settle()
    assert "Ann ran out of time" in alice.board.text


async def test_a_slow_group_is_not_offered_a_clock(world, alice):
    alice.platform.rate = 6000
    assert "too slowly for a clock" in (await alice.say("/play blitz")).said
    await alice.say("/play live")
    await alice.press("Change terms")
    await alice.press("More")
    assert ["Relaxed", "✓ Live"] in alice.last.rows
    world.app.platforms.web.change("https://nard.example.org/")
    await alice.say("/play blitz")
    assert "Blitz" in alice.last.text


async def test_a_remembered_clock_does_not_follow_a_player_to_the_computer(world, alice):
    await alice.dm.say("/invite blitz")
    await alice.dm.say("/play easy")
    assert (await world.stored()).clock is None


async def test_dice_that_roll_themselves_can_be_stopped_for_one_turn(world, alice, bob):
    await bob.dm.say("/settings")
    await bob.dm.press("Roll for me")
    world.dice.script = [(3, 1), (6, 5), (2, 1), (4, 2), (2, 1), (6, 2)]
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    assert "Bob to play 6-5" in bob.last.text
    await bob.say("/move 24/13")
    assert "will stop before" in (await bob.press("Stop before my roll")).said
    await alice.press("Roll")
    await alice.say("/move 13/10")
    await bob.press("Roll")
    await bob.say("/move 8/4 6/4")
    await alice.press("Roll")
    await alice.say("/move 13/10")
    assert "Bob to play 6-2" in bob.last.text


async def test_nobody_is_asked_to_roll_against_a_closed_board(world, alice, bob):
    await start_match(alice, bob)
    await world.set_position("13:3 6:2 5:2 4:2 3:2 2:2 1:2 / bar:1 6:14", (2, 1))
    await alice.say("/move 13/10")
    assert ("cannot move" in bob.last.text, "Alice to roll" in bob.last.text) == (True, True)


async def end_first_game(world, alice, bob):
    await start_match(alice, bob, "blitz 5")
    await world.set_position("1:1 / 6:5 5:5", (2, 1))
    return await world.stored()


async def test_the_next_roll_is_not_made_until_the_countdown_ends(world, alice, bob):
    ended = await end_first_game(world, alice, bob)
    assert ("begins in 15 seconds" in alice.last.text, alice.last.labels) == (True, ["Next game"])
    await alice.press("Next game")
    await world.wait(14)
    waiting = await world.stored()
    assert (waiting.dice.rolls, waiting.clock.running) == (ended.dice.rolls, None)
    assert "Alice is ready" in bob.last.text
    await world.wait(1)
    begun = await world.stored()
    assert (begun.match.number, begun.clock.banks) == (2, (100, 100))
    assert begun.clock.running == begun.match.game.to_act


async def test_the_next_game_begins_at_once_when_both_are_ready(world, alice, bob):
    await end_first_game(world, alice, bob)
    card = alice.last
    await alice.press("Next game")
    await bob.press("Next game")
    assert (await world.stored()).match.number == 2
    assert (await alice.press("Next game", card)).said == "The next game has begun."


async def test_a_match_can_be_conceded_during_the_countdown(world, alice, bob):
    await end_first_game(world, alice, bob)
    await alice.say("/resign")
    assert (alice.last.labels[0], "will be rated" in alice.last.text) == ("Concede the match", True)
    await alice.press("Concede the match")
    assert (await world.stored()).match.winner == 1
