"""Telegram's allowance of 20 requests a minute, and users who flood."""

import random

import pytest

from .reading import next_button, seat_to_act
from .stage import Stage, start_match


@pytest.fixture
def stage(tmp_path):
    with Stage(tmp_path, rationed=True) as running:
        yield running


def pair(stage, names, chat="club"):
    players = [stage.player(stage.telegram, name, chat) for name in names]
    start_match(*players)
    return players


def test_two_brisk_games_in_a_group_meet_no_429_and_every_tap_is_answered_at_once(stage):
    telegram, chance = stage.telegram, random.Random(1)
    games = [pair(stage, names) for names in (("alice", "bob"), ("carol", "dave"))]
    boards = [board.id for board in games[0][0].boards]
    with stage.clock_stopped():
        for _ in range(130):
            for players, board_id in zip(games, boards, strict=True):
                (board,) = [message for message in players[0].boards if message.id == board_id]
                # An answer that waited for the allowance would never come.
                assert players[seat_to_act(board)].press(next_button(board, chance), board).toast
            stage.hurry(1)
    assert len(telegram.requests("editMessageMedia")) >= 34
    assert not telegram.errors


def test_a_429_pauses_its_own_chat_only_which_then_gets_its_newest_state(stage, caplog):
    telegram = stage.telegram
    (alice, _), (carol, _) = pair(stage, ("alice", "bob")), pair(stage, ("carol", "dave"), "other")
    with stage.clock_stopped():
        stage.hurry(15)
        telegram.inject("editMessageMedia", 429, retry_after=25)
        alice.press("8→5")
        telegram.wait_for(lambda: "throttled for 25 s" in caplog.text)
        assert "catch up in" in alice.press("6→5").toast
        carol.press("8→5")
        assert carol.sees("So far: 8/5")
        edits = alice.board.edits
        stage.hurry(26)
        assert alice.sees("press Done").edits == edits + 1


def test_a_user_who_mashes_is_slowed_and_nobody_else(stage, rig, alice, bob, carol, monkeypatch):
    monkeypatch.setattr("bot.messaging.flood._PER_SECOND", 1e-6)
    start_match(alice, bob)
    stage.world.patient = False
    board = alice.board
    mashed = [rig.press("carol", board, "8→5", wait=False) for _ in range(60)]
    rig.press("alice", board, "8→5")
    assert alice.sees("So far: 8/5")
    # Thirty are heard, three wait their turn, and the rest are refused.
    rig.wait_for(lambda: sum(bool(result.toast) for result in mashed) == 57)
    assert sum("too fast" in (result.toast or "") for result in mashed) == 27


def test_a_flood_of_commands_leaves_the_groups_allowance_to_the_game(stage):
    telegram = stage.telegram
    alice, _ = pair(stage, ("alice", "bob"))
    with stage.clock_stopped():
        stage.hurry(15)
        before = stage.world.handled
        for _ in range(25):
            telegram.command("carol", "club", "help", wait=False)
        telegram.wait_for(lambda: stage.world.handled == before + 25)
        alice.press("8→5")
        for _ in range(3):
            stage.hurry(1)
        assert alice.sees("So far: 8/5")
        assert len(alice.messages) <= 5
    stage.hurry(60)


def test_a_rush_of_private_chats_keeps_to_the_whole_bots_rate(stage):
    with stage.clock_stopped():
        answers = [stage.telegram.command(f"user{n}", f"dm:user{n}", "help", wait=False) for n in range(100)]
        stage.telegram.wait_for(lambda: stage.hurry(0.04) or all(answer.acknowledged for answer in answers))
    assert not stage.telegram.errors
