"""A report settles its players' pairing. A director's word is enough for the table, but not for the ratings."""

import pytest

from bot.core.clocks import DAY
from bot.features.tournament.actions import queries
from tests.features.moderation.helpers import ban, void
from tests.features.rating.test_results_that_stand import LOUNGE, record
from tests.features.tournament.evening import Evening, told

from .test_reports import agreed

pytestmark = pytest.mark.usefixtures("quick_posters")


async def result(world, first, second, tournament=1):
    """Their pairing's winner and the first one's points, or None while it has no result."""
    held = await queries.find(world.app.store, tournament)
    (pairing,) = [p for p in held.tournament.pairings if {held.players[e] for e in p.present} == {first.id, second.id}]
    if not pairing.is_settled:
        return None
    return held.players[pairing.winner], pairing.score[pairing.present.index(held.number_of(first.id))]


@pytest.mark.parametrize("words", ["knockout", "swiss", "round-robin"])
async def test_an_agreed_report_takes_the_place_of_the_match_that_was_started(world, words):
    evening = await Evening(world, 4).start(f"{words} relaxed tavla 5")
    started = (await evening.live())[-1]
    first, second = (next(user for user in evening.users if user.id == each) for each in started.players)
    assert "tournament match is to 5" in (await second.say("/report 3-1", other=first)).said
    await agreed(second, first, "6-2")
    assert await result(world, first, second) == (second.id, 2)
    assert (await world.stored(started.id)).end_reason == "over-the-board"
    assert "Rating:" in told(first, "has confirmed it").text
    await first.say("/history")
    assert "Tavla, match to 5 points · tournament · reported" in first.last.text
    assert "\n2." not in first.last.text
    assert "already in /history" in (await first.say("/report 2-6", other=second)).said


async def test_a_director_confirms_for_the_table_and_only_the_opponent_for_the_ratings(world, root):
    evening = await Evening(world, 4).start("knockout relaxed 5")
    ann, ben, cat, dan = evening.users
    await ben.say("/report 5-3", other=cat)
    assert "a director who is not in the match" in (await dan.press("Confirm")).said
    await ann.press("Confirm")
    assert (await result(world, ben, cat), await record(ben)) == ((ben.id, 5), None)
    assert "Confirmed for the table by Ann.\nIt is rated only if Cat agrees." in told(ben, "📝").text
    assert told(root.at(LOUNGE), "🎲 Ben beat Cat").text.endswith("reported · unrated")
    assert "already confirmed" in (await root.press("Confirm")).said
    assert "already reported that" in (await cat.say("/report 3-5", other=ben)).said

    await ann.say("/report 5-0", other=dan)
    assert "own report" in (await ann.press("Confirm")).said
    await root.press("Confirm")
    await dan.press("Dispute", told(dan, "only if Dan"))
    assert "Dan disputes it. It stays in the table, unrated." in dan.last.text
    await agreed(ben, ann, "5-4")
    assert "Ben is the champion" in ann.last.text

    await world.wait(6 * DAY)
    await cat.press("Confirm", told(cat, "only if Cat"))
    assert [(await record(user))[1:] for user in (ben, cat)] + [await record(dan)] == [(2, 0), (0, 1), None]
    assert told(root.at(LOUNGE), "🎲 Ben beat Cat").text.endswith("reported")


async def test_a_replay_takes_a_report_back_and_a_decided_pairing_takes_none(world, root):
    evening = await Evening(world, 4).start("knockout relaxed 5")
    ann, ben, cat, _ = evening.users
    await ben.say("/report 5-3", other=cat)
    asked = ben.last
    await ann.press("Confirm")
    await evening.direct("Replay", "Ben – Cat", "Confirm", by=root)
    assert "no longer open" in (await cat.press("Confirm", asked)).said
    await ben.say("/report 5-3", other=cat)
    asked = ben.last
    await evening.lose(ben)
    assert "no longer waits" in (await cat.press("Confirm", asked)).said
    assert (await record(ben))[1:] == (0, 1)


async def test_the_reporter_says_which_event_it_was_for(world):
    for _ in range(2):
        evening = await Evening(world, 2).start("knockout relaxed 5")
    ann, ben = evening.users
    await agreed(ann, ben, "3-1 to 3")
    await ann.say("/report 5-3", other=ben)
    asked = ann.last
    await ann.press("Count it in Knockout")
    assert "just changed" in (await ben.press("Confirm", asked)).said
    await ben.press("Confirm")
    assert [await result(world, ann, ben, number) for number in (1, 2)] == [None, (ann.id, 5)]
    await ann.say("/report 5-2", other=ben)
    await ann.press("Count it as an ordinary match")
    await ben.press("Confirm")
    assert (await result(world, ann, ben), (await record(ann))[1:]) == (None, (3, 0))


async def test_a_league_takes_reports_in_any_order_and_marks_them(world, root):
    evening = await Evening(world, 4).start("league 5")
    ann, _, cat, dan = evening.users
    await agreed(dan, ann, "5-1")
    await agreed(cat, ann, "2-5")
    assert "Ann 3* (2/1/1), 2. Dan 2* (1/1/0), 3. Cat 1* (1/0/1), 4. Ben 0 " in evening.poster.screen.picture.alt
    await void(root, 1)
    assert (await result(world, ann, dan), await record(dan)) == (None, None)
    await agreed(ann, dan, "5-1")
    assert await result(world, ann, dan) == (ann.id, 5)


@pytest.mark.parametrize("answer", ["opponent", "director", "silence"])
async def test_a_seasons_end_waits_for_a_report_made_before_it(world, answer):
    evening = await Evening(world, 3).start("league 5 1 week")
    ann, ben, cat = evening.users
    await agreed(ann, cat, "5-1")
    await evening.wait(4 * DAY, 2.5 * DAY)
    await ben.say("/report 5-0", other=cat)
    asked = ben.last
    assert "time limits" not in asked.text
    await world.wait(DAY)
    assert set(told(ann, "waits for its reports").pinged) == {ann.id, ben.id, cat.id}
    await evening.direct()
    assert "Replay a match" not in ann.last.labels
    await ben.say("/report 5-1", other=ann)
    assert "is over, so this is an ordinary match" in ben.last.text
    if answer == "silence":
        await evening.wait(DAY)
        assert told(ben, "about your report").text.endswith("Cat did not confirm it in time. Nothing has changed.")
    else:
        await (cat if answer == "opponent" else ann).press("Confirm", asked)
        assert await result(world, ben, cat) == (ben.id, 5)
    assert (await queries.find(world.app.store, 1)).tournament.has_ended


async def test_a_report_that_its_tournament_overtook_names_no_replay_and_blames_nobody(world):
    evening = await Evening(world, 2).start("knockout relaxed 5")
    ann, ben = evening.users
    await ann.say("/report 5-3", other=ben)
    asked = ann.last
    await evening.lose(ann)
    assert "Replay" not in (await ben.press("Confirm", asked)).said
    await world.wait(2 * DAY)
    assert "no longer waits" in told(ann, "about your report").text


async def test_a_block_is_no_way_to_choose_opponents_and_a_banned_director_confirms_nothing(world, root):
    evening = await Evening(world, 4).start("swiss relaxed 5")
    ann, ben, _, dan = evening.users
    await dan.say("/block", other=ben)
    await ben.say("/report 5-3", other=dan)
    asked = ben.last
    assert "not taking matches" in (await ben.press("Count it as an ordinary")).said
    await ban(root, ann)
    assert "banned you" in (await ann.press("Confirm", asked)).said
    await dan.press("Confirm", asked)
    assert "Ben 1*" in evening.poster.screen.picture.alt
