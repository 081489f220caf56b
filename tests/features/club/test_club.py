"""/club, /games and /history."""

import pytest

from bot.core.people import Chat
from bot.formats import read_match
from tests.features.tournament.evening import Evening, told
from tests.world import start_match, win

pytestmark = pytest.mark.usefixtures("quick_posters")

LOUNGE = Chat("discord", "lounge", "club")


@pytest.fixture
def root(world):
    user = world.user("root")
    user.platform.admins.add(user.id)
    return user


async def choose(admin, *labels):
    await admin.say("/club")
    for label in labels:
        answer = await admin.press(label, admin.last)
    return answer


async def test_only_an_admin_changes_anything(root, alice):
    assert "Only an admin" in (await alice.say("/club")).said
    assert "/settings" in (await root.dm.say("/club")).said
    await root.say("/club")
    root.platform.admins.clear()
    settings = [label for label in root.last.labels if label != "Export"]  # Any member may export.
    assert all(["Only an admin" in (await root.press(label)).said for label in settings])


async def test_matches_are_kept_to_the_chosen_chats_and_their_threads(root, alice, bob):
    await alice.say("/play")
    await choose(root.at(LOUNGE), "Matches only here")
    for answer in (
        await bob.press("Accept"),
        *[await bob.say(c) for c in ("/play", "/play easy", "/tournament swiss")],
    ):
        assert answer.said == "The admins keep matches to these chats: #lounge"
    for chat in (LOUNGE, Chat("discord", "side", "club", parent="lounge"), bob.dm.chat):
        assert not (await bob.at(chat).say("/play easy")).notes
    await choose(root, "Allow matches here", "No matches here", "Matches anywhere")
    assert not (await bob.press("Accept")).notes


async def test_an_accepted_challenge_goes_to_a_thread_and_its_result_comes_back(world, root, alice, bob):
    await choose(root, "Threads on")
    await start_match(alice, bob)
    (thread,) = root.platform.threads
    assert ("played in a thread of its own" in alice.last.text, alice.last.rows) == (True, [])
    assert told(alice.at(thread), "your match starts here").pinged == [alice.id, bob.id]
    await alice.say("/games")
    assert "your turn · #thread-1" in alice.last.text
    await bob.at(thread).say("/resign")
    await bob.at(thread).press("Concede")
    assert "Bob concedes" in alice.last.text
    await alice.at(thread).press("Rematch")
    await bob.at(thread).press("Accept")
    assert (await world.stored()).chat == thread


async def test_without_the_permission_a_match_stays_and_the_lack_is_named(root, alice, bob):
    root.platform.allows_threads = False
    await choose(root, "Threads on")
    assert "Create Public Threads" in root.last.text
    await start_match(alice, bob)
    assert told(alice, "This match is played here. To give each match a thread")
    assert not (await alice.press("8→5")).notes


async def test_results_and_champions_go_to_the_results_chat(world, root, alice, bob):
    lounge = root.at(LOUNGE)
    await choose(lounge, "Results here")
    await win(bob, alice, "3")
    await win(alice.at(LOUNGE), bob.at(LOUNGE))
    await (await Evening(world, 2).start()).finish()
    assert [m.text.splitlines()[0] for m in lounge.messages[1:] if m.text[0] in "🎲🏆"] == [
        "🎲 Bob beat Alice · conceded at 0 : 0 · Backgammon, match to 3 points",
        "🎲 Ann beat Ben 3 : 0 · conceded · Backgammon, single game · tournament",
        "🏆 Ann is the champion of Knockout tournament!",
    ]


async def test_a_chat_that_refuses_the_bot_cannot_be_chosen_for_results(root):
    lounge = root.at(LOUNGE)
    await lounge.say("/club")
    root.platform.closed.add("lounge")
    assert "I could not post here" in (await lounge.press("Results here")).said
    await root.say("/club")
    assert "Results are posted in: no chat" in root.last.text


async def test_the_loss_of_the_results_chat_is_told_once(root, alice, bob):
    await choose(root.at(LOUNGE), "Results here")
    root.platform.closed.add("lounge")
    for _ in range(2):
        await win(alice, bob)
    assert told(root, "The results chat is gone")
    await root.say("/club")
    assert "Results are posted in: no chat" in root.last.text


async def test_results_are_not_posted_again_when_their_group_gets_a_new_id(world):
    ann, ben = (world.user(name, "telegram") for name in ("ann", "ben"))
    ann.platform.admins.add(ann.id)
    await choose(ann.at(Chat("telegram", "club", "club", topic="7")), "Results here")
    await win(ann, ben)
    await world.app.router.chat_moved(ann.chat, "super")
    await world.settle()
    assert not [message for message in ann.platform.messages.values() if message.chat.id == "super"]


async def test_default_terms_stand_in_for_the_last_choice(root, alice):
    await choose(root, "Default terms", "Long nardy", "To 3")
    assert "Default terms: each chat's last choice" in root.last.text
    await root.press("Always start from these")
    await alice.say("/play nard 31")
    for command in ("/play", "/tournament swiss"):
        await alice.say(command)
        assert "Long nardy, match to 3 points" in alice.last.text
    await choose(root, "Default terms", "Use each chat's last choice")
    assert "Default terms: each chat's last choice" in root.last.text


async def test_who_may_direct(root, alice, bob):
    await root.say("/club", other=alice)
    assert "opened by: admins, Alice" in root.last.text
    assert "only admins, and the directors" in (await bob.say("/tournament swiss")).said
    assert not any([(await user.say("/tournament swiss")).notes for user in (root, alice)])
    await choose(root, "Directors", "Remove Alice")
    assert (await alice.say("/tournament swiss")).notes
    await root.press("Anyone")
    assert not (await bob.say("/tournament swiss")).notes


async def test_the_clubs_time_zone_reads_and_shows_a_start(root, alice):
    assert "do not know the time zone" in (await root.say("/club Moon")).said
    await root.say("/club europe/moscow")
    await alice.say("/tournament swiss 20:00")
    await alice.press("Post")
    assert "It starts on Fri 15 Jan, 20:00 Europe/Moscow." in alice.last.text


async def test_a_new_season_starts_ratings_afresh_and_keeps_the_old_table(world, root, alice, bob):
    assert "no rated result yet" in (await choose(root, "New season", "Start the new season")).said
    await win(alice, bob)
    await choose(root, "New season")
    question = root.last
    await root.press("Start the new season")
    assert "Season 2 has already begun" in (await root.press("Start the new season", question)).said
    assert told(alice, "Season 2 has begun")
    await alice.say("/stats")
    assert ("in season 2 yet" in alice.last.text, "Backgammon\nBob 1 : 0" in alice.last.text) == (True, True)
    world.now += 60
    await win(bob, alice)
    await alice.say("/leaderboard")
    assert "Season 2\n🥇 Bob 1510?\n\u2003 1 won, 0 lost" in alice.last.text
    await alice.press("Hard")
    assert "Export" in alice.last.labels  # The table is empty, but a past season is not.
    await alice.press("People")
    await alice.press("Season 1")
    assert "Season 1\n🥇 Alice 1510? ◂\n\u2003 1 won, 0 lost" in alice.last.text
    await bob.say("/stats")
    assert bob.last.screen.picture.alt == "A graph of the rating, from 1500 to 1510."


async def test_an_admin_sees_and_cancels_the_whole_communitys_matches(world, root, alice):
    for number in range(8):
        await world.user(f"p{number}").at(Chat("discord", f"room{number}", "club")).say("/play easy")
    await world.user("zed", group="elsewhere").say("/play easy")
    await alice.say("/games")
    assert "P0" not in alice.last.text
    await root.say("/games")
    assert "1. P0 – Computer (easy) · 0 : 0 · #room0" in root.last.text
    await root.press("▶")
    assert root.last.labels == ["Cancel 7", "Cancel 8", "◀"]
    await root.press("Cancel 8")
    await root.press("Cancel the match")
    assert (await world.stored(8)).status == "cancelled"


async def test_history_lists_a_players_matches_or_the_communitys(world, alice, bob, carol):
    for loser in (bob, bob, bob, bob, carol):
        world.now += 60
        await win(alice, loser)
    elsewhere = Chat("discord", "far", "far")
    await win(carol.at(elsewhere), alice.at(elsewhere))
    await alice.say("/history")
    assert (
        alice.last.text.splitlines()[1]
        == "1. Alice beat Carol 1 : 0 · conceded · Backgammon, single game · 15 Jan 2027"
    )
    await alice.press("▶")
    assert alice.last.rows == [["Review 5", "Export 5"], ["◀", "Everyone's"]]
    await bob.say("/history @carol")
    assert bob.last.labels == ["Review 1", "Export 1", "Everyone's"]
    await world.user("newcomer").say("/history")
    assert "everyone here" in bob.last.text
    await carol.dm.say("/history")
    assert ("Carol beat Alice" in carol.dm.last.text, len(carol.dm.last.rows)) == (True, 2)
    assert "only your own" in (await carol.dm.say("/history", other=alice)).said


async def test_a_communitys_match_is_open_to_its_members_and_to_nobody_else(world, alice, bob, carol):
    await start_match(alice, bob)
    await alice.say("/move 8/5 6/5")
    await bob.say("/resign")
    await bob.press("Concede")
    await carol.say("/history")
    listing = carol.last
    await carol.press("Export 1")
    assert read_match(carol.last.screen.file.data).names == ("Alice", "Bob")
    assert not (await carol.press("Review 1")).notes
    for label in ("Review 1", "Export 1"):
        assert "not playing in this match" in (await carol.dm.press(label, listing)).said
