"""Playing from private chats, within a platform and between the two."""

import re

from .reading import seat_to_act
from .stage import bear_off, start_match

HOUR = 3600


def invite(player, **terms):
    return re.search(r"/join (\w+)", player.dm.say("invite", **terms).text)[1]


def test_discord_plays_telegram_to_the_end_across_a_restart(stage):
    alice, bob = stage.player(stage.discord, "alice").dm, stage.player(stage.telegram, "bob").dm
    code = invite(alice)
    assert alice.sees(f"https://t.me/rig_bot?start={code}")
    bob.say("start", payload=code)
    alice.press("8→5")
    assert alice.board.image != bob.board.image
    assert not bob.board.buttons

    stage.restart(down_for=HOUR)
    alice.press("6→5")
    alice.press("Done")
    bob.press("Roll")
    bob.say("move", play="24/13")
    assert seat_to_act(alice.board) == 0
    bear_off(alice)
    for player in (alice, bob):
        assert player.board.shows("alice wins 1 point", "Rating:", "Rematch")
    assert alice.say("leaderboard").shows("Invited play", "alice", "Anonymous")


def test_a_wrong_used_or_expired_code_is_refused(stage, alice, bob, carol):
    code = invite(alice)
    assert "no invitation with that code" in bob.dm.say("join", code="WRONGCODE").text
    assert "your own invitation" in alice.dm.say("join", code=code).text
    assert bob.dm.say("join", code=code.lower()).image
    assert "already been used" in carol.dm.say("join", code=code).text
    code = invite(alice)
    stage.wait(49 * HOUR)
    assert "expired" in carol.dm.say("join", code=code).text


def test_join_alone_pairs_two_who_are_waiting(alice, bob):
    assert alice.dm.say("join").shows("Looking for an opponent")
    bob.dm.say("join")
    assert alice.dm.board.shows("alice", "bob", "8→5")
    assert bob.dm.board.shows("alice", "bob")


def test_a_player_whose_dms_are_closed_is_told_and_the_code_stays_good(stage, rig, alice, bob):
    code = invite(alice)
    rig.user("bob", dms_open=False, started=False)
    assert "cannot write to you in private" in bob.say("join", code=code).text
    assert len(stage.excuse(rig)) == 1
    rig.user("bob", dms_open=True)
    assert bob.dm.say("join", code=code).image


def test_a_player_who_blocks_the_bot_is_left_alone_and_can_lose_on_time(stage, rig, alice, bob):
    bob.dm.say("join", code=invite(alice, pace="live"))
    alice.dm.say("move", play="8/5 6/5")
    rig.user("bob", dms_open=False, blocked=True)
    for minutes in (1, 3, 1):
        stage.wait(60 * minutes)
    assert alice.dm.sees("I cannot reach bob")
    assert len(stage.excuse(rig)) == 2  # the reminder, and one more try for the warning
    alice.dm.press("Claim the match")
    assert alice.dm.board.shows("bob ran out of time")


def test_a_telegram_groups_match_moves_to_dms_and_its_result_comes_back(stage):
    alice, bob = (stage.player(stage.telegram, name) for name in ("alice", "bob"))
    alice.dm.say("start")
    start_match(alice, bob)
    alice.press("Continue in DMs")
    link = bob.press("Continue in DMs").link
    assert all("can't initiate" in reason for reason in stage.excuse(stage.telegram))
    bob.dm.say("start", payload=link.partition("start=")[2])
    assert alice.board.shows("continues in private chats")
    bear_off(alice.dm)
    assert alice.board.shows("alice wins 1 point")
    assert alice.say("leaderboard").shows("alice", "1 won", "bob", "1 lost")
