"""Matches in groups and against the computer."""

import pytest

from bot.formats import read_match
from tests.features.match.recorded import dice_script, taps
from tests.patience import PATIENCE

from .reading import seat_to_act
from .stage import bear_off, start_match


def test_a_real_match_is_played_by_its_buttons(stage, alice, bob, shared):
    record = read_match((shared / "matches/galaxy_03.txt").read_bytes())
    *_, (_, _, final) = record.walk()
    stage.world.dice.script = dice_script(record)
    alice.say("play", opponent="bob", length=final.length)
    bob.press("Accept")
    for seat, label in taps(record):
        player = (alice, bob)[seat]
        player.say(label[1:]) if label.startswith("/") else player.press(label)
    assert stage.run(stage.world.stored()).match.score == final.score
    assert len(alice.boards) == final.number
    assert alice.board.shows(f"{final.score[0]} : {final.score[1]}", "wins the match", "Rematch")


def test_a_challenge_pings_its_opponent_who_alone_can_accept(alice, bob, carol):
    challenge = alice.say("play", opponent="bob")
    assert challenge.pinged == ["bob"]
    assert "for someone else" in carol.press("Accept").toast
    bob.press("Accept")
    assert ([message.pinged for message in alice.boards], seat_to_act(alice.board)) == ([["alice"]], 0)
    assert challenge.id not in [message.id for message in alice.messages]


def test_bad_taps_get_their_reasons_in_private_and_change_nothing(stage, rig, alice, bob, carol):
    start_match(alice, bob)
    board = alice.board
    assert "not playing" in carol.press("8→5").toast
    assert "not your turn" in bob.press("8→5").toast.lower()
    assert "do not recognise" in stage.act(rig, lambda: rig.press("alice", board, "8→5", False, "1:step:x")).toast
    assert [(message.text, message.edits) for message in rig.messages("club")] == [(board.text, board.edits)]
    alice.say("move", play="8/5 6/5")
    assert "earlier turn" in alice.press("8→5", board).toast


def test_simultaneous_and_repeated_taps_act_once(stage, rig, alice, bob, carol):
    challenge = alice.say("play")
    results = [rig.press(name, challenge, "Accept", wait=False) for name in ("bob", "carol")]
    rig.wait_for(lambda: all(result.acknowledged for result in results))
    assert sum("already been accepted" in (result.toast or "") for result in results) == 1
    alice.press("24→23")
    rig.repeat()
    alice.say("games")
    assert len(stage.run(stage.world.stored()).match.game.steps) == 1


def test_a_repeated_command_leaves_its_first_answer_alone(stage, rig, alice):
    challenge = alice.say("play")
    rig.repeat()
    alice.dm.say("help")
    for _ in range(4):
        stage.hurry(1)
    assert [(message.id, message.text) for message in alice.messages] == [(challenge.id, challenge.text)]


@pytest.mark.parametrize("name", ["@everyone @carol", "<b>**x**</b>", "שלום \u202eabc"])
def test_names_stay_text(stage, rig, bob, carol, name):
    alice = stage.player(rig, "alice", display=name)
    start_match(alice, bob)
    shown = alice.board.text.translate(dict.fromkeys(map(ord, "\\\u200b\u2060\u2068\u2069")))
    assert name.replace("\u202e", "") in shown
    assert alice.board.pinged == ["alice"]


def test_buttons_work_after_a_restart_and_days_later(stage, alice):
    alice.dm.say("play", level="easy")
    board = alice.dm.board
    stage.restart(down_for=5 * 24 * 3600)
    for label in ("8→5", "6→5", "Done"):
        alice.dm.press(label)
    assert alice.dm.board.id == board.id
    assert alice.dm.board.shows("8/5 6/5", "6-5", "Roll")


def test_the_next_game_posts_itself_and_the_last_offers_a_rematch(alice, bob):
    start_match(alice, bob, length=3)
    bear_off(alice)
    first, second = alice.boards
    assert (first.shows("wins 1 point"), first.rows, second.shows("game 2")) == (True, [], True)
    bob.say("resign")
    bob.press("Concede")
    bob.press("Rematch")
    assert alice.sees("challenges", "Accept").pinged == ["alice"]


def test_on_discord_a_tap_is_one_request_and_the_picture_is_described(stage, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.reply.PATIENCE", PATIENCE)
    discord = stage.discord
    discord.chat("table", thread_of="club")
    alice, bob = (stage.player(discord, name, "table") for name in ("alice", "bob"))
    start_match(alice, bob)
    before, old = len(discord.calls), alice.board
    assert alice.press("8→5").callback_type == 7
    assert len(discord.calls) == before + 1
    assert alice.board.image != old.image
    assert "24" in alice.board.alt
    assert "8/5 6/5" in discord.autocomplete("alice", "table", "move", play="8/5")


def test_on_telegram_each_topic_has_its_own_match_under_privacy_mode(stage):
    telegram = stage.telegram
    telegram.chat("club", "forum", bare_commands=False)
    bob = stage.player(telegram, "bob", username=None)
    for topic in (7, 8):
        stage.act(
            telegram, lambda topic=topic: telegram.say("alice", "club", "/play@rig_bot", topic=topic, reply_to="bob")
        )
        bob.press("Accept")
    assert [(board.topic, board.pinged) for board in bob.boards] == [(7, ["alice"]), (8, ["alice"])]
