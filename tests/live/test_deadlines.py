"""Turns do not go unnoticed, and no game is stuck."""

import pytest

from bot.core.uptime import RETURN_SECONDS

from .stage import start_match
from .test_online import invite

MINUTE, HOUR = 60, 3600


@pytest.mark.parametrize(("pace", "wait"), [("live", MINUTE), ("relaxed", HOUR)])
def test_a_waiting_turn_is_posted_again_with_one_mention(stage, alice, bob, pace, wait):
    start_match(alice, bob, pace=pace)
    old = alice.board
    stage.wait(wait - 1)
    assert alice.board.id == old.id
    stage.wait(2)
    (new,) = alice.boards
    assert (new.id > old.id, new.pinged) == (True, ["alice"])
    alice.press("8→5")
    assert alice.board.shows("So far: 8/5")


def test_in_dms_the_first_alert_comes_after_a_minute_unless_switched_off(stage, alice, bob):
    bob.dm.say("join", code=invite(alice, pace="relaxed"))
    old = alice.dm.board
    stage.wait(MINUTE)
    assert alice.dm.board.id > old.id
    bob.dm.say("settings")
    bob.dm.press("Reminders: on")
    alice.dm.say("move", play="8/5 6/5")
    old = bob.dm.board
    stage.wait(MINUTE)
    assert bob.dm.board.id == old.id


def test_the_slow_player_is_warned_before_the_other_may_claim_and_downtime_is_free(stage, alice, bob):
    start_match(alice, bob, pace="live")
    stage.wait(MINUTE)
    stage.restart(down_for=HOUR)
    stage.wait(RETURN_SECONDS + 2 * MINUTE)
    assert not alice.board.shows("Time left")
    stage.wait(MINUTE)
    assert (alice.board.shows("Time left: 1 minute"), alice.board.pinged) == (True, ["alice"])
    assert not alice.board.button("Claim")
    stage.wait(MINUTE)
    assert alice.board.pinged == ["bob"]
    assert "your own time" in alice.press("Claim the match").toast
    bob.press("Claim the match")
    assert bob.board.shows("alice ran out of time", "Unrated: it ended before both players had moved")


def test_a_challenge_can_be_withdrawn_and_expires(stage, alice):
    alice.say("play")
    alice.press("Withdraw")
    assert not alice.sees("withdrew").buttons
    alice.say("play", pace="live")
    stage.wait(31 * MINUTE)
    assert not alice.sees("expired").buttons


def test_a_computer_game_waits_for_weeks_and_is_lost_when_given_up_for_another(stage, alice):
    alice.dm.say("play", level="easy")
    stage.wait(26 * 24 * HOUR)
    alice.dm.say("move", play="8/5 6/5")
    alice.dm.say("play", level="easy")
    alice.dm.press("Give it up")
    assert alice.dm.boards[0].shows("alice concedes")
    assert alice.dm.say("leaderboard").shows("Computer (easy)", "0 won, 1 lost")


def test_an_admin_can_cancel_a_match_unless_they_play_in_it(stage, rig, bob, carol):
    alice, root = (stage.player(rig, name, admin=True) for name in ("alice", "root"))
    start_match(alice, bob)
    assert not any(player.say("games").button("Cancel") for player in (alice, carol))
    root.say("games")
    root.press("Cancel 1")
    root.press("Cancel the match")
    assert bob.board.shows("An admin cancelled this match")
    assert bob.say("leaderboard").shows("no rated result")
