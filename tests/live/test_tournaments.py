"""Tournaments through the real libraries."""

from tests.chatrig import DiscordRig, TelegramRig

from .installed import nardbot
from .tournament_trial import TournamentTrial


def test_a_swiss_and_a_knockout_run_to_the_end_through_kills_with_flood_limits_on(tmp_path):
    with DiscordRig() as discord, TelegramRig() as telegram, nardbot(tmp_path, discord, telegram) as bot:
        trial = TournamentTrial(bot, tmp_path / "nardbot.db")
        trial.run(kill_after=(2, 8))
    assert (trial.found["kills within a Swiss round"], trial.found["kills between Swiss rounds"]) == (1, 1)


def test_a_name_stays_text_and_a_start_is_in_the_readers_zone_where_that_can_be(stage, rig, alice):
    name = "<b>*x*</b> @everyone [a](b)"
    alice.say("tournament", format="swiss", name=name, start="2027-01-15 20:00 UTC+3")
    alice.press("Post", alice.sees("Fri 15 Jan, 20:00"))
    sign_up = alice.sees(where=lambda message: message.button("Join"))
    assert (name in sign_up.text.translate(dict.fromkeys(map(ord, "\\\u200b\u2060"))), sign_up.pinged) == (True, [])
    assert ("<t:1800032400:F>" if rig is stage.discord else "Fri 15 Jan, 20:00 UTC+03:00") in sign_up.text


def test_without_the_permission_for_threads_no_request_is_refused(stage):
    stage.discord.chat("club", deny={"create_threads"})
    alice, bob = (stage.player(stage.discord, name) for name in ("alice", "bob"))
    assert alice.say("tournament", format="knockout").shows("Create Public Threads")
    for player, label in ((alice, "Join"), (bob, "Join"), (alice, "Start")):
        player.press(label)
    assert alice.board.shows("alice to play")


def test_a_player_with_no_private_chat_is_led_to_one_and_meanwhile_plays_in_the_group(stage):
    alice, bob = (stage.player(stage.telegram, name) for name in ("alice", "bob"))
    alice.dm.say("start")
    alice.say("tournament", format="knockout")
    assert (alice.press("Join").link, bob.press("Join").link) == (None, "https://t.me/rig_bot?start=tournament-1")
    alice.press("Start")
    assert alice.dm.board.shows("alice to play 3-1")
    assert (bob.board.shows("alice to play"), "bob" in bob.sees("your match starts here").pinged) == (True, True)
    assert all("initiate" in reason for reason in stage.excuse(stage.telegram))
    stage.act(stage.telegram, lambda: stage.telegram.say("bob", "dm:bob", "/start tournament-1", wait=False))
    assert bob.dm.sees("You are in Knockout tournament")
