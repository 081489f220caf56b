"""A reported score counts once its opponent confirms it, and until then changes nothing."""

import asyncio
import re

import pytest

from bot.core.clocks import DAY, HOUR
from bot.features.coach.commands.review import REVIEW
from bot.features.home.screens import EXPORT
from bot.features.report.actions import reporting
from tests.features.moderation.helpers import ban
from tests.features.rating.test_results_that_stand import LOUNGE, fetch, record, tables, undo
from tests.features.tournament.evening import told
from tests.world import win


async def agreed(reporter, opponent, words):
    answer = await reporter.say(f"/report {words}", other=opponent)
    assert not answer.notes, answer.notes
    return await opponent.press("Confirm")


async def test_a_confirmed_report_is_rated_marked_and_taken_back_as_any_result(world, root, alice, bob, carol):
    world.app.store.auto_review = True
    await alice.say("/report", other=bob, options={"score": "3-5"})
    asked = alice.last
    assert "Bob beat Alice 5 : 3 · Backgammon, match to 5 points" in asked.text
    assert asked.pinged == [bob.id]
    assert "own report" in (await alice.press("Confirm")).said
    for user in (carol, root):
        assert "Only Bob" in (await user.press("Confirm")).said
        assert "Only Bob" in (await user.press("Dispute")).said
    assert "who reported it" in (await bob.press("Withdraw")).said
    assert await fetch(world, "SELECT id FROM matches") == []

    await world.restart()
    await asyncio.gather(bob.press("Confirm", asked), bob.press("Confirm", asked))
    assert (await record(bob), await record(alice)) == ((1522.1, 1, 0), (1477.9, 0, 1))
    assert told(bob, "Bob has confirmed it").text.endswith("Rating: Alice 1478 (-22.1), Bob 1522 (+22.1)")
    assert "already confirmed" in (await bob.press("Dispute", asked)).said
    assert told(root.at(LOUNGE), "🎲 Bob beat Alice 5 : 3").text.endswith("reported")
    for command in ("/stats", "/leaderboard", "/history"):
        await bob.say(command)
        assert "reported" in bob.last.text
    assert not [label for label in bob.last.labels if re.match("Review|Export", label)]
    for answer in (
        await bob.press(token=REVIEW(1)),
        await bob.press(token=EXPORT(1)),
        await bob.say("/review"),
        await bob.say("/export"),
    ):
        assert "no moves" in answer.said
    assert "secret seed" in (await bob.say("/fair")).said
    assert await fetch(world, "SELECT kind FROM work WHERE kind IN ('auto-review', 'report')") == []

    assert await undo(world, 1)
    assert await tables(world) == ([], set())
    assert "reported" in told(root.at(LOUNGE), "❌ Bob beat Alice").text
    await agreed(bob, alice, "5-3")


async def test_it_is_worth_what_the_same_match_is_worth_here(world, alice, bob, carol):
    dave = world.user("dave")
    await win(alice, bob, "tavla 3")
    await agreed(carol, dave, "tavla 4-0 to 3")
    found = await fetch(world, "SELECT score, experience, points FROM standings WHERE period = '' AND wins = 1")
    assert len(found) == 2
    assert found[0][:2] == found[1][:2]


async def test_reports_and_played_matches_share_the_days_limits(world, alice, bob):
    await win(bob, alice)
    for number in range(10):
        await agreed(*((alice, bob) if number % 2 else (bob, alice)), "1-0 again")
    assert "count up to 10 a day" in alice.last.text
    await world.wait(DAY + 1)
    for _ in range(7):
        await agreed(alice, bob, "25-0 again")
    await agreed(alice, bob, "25-1")
    assert "Unrated: one player gains at most 150" in alice.last.text
    await agreed(alice, bob, "5-1 friendly")
    assert "it was a friendly" in alice.last.text


async def test_a_repeat_gets_its_reason(world, alice, bob):
    await alice.say("/report 5-3", other=bob)
    assert "still waiting for Bob" in (await alice.say("/report 5-3 again", other=bob)).said
    assert "Alice has already reported that" in (await bob.say("/report 3-5", other=alice)).said
    assert "another score" in (await bob.say("/report 5-3", other=alice)).said
    await bob.say("/report")
    await bob.press("Confirm 1")
    for reporter, words in ((alice, "@bob 5:3"), (bob, "Alice 3:5")):
        assert "already in /history" in (await reporter.say(f"/report {words}")).said
    assert (await record(alice))[1:] == (1, 0)
    await agreed(alice, bob, "5-3 again")
    assert (await record(alice))[1:] == (2, 0)


async def test_a_dispute_a_withdrawal_and_silence_change_nothing_and_are_limited(world, alice, bob):
    await alice.say("/report 5-0", other=bob)
    asked = alice.last
    await world.wait(47 * HOUR)
    assert alice.last.labels
    await world.wait(2 * HOUR)
    assert alice.last.text.endswith("Bob did not confirm it in time. Nothing has changed.")
    assert "not confirmed in time" in (await bob.press("Confirm", asked)).said
    await alice.say("/report 5-0", other=bob)
    await bob.press("Dispute")
    assert (alice.last.pinged, "Bob disputes it. Nothing" in alice.last.text) == ([alice.id], True)
    await alice.say("/report 5-0", other=bob)
    await alice.press("Withdraw")
    assert not any(message.labels for message in alice.messages)
    assert "try tomorrow" in (await alice.say("/report 5-0", other=bob)).said
    assert await fetch(world, "SELECT id FROM matches") == []
    await world.wait(8 * DAY)
    assert await fetch(world, "SELECT id FROM reports") == []


async def test_waiting_reports_are_bounded(world, alice, bob, carol, monkeypatch):
    monkeypatch.setattr(reporting, "MOST_IN_A_COMMUNITY", 6)
    said = [(await alice.say(f"/report @player{number} 5-0")).said for number in range(6)]
    assert (said[:5], "5 reports waiting" in said[5]) == ([""] * 5, True)
    await bob.say("/report 5-0", other=carol)
    assert "6 reports are waiting here" in (await bob.say("/report 5-0", other=alice)).said


async def test_someone_never_stored_is_named_by_username_in_any_language(world):
    ali, sara = world.user("ali", "telegram", language="fa"), world.user("sara", "telegram", language="fa")
    await ali.say("/report @Sara ۵ به ۳")
    assert ali.last.pinged == ["@sara"]
    await sara.say("/puzzle off")
    await sara.press("تأیید")
    assert (await world.stored()).players == (ali.id, sara.id)


async def test_whom_and_where(world, alice, bob):
    for words, other, reason in (
        ("5-3", None, "Name your opponent too"),
        ("5-3", alice, "not yourself"),
        ("@alice 5-3", None, "not yourself"),
        ("5-3", world.user("robot", is_bot=True), "not a bot"),
        ("lost 5-3", bob, "“lost”"),
        ("@carol 5-3", bob, "“@carol”"),
        ("", bob, "no score"),
    ):
        assert reason in (await alice.say(f"/report {words}", other=other)).said
    assert "group or server" in (await alice.dm.say("/report @bob 5-3")).said
    assert await fetch(world, "SELECT id FROM reports") == []


async def test_a_block_stops_a_report_and_its_confirmation(world, alice, bob, carol):
    await alice.say("/report 5-3", other=bob)
    asked = alice.last
    await alice.say("/block", other=bob)
    assert "not taking matches" in (await bob.press("Confirm", asked)).said
    await carol.say("/block", other=alice)
    assert "not taking matches" in (await alice.say("/report 5-3", other=carol)).said
    assert await record(alice) is None


@pytest.mark.parametrize("banned", [0, 1])
async def test_a_ban_stops_a_report_and_its_confirmation(world, root, alice, bob, carol, banned):
    await alice.say("/report 5-3", other=bob)
    asked, user = alice.last, (alice, bob)[banned]
    await ban(root, user)
    assert "banned" in (await bob.press("Confirm", asked)).said
    assert "banned you" in (await user.say("/report 5-3", other=carol)).said
    assert "That player is banned" in (await carol.say("/report 5-3", other=user)).said
    assert await record(alice) is None


@pytest.mark.parametrize("leaver", [0, 1])
async def test_forget_erases_reports(world, alice, bob, leaver):
    await agreed(alice, bob, "5-3")
    await alice.say("/report 5-1", other=bob)
    asked, user = alice.last, (alice, bob)[leaver]
    await user.say("/forget")
    await user.press("Delete my data")
    assert alice.platform.messages[asked.id].text == "That report is no longer open."
    assert "no longer open" in (await bob.press("Confirm", asked)).said
    assert await fetch(world, "SELECT id FROM reports") == []
    assert (await world.stored()).names[leaver] == ""
