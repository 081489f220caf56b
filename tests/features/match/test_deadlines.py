import re

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.core.uptime import RETURN_SECONDS
from bot.messaging.platform import Outage
from tests.world import start_match


async def test_a_slow_player_is_reminded_then_warned_and_then_the_match_can_be_claimed(world, alice, bob):
    await start_match(alice, bob, "live")
    await alice.say("/move 8/5 6/5")
    first = alice.last
    await world.wait(59)
    assert alice.last is first
    await world.wait(1)
    assert [message.pinged for message in alice.messages] == [[bob.id]]
    assert alice.last.id != first.id

    await bob.press("Roll")
    await world.wait(3 * MINUTE)
    assert ("Time left: 1 minute" in bob.last.text, bob.last.pinged) == (True, [bob.id])
    assert "still has time" in (await alice.press(token="1:claim:1:2")).said
    await world.wait(MINUTE)
    assert alice.last.pinged == [alice.id]
    assert "your own time" in (await bob.press("Claim")).said
    await alice.press("Claim")
    assert "Bob ran out of time. ⚪ Alice wins 3 points" in alice.last.text
    assert "Unrated: it ended before both players had moved" in alice.last.text


async def test_a_move_in_time_ends_the_claim(world, alice, bob):
    await start_match(alice, bob, "live")
    for _ in range(3):
        await world.wait(5 * MINUTE)
    claimable = bob.last
    await alice.say("/move 8/5 6/5")
    assert "earlier turn" in (await bob.press("Claim", claimable)).said


async def test_at_a_relaxed_pace_the_reminder_takes_an_hour_and_the_limit_two_days(world, alice, bob):
    await start_match(alice, bob)
    first = alice.last
    await world.wait(HOUR - 1)
    assert alice.last is first
    await world.wait(1)
    assert alice.last.pinged == [alice.id]
    await world.wait(35 * HOUR)
    await world.wait(12 * HOUR - 1)
    assert "Claim the match" not in bob.last.labels
    await world.wait(1)
    assert "Claim the match" in bob.last.labels
    await world.wait(14 * DAY)
    assert "Alice ran out of time" in bob.last.text


async def test_reminders_can_be_switched_off_but_the_warning_still_comes(world, alice, bob):
    await alice.dm.say("/settings")
    await alice.dm.press("Reminders")
    await start_match(alice, bob, "live")
    first = alice.last.id
    await world.wait(MINUTE)
    assert alice.last.id == first
    await world.wait(3 * MINUTE)
    assert alice.last.pinged == [alice.id]


async def test_time_while_the_bot_was_down_does_not_count(world, alice, bob):
    await start_match(alice, bob, "live")
    first = alice.last
    await world.wait(30)
    await world.restart(down_for=DAY)
    await world.wait(29)
    assert alice.last is first
    await world.wait(1)
    assert alice.last.pinged == [alice.id]


async def test_an_abandoned_game_against_the_computer_ends_a_month_later_after_a_warning(world, alice):
    me = alice.dm
    await me.say("/play easy live")
    await me.say("/move 8/5 6/5")
    board = me.last
    await world.wait(27 * DAY - 1)
    assert me.messages == [board]
    await world.wait(1)
    assert ("Time left: 3 days" in me.last.text, me.last.pinged) == (True, [me.id])
    await world.wait(3 * DAY)
    assert ("Alice ran out of time" in me.last.text, "Rating" in me.last.text) == (True, True)


async def across_platforms(world, words):
    """Ann, on Telegram, is to roll against Alice, on Discord."""
    alice, ann = world.user("alice").dm, world.user("ann", "telegram").dm
    await alice.say(f"/invite {words}")
    await ann.say(re.search(r"/join \w+", alice.last.text)[0])
    return alice, ann


async def pass_minutes(world, minutes):
    """Without waiting for messages that cannot be sent."""
    for _ in range(6 * minutes):
        world.now += 10
        await world.app.store.jobs.sweep()
        await world.until(lambda: "deadline" not in world.app.store.jobs.active)


async def test_a_turn_that_cannot_be_delivered_gets_its_whole_time_once_it_is(world):
    alice, ann = await across_platforms(world, "live")
    world.patient, ann.platform.faults = False, [Outage()] * 1000
    await alice.say("/move 8/5 6/5")
    await pass_minutes(world, 10)
    assert "still has time" in (await alice.press(token="1:claim:1:2")).said
    ann.platform.faults.clear()
    await world.restart()
    assert "Ann to roll" in ann.last.text
    for seconds in (RETURN_SECONDS, MINUTE, 3 * MINUTE):
        await world.wait(seconds)
    assert ("Time left" in ann.last.text, "Claim the match" in alice.last.labels) == (True, False)
    await world.wait(MINUTE)
    assert "Claim the match" in alice.last.labels


async def test_time_stands_still_while_the_slow_players_platform_is_not_heard(world):
    alice, ann = await across_platforms(world, "live")
    await alice.say("/move 8/5 6/5")
    for seconds in (MINUTE, 3 * MINUTE, 20):
        await world.wait(seconds)
    assert "Time left" in ann.last.text
    await world.app.router.outage("telegram", down=True)
    await pass_minutes(world, 5)
    await world.app.router.outage("telegram", down=False)
    await world.wait(30)
    assert "Claim the match" not in alice.last.labels
    await world.wait(50)
    assert "Claim the match" in alice.last.labels


async def test_a_match_whose_player_stays_out_of_reach_is_cancelled_unrated(world):
    alice, _ = await across_platforms(world, "live")
    await alice.say("/move 8/5 6/5")
    await world.app.router.outage("telegram", down=True)
    await world.wait(15 * DAY)
    assert "cancelled, unrated: a player could not be reached" in alice.last.text


async def test_when_the_group_shuts_the_bot_out_the_warning_and_the_claim_go_to_private_chats(world, alice, bob):
    await start_match(alice, bob, "live")
    await world.wait(MINUTE)
    alice.platform.closed.add("club")
    await world.wait(3 * MINUTE)
    assert ("Time left: 1 minute" in alice.dm.last.text, alice.dm.last.pinged) == (True, [alice.id])
    assert "8→5" in alice.dm.last.labels
    await world.wait(MINUTE)
    await bob.dm.press("Claim")
    assert "Alice ran out of time" in alice.dm.last.text


async def test_blocking_the_bot_is_no_escape(world):
    alice, ann = await across_platforms(world, "live")
    ann.platform.closed.add(ann.chat.id)
    await alice.say("/move 8/5 6/5")
    for seconds in (MINUTE, 3 * MINUTE, MINUTE):
        await world.wait(seconds)
    await alice.press("Claim")
    assert "Ann ran out of time" in alice.last.text
