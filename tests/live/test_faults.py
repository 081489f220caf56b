"""The platforms' faults, through the whole bot: the move is kept, and its board arrives."""

import pytest

from bot.core.uptime import RETURN_SECONDS

from .stage import bear_off, start_match

EDIT = "callback|editMessageMedia"


def pair(stage, rig, chat="club"):
    alice, bob = (stage.player(rig, name, chat) for name in ("alice", "bob"))
    start_match(alice, bob)
    return alice, bob


@pytest.mark.parametrize("applied", [False, True], ids=["before the edit", "after the edit took effect"])
def test_a_server_error_delays_the_board_and_doubles_nothing(stage, rig, alice, bob, applied):
    start_match(alice, bob)
    rig.inject(EDIT, 502, applied=applied)
    rig.press("alice", alice.board, "8→5", wait=False)
    rig.wait_for(lambda: any(call.injected for call in rig.requests(EDIT)))
    stage.hurry(1.1)
    assert alice.sees("So far: 8/5.")
    stage.settle()
    assert len(alice.messages) == 1
    assert all("already been acknowledged" in reason for reason in stage.excuse(rig))


def test_a_deleted_board_is_posted_again(stage, rig, alice, bob):
    start_match(alice, bob)
    rig.delete(alice.board)
    alice.say("move", play="8/5 6/5")
    assert bob.board.shows("bob to roll")
    assert len(stage.excuse(rig)) == 1


def test_an_expired_interaction_keeps_its_move(stage):
    alice, _ = pair(stage, stage.discord)
    stage.discord.inject("callback", 404, code=10062)
    stage.discord.press("alice", alice.board, "8→5", wait=False)
    assert alice.sees("So far: 8/5")


def test_a_tap_made_while_the_gateway_is_down_is_played(stage):
    alice, _ = pair(stage, stage.discord)
    stage.discord.drop_gateway()
    alice.press("8→5")
    assert alice.board.shows("So far: 8/5")


def test_a_match_goes_on_where_discord_grants_no_permissions(stage):
    stage.discord.chat("club", deny={"view", "send", "attach"})
    alice, bob = (stage.player(stage.discord, name) for name in ("alice", "bob"))
    start_match(alice, bob, length=3)
    bear_off(alice)
    assert bob.board.shows("game 2")


def test_a_missing_permission_is_tried_once_and_explained_at_the_next_tap(stage):
    alice, _ = pair(stage, stage.discord)
    stage.discord.chat("club", deny={"send"})
    stage.restart()
    for hours in (1, 35, 12):
        stage.wait(hours * 3600)
    assert stage.excuse(stage.discord) == ["Missing Permissions"]
    alice.press("8→5")
    assert alice.sees("An admin needs to")
    assert alice.board.shows("So far: 8/5")


def test_an_archived_thread_is_reopened_and_a_locked_one_left_alone(stage):
    discord = stage.discord
    discord.chat("table", thread_of="club")
    alice, _ = pair(stage, discord, "table")
    discord.chat("table", archived=True)
    stage.restart()
    stage.wait(RETURN_SECONDS + 3600)
    assert (discord.chat("table").archived, alice.board.pinged) == (False, ["alice"])
    discord.chat("table", archived=True, locked=True)
    for hours in (35, 12):
        stage.wait(hours * 3600)
    assert stage.excuse(discord) == ["Thread is locked"]


@pytest.mark.parametrize("announced", [True, False])
def test_a_telegram_group_that_kicked_the_bot_is_not_retried(stage, announced):
    telegram = stage.telegram
    alice, _ = pair(stage, telegram)
    telegram.remove_bot("alice", "club") if announced else telegram.chat("club", kicked=True)
    alice.dm.say("help")
    for hours in (1, 35, 12):
        stage.wait(hours * 3600)
    *in_the_group, in_private = stage.excuse(telegram)
    assert (len(in_the_group), "can't initiate" in in_private) == (0 if announced else 1, True)
    telegram.chat("club", kicked=False)
    alice.say("board")
    assert alice.board.shows("8→5")


def test_a_telegram_group_that_forbids_photos_is_told(stage):
    stage.telegram.chat("club", photos=False)
    alice = stage.player(stage.telegram, "alice")
    assert alice.say("play", level="easy").shows("An admin needs to")
    assert len(stage.excuse(stage.telegram)) == 1


@pytest.mark.parametrize("announced", [True, False])
def test_a_group_that_becomes_a_supergroup_keeps_its_match_and_ratings(stage, announced):
    telegram = stage.telegram
    telegram.chat("club", "group")
    alice, bob = pair(stage, telegram)
    bear_off(alice)
    start_match(alice, bob)
    telegram.migrate("club", announced)
    if not announced:
        stage.wait(3600)
        assert "upgraded" in stage.excuse(telegram)[0]
    alice.press("8→5")
    assert alice.board.shows("So far: 8/5")
    assert alice.say("leaderboard").shows("alice", "1 won")


def test_an_anonymous_admin_is_never_seated_and_an_edited_command_never_run(stage):
    telegram = stage.telegram
    stage.act(telegram, lambda: telegram.say("alice", "club", "/play easy", anonymous=True))
    telegram.edit_command("alice", "club", "/play easy")
    assert stage.player(telegram, "alice").say("games").shows("no unfinished matches")
    assert ["anonymously" in message.text for message in telegram.messages("club")] == [True, False]


def test_one_platforms_outage_does_not_stop_the_other(stage, rig):
    other = stage.telegram if rig is stage.discord else stage.discord
    alice, _ = pair(stage, rig)
    rig.inject(".", 503, times=10**6)
    rig.drop_gateway(1011) if rig is stage.discord else rig.end_poll()
    stage.world.patient = False
    carol = stage.player(other, "carol").dm
    carol.say("play", level="easy")
    carol.press("8→5")
    assert carol.sees("So far: 8/5")
    rig.clear_faults()
    rig.wait_for(lambda: rig.ready)
    alice.press("8→5")
    assert alice.sees("So far: 8/5")
