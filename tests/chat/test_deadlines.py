from bot.play.matches.pace import DAY, HOUR, MINUTE

from .harness import start_match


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


async def test_a_game_against_the_computer_never_times_out(world, alice):
    await alice.dm.say("/play easy live")
    board = alice.dm.last
    for _ in range(5):
        await world.wait(100 * DAY)
    assert alice.dm.messages == [board]
