"""A ban closes every way into one community's games, and decides no match for anyone's gain."""

import pytest

from bot.core.clocks import DAY, HOUR
from bot.core.people import Chat
from bot.engine import Refusal
from bot.features.moderation.actions import bans, log
from bot.features.moderation.commands.term import cut_name, read_hours
from bot.features.tournament.actions import queries
from bot.features.tournament.model.standings import standings
from bot.features.tournament.screens.summary import CALL, JOIN
from tests.features.rating.test_results_that_stand import LOUNGE, record
from tests.features.tournament.evening import Evening, told
from tests.postgres import everything
from tests.world import start_match, win

from .helpers import admin, ask_to_void, ban, forget

BANNED = "An admin has banned you from this community's games"


async def tournament(world):
    return (await queries.find(world.app.store, 1)).tournament


async def test_a_ban_asks_first_is_posted_and_logged_and_runs_out(world, root, alice, bob):
    await root.at(LOUNGE).say("/club")
    await root.at(LOUNGE).press("Results here")
    await root.say("/ban", other=bob)
    assert root.last.rows == [["1 day", "✓ 7 days", "30 days", "for good"], ["Confirm", "Cancel"]]
    assert not (await bob.say("/play")).notes
    await root.press("1 day")
    question = told(root, "Term: 1 day")
    await root.press("Confirm")
    said = "🚫 Root banned Bob from this community's games (until 2027-01-16 08:00 UTC)."
    assert (told(alice, said).pinged, told(alice.at(LOUNGE), said).pinged) == ([bob.id], [])
    assert "done already" in (await root.press("Confirm", question)).said
    await alice.press("Admins' log")
    assert alice.last.text == f"Admins' log\n15 Jan 2027 · {said}"
    await world.restart(down_for=DAY - 1)
    assert (await bob.say("/play")).said == f"{BANNED} until 2027-01-16 08:00 UTC."
    await world.wait(HOUR)
    await start_match(bob, alice)
    await alice.say("/ban")
    assert said in alice.last.text
    assert not await world.app.store.reader.fetch("SELECT 1 FROM bans")


async def test_every_way_in_is_closed_here_and_none_elsewhere(world, root, alice, bob, carol):
    await win(alice, bob)
    result = bob.board
    await bob.say("/invite", other=carol)
    await alice.say("/play", other=bob)
    await bob.at(LOUNGE).say("/play")
    away = Chat("discord", "other", "other")
    await start_match(bob.at(away), carol.at(away))
    await bob.dm.say("/invite")
    await carol.dm.say("/invite")
    code = (await world.stored()).code
    await ban(root, bob, "forever")
    states = [(await world.stored(number)).status for number in range(2, 7)]
    assert states == ["cancelled", "cancelled", "cancelled", "live", "waiting"]

    for text in "/play", "/play easy", "/invite", "/join", f"/join {code}", "/tournament knockout":
        assert (await bob.say(text)).said == f"{BANNED}.", text
    assert BANNED in (await bob.press("Rematch", result)).said
    await carol.say("/play")
    assert BANNED in (await bob.press("Accept")).said
    for answer in (
        await alice.press("Rematch", result),
        await alice.say("/play", other=bob),
        await alice.say("/play @bob"),
        await alice.say("/invite", other=bob),
    ):
        assert answer.said == "That player is banned from this community's games."
    evening = await Evening(world, 2).open()
    assert BANNED in (await bob.press("Join", evening.poster)).said
    await root.say("/tournament", other=bob)
    await root.press("Add", root.last)
    assert "That player is banned" in (await root.press("Confirm", root.last)).said
    assert not (await bob.dm.say(f"/join {code}")).notes


async def test_a_ban_outlasts_forget_even_between_the_question_and_its_answer(world, root, alice, bob):
    await ban(root, alice)
    await root.say("/ban", other=bob)
    question = root.last
    for user in alice, bob:
        await forget(user)
    await root.press("Confirm", question)
    await forget(root)
    assert [name for name in ("alice", "bob", "root") if name in everything(world.settings.database).lower()] == []
    for user in alice, bob:
        assert BANNED in (await user.say("/play")).said
    await root.say("/ban")
    assert root.last.text.count("A former player · until") == 2
    await root.press("Lift 1")
    await root.press("Confirm")
    assert (bool((await alice.say("/play")).notes), bool((await bob.say("/play")).notes)) == (True, False)


async def test_only_an_admin_of_this_community_bans_and_lifts_and_never_their_own(world, root, alice, bob):
    assert "Only an admin" in (await ban(alice, bob)).said
    assert "cannot ban yourself" in (await ban(root, root)).said
    assert "use /block" in (await ban(root.dm, bob)).said
    await admin(alice).say("/ban", other=bob)
    alice.platform.admins.remove(alice.id)
    assert "Only an admin" in (await alice.press("Confirm")).said

    await ban(root, admin(alice))
    await ban(root, alice, "2 weeks")
    await alice.say("/ban")
    assert "1. Alice · until 2027-01-29 08:00 UTC\n\n" in alice.last.text
    assert "your own ban" in (await alice.press("Lift 1")).said
    await root.say("/ban")
    await root.press("Lift 1")
    question = root.last
    assert "has been lifted" in (await root.at(Chat("discord", "other", "other")).press("Confirm", question)).said
    await root.press("Confirm")
    assert told(bob, "✅ Root lifted the ban on Alice.")
    assert "has been lifted" in (await root.press("Confirm", question)).said


async def test_a_ban_follows_its_group_to_a_new_id(world):
    root, bob = admin(world.user("root", "telegram")), world.user("bob", "telegram")
    await bob.say("/play")
    await root.say("/ban @bob на 3 дня")
    await root.press("Confirm")
    await world.app.router.chat_moved(root.chat, "big")
    moved = bob.at(Chat("telegram", "big", "big"))
    assert "until 2027-01-18" in (await moved.say("/play")).said
    await moved.say("/ban")
    assert "Root banned Bob" in moved.last.text


async def test_the_bans_and_the_log_are_bounded_and_paged(world, root, monkeypatch):
    monkeypatch.setattr(bans, "MOST_BANS", 9)
    monkeypatch.setattr(log, "MOST_ENTRIES", 6)
    answers = [await ban(root, world.user(f"pest{number}")) for number in range(10)]
    assert "9 players are banned here" in answers[-1].said
    await root.say("/ban")
    await root.press("▶")
    assert root.last.labels == ["Lift 9", "◀", "Admins' log"]
    await root.press("Admins' log")
    await root.press("▶")
    assert (root.last.text.count("🚫"), "banned Pest3" in root.last.text) == (1, True)


async def test_a_match_in_progress_is_played_out_so_neither_player_escapes_a_loss(world, root, bob):
    await start_match(bob, root)
    await root.say("/ban", other=bob)
    assert ("played to the end: 1" in root.last.text, "/games" in root.last.text) == (True, False)
    await root.press("Confirm")
    assert (await world.stored()).is_live
    await world.set_position("1:1 / 12:15", (2, 1))
    assert ((await record(bob))[1:], (await record(root))[1:]) == ((1, 0), (0, 1))


@pytest.mark.parametrize("between_games", [True, False])
async def test_a_money_session_ends_after_its_game(world, root, alice, bob, between_games):
    await start_match(alice, bob, "money")
    if not between_games:
        await root.say("/ban", other=bob)
        assert "/games can cancel" in root.last.text
        await root.press("Confirm")
    await world.set_position("1:1 / 12:15", (2, 1))
    if between_games:
        await ban(root, bob)
    assert ((await world.stored()).status, (await record(bob))[1:]) == ("finished", (0, 1))
    assert "The session has ended" in alice.board.text


async def test_an_entrant_finishes_their_match_and_is_then_withdrawn(world, root):
    evening = await Evening(world, 4).start()
    ann, ben, cat, dan = evening.users
    await ban(root, ann)
    assert await evening.pairs() == ["ann dan", "ben cat"]
    assert BANNED in (await evening.direct("Cancel the tournament", "Confirm")).said
    await evening.lose(dan, cat)
    assert (await record(ann))[1:] == (1, 0)
    assert evening.users[(await tournament(world)).champion] is ben


async def test_a_sign_up_loses_a_banned_entrant_who_can_join_again_afterwards(world, root):
    evening = await Evening(world, 3).open()
    await ban(root, evening.users[1], "1 hour")
    assert (await tournament(world)).active == [0, 2]
    await world.wait(HOUR)
    await evening.users[1].press("Join", evening.poster)
    assert (await tournament(world)).active == [0, 1, 2]


async def test_a_league_loses_a_banned_players_results_until_they_come_back(world, root):
    evening = await Evening(world, 4).start("league 5")
    ann, ben, cat, _ = evening.users
    for winner in ben, cat:
        await winner.say("/report 5-3", other=ann)
        await ann.press("Confirm")
    await root.say("/ban 1 hour", other=ben)
    assert "Their results leave the table" in root.last.text
    await root.press("Confirm", root.last)
    assert {each.entrant: each.points for each in standings(await tournament(world))} == {2: 2, 0: 1, 3: 0, 1: 0}
    await ask_to_void(root, 2)
    assert "Its league waits for this match again" in root.last.text
    await root.press("Confirm", root.last)
    await world.wait(HOUR)
    await ben.press(token=JOIN(1, CALL))
    assert {each.entrant: each.points for each in standings(await tournament(world))} == {1: 2, 0: 1, 2: 0, 3: 0}
    assert len((await tournament(world)).unsettled) == 5


@pytest.mark.parametrize(
    ("text", "name", "hours"),
    [
        ("@bob7d", "@bob7d", 168),
        ("bob for a month", "bob", 720),
        ("12h @bob", "@bob", 12),
        ("@bob, for good", "@bob", 0),
        ("@bob на 2 недели", "@bob", 336),
        ("@bob навсегда", "@bob", 0),
        ("@ali'yi 3 GÜNLÜĞÜNE", "@ali", 72),
        ("@ali bir hafta", "@ali", 168),
        ("@ali برای ۳ روز", "@ali", 72),
        ("@ali برای همیشه", "@ali", 0),
        ("3 days", "", 72),
    ],
)
def test_a_term_is_typed_in_any_language(text, name, hours):
    found, words = cut_name(text, is_named=False)
    assert (found, read_hours(words)) == (name, hours)


@pytest.mark.parametrize("text", ["3", "1m", "cheating", "0 days", "-1 day", "6 years", "2 forever", "1 day 2 hours"])
def test_a_term_is_never_guessed(text):
    with pytest.raises(Refusal, match=r"as a term|from an hour"):
        read_hours(text)


async def test_a_banned_member_is_promised_no_board(world):
    root, sam = admin(world.user("root", "telegram")), world.user("sam", "telegram")
    await ban(root, sam)
    for words in "/invite", "/join":
        assert "banned you" in (await sam.say(words)).said
    assert not sam.dm.messages
