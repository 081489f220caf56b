"""Leaderboards, dice that can be checked, languages, settings and privacy."""

import json
import re
import subprocess

from .installed import NARDBOT
from .stage import bear_off, start_match


def win(winner, loser):
    start_match(winner, loser)
    bear_off(winner)


def test_a_result_reaches_its_own_communitys_tables_only(stage, rig, alice, bob):
    win(alice, bob)
    assert re.search(r"(?s)alice \**1510.*1 won, 0 lost · 1 point · ▲1.*bob \**1490", alice.say("leaderboard").text)
    alice.press("This month")
    assert alice.sees("This month", "alice", "+10")
    stats = bob.say("stats", player="alice")
    assert stats.image
    assert stats.shows("Rating 1510", "Head to head", "bob 1 : 0")
    rig.chat("elsewhere", server="other")
    assert not bob.at("elsewhere").say("leaderboard").shows("alice")
    assert not bob.at("elsewhere").say("stats", player="alice").image


def test_a_reported_score_counts_once_it_is_confirmed(alice, bob):
    assert alice.say("report", opponent="bob", score="۳–۵", game="tavla").shows("bob beat alice", "Tavla")
    bob.press("Confirm")
    assert bob.sees("has confirmed it", "1522")


def test_an_admin_voids_a_result_and_bans_its_winner(stage, rig, alice, bob):
    root = stage.player(rig, "root", admin=True)
    win(alice, bob)
    root.say("history")
    root.press("Void")
    root.press("Confirm")
    assert bob.sees("voided by root", "Ratings corrected")
    assert root.say("ban", player="alice", term="3 days").shows("3 days")
    root.press("Confirm")
    assert bob.sees("root banned")
    assert alice.say("play").shows("has banned you")


def test_a_pairs_eleventh_match_in_a_day_is_unrated(alice, bob):
    for _ in range(11):
        win(alice, bob)
    assert [board.shows("Unrated") for board in alice.boards] == [False] * 10 + [True]


def test_the_dice_proof_holds_and_a_tampered_one_is_rejected(stage, alice, bob, tmp_path):
    stage.world.dice.script, stage.world.dice.seed = [], None
    commitment = re.search(r"🔒\W*([0-9a-f]{16})", alice.say("play", opponent="bob").text)[1]
    bob.say("fair", word="zara")
    bob.press("Accept")
    assert alice.say("fair").shows(commitment, "stays secret")
    alice.say("resign")
    alice.press("Concede")
    shown = alice.say("fair")
    assert shown.shows(commitment, "Seed:", "Your doubles", "could still foresee")
    proof = json.loads(*shown.files.values())
    assert (proof["commitment"][:16], proof["words"]) == (commitment, ["", "zara"])

    def verify(fields):
        (tmp_path / "proof.json").write_text(json.dumps(fields))
        return subprocess.run([NARDBOT, "verify", tmp_path / "proof.json"], capture_output=True, text=True)

    assert verify(proof).returncode == 0
    tampered = verify(proof | {"rolls": str(int(proof["rolls"][0]) % 6 + 1) + proof["rolls"][1:]})
    assert (tampered.returncode, "Roll 1" in tampered.stderr) == (1, True)


def is_russian(text):
    return bool(re.search("[а-яА-Я]{3}", text))


def test_the_language_follows_the_client_unless_settings_say_otherwise(stage, rig):
    ivan = stage.player(rig, "ivan", locale="ru").dm
    assert is_russian(ivan.say("play", level="easy", game="long-nardy").text)
    assert "нарды" in ivan.board.text.lower()
    settings = ivan.say("settings")
    ivan.press(settings.buttons[0].label)
    ivan.press("English")
    assert ivan.sees("Your settings", "Language: English")
    assert not is_russian(ivan.say("board").text)


def test_a_groups_board_uses_the_groups_setting(stage, rig, alice, bob):
    root = stage.player(rig, "root", admin=True)
    root.say("settings")
    for label in ("This group's boards", "🌐 Language: automatic", "Русский"):
        root.press(label)
    assert is_russian(alice.say("play", opponent="bob").text)


def test_commands_are_offered_in_russian(stage):
    play = next(command for command in stage.discord.commands if command["name"] == "play")
    game = play["options"][1]
    names = [play["name_localizations"], play["description_localizations"], game["name_localizations"]]
    assert all(is_russian(name["ru"]) for name in [*names, *(c["name_localizations"] for c in game["choices"])])
    assert all(is_russian(command["description"]) for command in stage.telegram.commands["ru"])


def test_settings_change_by_buttons_and_obey_only_their_owner(stage, rig, alice, bob):
    menu = alice.say("settings")
    if rig is stage.telegram:  # on Discord nobody else can see it
        assert "belongs to someone else" in bob.press("Quick play", menu).toast
    alice.press("Quick play: off")
    start_match(alice, bob)
    alice.press("8→5")
    alice.press("6→5")
    assert bob.board.shows("bob to roll")


def test_forget_ends_a_players_matches_and_leaves_their_opponents_results(alice, bob):
    win(alice, bob)
    start_match(alice, bob)
    bob.say("forget")
    bob.press("Delete my data")
    assert bob.sees("Your data is deleted")
    assert alice.board.shows("A former player concedes")
    table = alice.say("leaderboard")
    assert (table.shows("alice", "1 won"), table.shows("bob")) == (True, False)
