"""A season waits for whoever may come back, and a question says when its act ends an event."""

import pytest

from bot.core.clocks import DAY, HOUR
from bot.features.export.tables import tournament_results
from bot.features.tournament.actions import queries
from bot.features.tournament.model.standings import standings
from bot.i18n.language import language
from tests.features.moderation.helpers import admin, ban
from tests.features.report.test_reports import agreed

from .evening import Evening, told
from .test_leagues import held

pytestmark = pytest.mark.usefixtures("quick_posters")


async def with_one_match_left(world):
    """Only Ben and Cat have yet to meet. Cat has beaten the director."""
    evening = await Evening(world, 3).start("league 5 1 week")
    ann, ben, cat = evening.users
    await agreed(ann, ben, "5-1")
    await agreed(cat, ann, "5-2")
    return evening, admin(world.user("root"))


async def test_a_season_waits_out_a_ban(world):
    evening, root = await with_one_match_left(world)
    _, ben, cat = evening.users
    await ban(root, cat, "1 hour")
    assert "The season waits for them" in evening.poster.text
    assert "Cat 0 " in evening.poster.screen.picture.alt
    await world.wait(HOUR + 2)
    await cat.press("Join again", told(cat, "Cat, your ban is over"))
    await agreed(cat, ben, "5-0")
    assert (await held(world)).champion == 2


@pytest.mark.parametrize("by_director", [True, False])
async def test_a_season_that_waits_for_a_leaver_ends_on_its_date_or_by_a_director_with_no_stake(world, by_director):
    evening, root = await with_one_match_left(world)
    cat = evening.users[2]
    await cat.press("Leave", evening.poster)
    assert "at once" not in cat.last.text
    await cat.press("Leave the tournament")
    assert "your own place" in (await evening.direct("End the season")).said
    if by_director:
        await evening.direct("End the season", by=root)
        assert "count again: Cat.\n⚠️ This ends League at once" in root.last.text
        await root.press("Confirm")
    else:
        await evening.wait(4 * DAY, 3 * DAY)
    assert (await held(world)).champion == 0


async def test_drop_and_forget_say_what_they_do_to_a_league(world):
    evening, root = await with_one_match_left(world)
    ann, _, cat = evening.users
    await evening.direct("Drop a player", "Cat", by=root)
    assert "This ends League at once" in root.last.text
    await ann.say("/forget")
    assert ("no points" in ann.last.text, "at once" in ann.last.text) == (False, False)
    await cat.say("/forget")
    assert ("no points" in cat.last.text, "at once" in cat.last.text) == (True, True)
    await cat.press("Delete my data")
    assert (await held(world)).has_ended


async def test_leave_and_a_ban_say_so_when_they_end_an_event(world):
    evening, root = await with_one_match_left(world)
    cat = evening.users[2]
    await cat.press("Leave", evening.poster)
    await cat.press("Leave the tournament")
    await cat.press("My matches", evening.poster)
    await cat.press("Join again")
    await cat.press("Leave", evening.poster)
    assert "This ends League at once" in cat.last.text
    await root.say("/ban 1 hour", other=cat)
    assert "This ends League at once" in root.last.text
    await root.press("Confirm")
    assert (await held(world)).has_ended


async def test_a_weekly_event_says_when_it_stops(world):
    evening = await Evening(world, 1).open("knockout weekly friday 20:00", join=False)
    for _ in range(3):
        assert not any("not repeat" in each.text for each in evening.director.messages)
        await evening.wait(7 * DAY, HOUR, 60)
    assert evening.director.last.text.endswith("It will not repeat.")


async def test_asking_to_join_opens_the_private_chat(world):
    evening = await Evening(world, 2, "telegram").open("league closed")
    assert told(evening.users[1].dm, "If you are admitted to League")


async def test_only_one_who_may_direct_has_the_buttons_for_it_in_their_own_copy(world):
    evening = await Evening(world, 2).open("league")
    for user, labels in zip(evening.users, (["Join", "Leave", "Start", "Direct"], ["Join", "Leave"]), strict=True):
        await user.say("/tournament")
        await user.press("Show 1")
        assert user.last.labels == labels


async def test_a_lifted_ban_calls_its_player_back(world):
    evening, root = await with_one_match_left(world)
    await ban(root, evening.users[2], "forever")
    await root.say("/ban")
    await root.press("Lift 1")
    await root.press("Confirm")
    assert told(root, "Cat, your ban is over").labels == ["Join again"]


async def test_a_win_outranks_two_losses_and_a_lapsed_report_says_what_to_do(world):
    evening = await Evening(world, 3).start("league 5 1 week")
    ann, ben, cat = evening.users
    await agreed(ann, cat, "5-1")
    await agreed(ben, cat, "5-2")
    await ben.say("/report 5-0", other=ann)
    await evening.wait(2 * DAY)
    advice = told(ben, "press My matches and then Ann")
    assert ("Ann: a director or admin" in advice.text, advice.labels) == (True, ["My matches"])
    await evening.wait(2 * DAY, 3 * DAY)
    assert [(each.entrant, each.points) for each in standings(await held(world))] == [(0, 2), (1, 2), (2, 2)]
    rows = tournament_results(language("en"), await queries.find_overview(world.app.store, 1), [], {}, "UTC")
    assert [row["Outcome"] for row in rows if not row["Winner"]] == ["not played"]
