"""Leagues and closed events, as their players and directors meet them."""

from random import Random

import pytest

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.features.tournament.actions import queries
from bot.features.tournament.model import changes, divisions
from bot.features.tournament.model.tournament import Entrant, Format, Tournament
from bot.features.tournament.screens.league import READY
from tests.features.moderation.helpers import admin, ban

from .evening import Evening, told
from .seasons import lines_of

pytestmark = pytest.mark.usefixtures("quick_posters")


async def held(world, number=1):
    return (await queries.find(world.app.store, number)).tournament


async def ready(evening, user, label):
    await user.press("My matches", evening.poster)
    return await user.press(label, user.last)


async def beat(evening, winner, loser):
    await ready(evening, winner, loser.person.name)
    await loser.press("Ready", loser.last)
    await evening.lose(loser)


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_a_season_is_played_in_any_order_and_the_next_promotes_and_relegates(world, platform):
    evening = await Evening(world, 4, platform).open("league 2 divisions")
    ann, ben, cat, dan = evening.users
    assert "Division 1: Ann, Ben\nDivision 2: Cat, Dan" in evening.poster.text
    await ann.press("Start", evening.poster)
    assert (await evening.live(), "Not yet asked: Dan" in cat.dm.last.text) == ([], True)
    await cat.dm.press("Dan")
    assert told(dan, "Cat is ready to play you").pinged == [dan.id]
    await world.restart()
    await dan.press("Ready")
    await evening.lose(cat)
    await beat(evening, ben, ann)
    assert ann.last.text.splitlines() == [
        "🏆 Ben is the champion of League!",
        "↑ Up to division 1: Dan",
        "↓ Down to division 2: Ann",
    ]
    assert "1. Ben 2 (1/1/0), 2. Ann 1 (1/0/1)" in ann.last.screen.picture.alt
    await world.wait(10)
    assert "Division 2 · Your place: 1 of 2. Next season: division 1." in dan.dm.last.text

    assert "Only this tournament's director" in (await ben.press("Next season", evening.poster)).said
    await ann.press("Next season", evening.poster)
    await ann.press("Post")
    assert len(told(ann, "You are entered in the next season").pinged) == 4
    await world.user("eve", platform).press("Join")
    assert told(ann, "Division 1: Ben, Dan\nDivision 2: Ann, Cat, Eve")
    assert "already has its next season" in (await ann.press("Next season", evening.poster)).said
    await ann.press("Start")
    assert told(ann, "Season 2")


async def test_a_league_is_drafted_by_buttons_and_starts_on_time_with_no_check_in(world, alice, bob):
    await alice.say("/tournament")
    for label in ("New tournament", "Hour", "20", "Weekly", "League", "Divisions", "2", "Weeks", "4", "By last season"):
        await alice.press(label)
    assert "2 divisions · seeded by the last season · 4 weeks" in alice.last.text
    assert "every week" not in alice.last.text
    assert "no last season" in (await alice.press("Post")).said
    for label in ("By last season", "Post", "Join"):
        await alice.press(label)
    await bob.press("Join")
    await world.wait(12 * HOUR)
    assert told(alice, "The season ends on Fri 12 Feb, 20:00")


async def test_ready_lapses_can_be_taken_back_and_calls_the_opponent_once(world):
    evening = await Evening(world, 3).start("league")
    ann, ben, cat = evening.users
    await ready(evening, ann, "Ben")
    await ann.press("Not now")
    await ann.press("Ready for anyone")
    await ann.press("Ben", told(ann, "You are ready until"), READY(ann.id, 1, 1))
    assert told(ann, "Ann is no longer ready").labels == []
    assert told(ann, "is ready to play").pinged == [ben.id, cat.id]
    assert "no such match" in (await ben.press("Ready", ben.last, READY(ben.id, 1, 1))).said
    await world.wait(31 * MINUTE)
    assert "starts when your opponent is too" in (await cat.press("Ready", told(cat, "Ann is ready"))).said
    await ready(evening, cat, "Ben")
    await ready(evening, ann, "Cat")
    await ready(evening, ben, "Cat")
    assert await evening.pairs() == ["ann cat"]
    assert "Finish the league match" in (await ready(evening, cat, "Ben")).said


async def test_an_answer_that_is_taken_back_is_none(world):
    evening = await Evening(world, 3).start("league 1 week")
    _, ben, cat = evening.users
    await ready(evening, ben, "Cat")
    await world.wait(31 * MINUTE)
    await ready(evening, cat, "Ben")
    await cat.press("Not now")
    assert told(cat, "Waiting for your answer: Ben")
    await world.wait(4 * DAY)
    await world.wait(3 * DAY)
    assert (await held(world)).champion == 1


async def test_a_request_to_join_is_declined_or_taken_back_and_neither_admits(world):
    evening = await Evening(world, 3).open("knockout closed")
    ann, ben, cat = evening.users
    bens, cats = told(ann, "Ben asks"), told(ann, "Cat asks")
    assert "Only this" in (await cat.press("Decline", bens)).said
    assert "Only the player who asked" in (await ann.press("Withdraw", bens)).said
    await ann.press("Decline", bens)
    assert told(ben, "Ann declined the request of Ben").pinged == [ben.id]
    assert "has declined your request" in (await ben.press("Join", evening.poster)).said
    await cat.press("Withdraw", cats)
    assert told(ann, "The request of Cat").labels == []
    assert "taken back" in (await ann.press("Admit", cats)).said
    await cat.press("Join", evening.poster)
    await cat.press("Leave", evening.poster)
    assert "back twice" in (await cat.press("Join", evening.poster)).said
    assert (await held(world)).active == [0]
    await ann.say("/tournament", other=cat)
    await ann.press("Add Cat")
    await ann.press("Confirm")
    assert (await held(world)).entrants[2] == Entrant()


async def test_relaxed_matches_run_together_and_leaving_concedes_them_all(world):
    evening = await Evening(world, 4).start("league relaxed")
    ann, ben, cat, _ = evening.users
    await ready(evening, ann, "Ready for anyone")
    for user in (ben, cat):
        await ready(evening, user, "Ann")
    assert len(await evening.live()) == 2
    await ann.press("Leave", evening.poster)
    await ann.press("Leave the tournament")
    assert (await evening.live(), "withdrew with matches left are not counted" in evening.poster.text) == ([], True)
    await ann.press("My matches", evening.poster)
    await ann.press("Join again")
    assert lines_of(await held(world)) == [{1: (2, 0, 0, 0), 2: (2, 0, 0, 0), 3: (0, 0, 0, 0), 0: (0, 0, 0, 0)}]


async def test_silence_forfeits_and_a_last_minute_word_earns_nothing(world):
    evening = await Evening(world, 3).start("league 2 weeks")
    ann, ben, cat = evening.users
    await ready(evening, cat, "Ann")
    await world.wait(7 * DAY)
    assert "Waiting for your answer: Cat\nNot yet asked: Ben" in ann.dm.last.text
    await world.wait(4 * DAY)
    assert len(told(ann, "you have matches left to play").pinged) == 3
    await world.wait(2 * DAY)
    await ready(evening, ann, "Ready for anyone")
    await world.wait(DAY)
    assert lines_of(await held(world)) == [{2: (2, 0, 0, 0), 1: (0, 0, 0, 0), 0: (0, 0, 0, 0)}]
    assert "is over" in (await ben.press("Ready")).said
    await ann.press("Next season", evening.poster)
    await ann.press("Post")
    assert told(ann, "You are entered").pinged == [cat.id]


async def test_an_outage_forfeits_nothing_and_a_match_in_progress_is_played_out(world):
    evening = await Evening(world, 3).start("league relaxed 1 week")
    ann, ben, cat = evening.users
    await ready(evening, cat, "Ann")
    await world.restart(down_for=10 * DAY)
    await world.wait(5 * MINUTE)
    await world.wait(23 * HOUR)
    await ready(evening, ann, "Ben")
    await ben.press("Ready")
    await world.wait(2 * HOUR)
    assert "The season is over" in evening.poster.text
    await evening.direct("Extend the time", "Confirm", by=admin(world.user("root")))
    assert "The season ends on" in evening.poster.text
    await evening.lose(ann)
    assert (await held(world)).is_running


async def test_the_press_that_starts_a_match_says_so(world):
    evening = await Evening(world, 3).start("league")
    ann, ben, _ = evening.users
    await ready(evening, ann, "Ben")
    await ready(evening, ben, "Ann")
    assert any("you and Ann are both ready, so your match starts now" in each.text for each in ben.messages)
    assert (await held(world)).playing


async def test_a_no_show_loses_that_match_alone(world):
    evening = await Evening(world, 3).start("league")
    ann, ben, _ = evening.users
    await ready(evening, ann, "Ben")
    await ben.press("Ready")
    await evening.wait(180)
    await (await evening.room(ben)).press("I'm here")
    await evening.wait(120)
    tournament = await held(world)
    assert (lines_of(tournament)[0][1], tournament.active) == ((2, 0, 0, 0), [0, 1, 2])


async def test_a_director_moves_players_until_their_first_match_but_not_themselves(world):
    evening = await Evening(world, 6).open("league 2 divisions")
    ann, ben, *_, fay = evening.users
    await evening.direct("Change division", "Fay · 2", "Division 1", "Confirm")
    assert "Division 1: Ann, Ben, Cat, Fay\nDivision 2: Dan, Eve" in evening.poster.text
    assert told(ann, "Ann moved Fay to division 1").pinged == [fay.id]
    await ann.press("Start", evening.poster)
    assert "between 2 and 16" in (await evening.direct("Change division", "Dan", "Division 1")).said
    assert "your own place" in (await evening.direct("Change division", "Ann", "Division 2")).said
    await beat(evening, ben, ann)
    await evening.direct("Change division")
    assert ann.last.labels == ["Cat · 1", "Fay · 1", "Dan · 2", "Eve · 2", "Back"]
    await evening.direct("Change division", "Cat", "Division 2", "Confirm", by=admin(world.user("root")))
    await ann.say("/tournament", other=world.user("gus"))
    await ann.press("Add Gus")
    await ann.press("Confirm")
    assert [sorted(table) for table in lines_of(await held(world))] == [[0, 1, 5], [2, 3, 4, 6]]


async def test_a_closed_event_takes_those_whom_its_director_admits_this_week_and_next(world):
    evening = await Evening(world, 4).open("knockout closed weekly friday 20:00")
    ann, ben, cat, dan = evening.users
    assert evening.poster.text.endswith("1 player\nAnn")
    assert "asked already" in (await ben.press("Join", evening.poster)).said
    request = told(ann, "Ben asks to join")
    assert (request.pinged, "Only this" in (await ben.press("Admit", request)).said) == ([ann.id], True)
    await ann.press("Admit", request)
    assert told(ann, "Ben is admitted").labels == []
    await evening.direct("Add a player", "Cat", "Confirm")
    await cat.press("Leave", evening.poster)
    await ann.press("Start", evening.poster)
    await ann.press("Start now")
    assert told(dan, "you have not been admitted").pinged == [dan.id]
    assert "already started" in (await dan.press("Join", evening.poster, "1:t-join:1:poster")).said
    await evening.finish()
    await world.wait(30)
    sign_up = ann.last
    for user in (ben, cat, dan):
        await user.press("Join", sign_up)
    assert told(ann, "2 players\nBen, Cat")


async def test_a_banned_player_starts_no_match_asks_for_no_place_and_is_left_out_of_the_next_season(world):
    evening, root = await Evening(world, 3).start("league relaxed"), admin(world.user("root"))
    ann, ben, cat = evening.users
    await ready(evening, cat, "Ready for anyone")
    await ann.press("Ready")
    await ban(root, cat)
    await ready(evening, ben, "Cat")
    assert ("banned" in (await ready(evening, cat, "Ben")).said, await evening.pairs()) == (True, ["ann cat"])
    await evening.lose(ann)
    await beat(evening, ann, ben)
    await evening.direct("End the season", "Confirm", by=root)
    await ann.press("Next season")
    for label in ("Closed", "Post"):
        await ann.press(label)
    assert told(ann, "You are entered").pinged == [ann.id, ben.id]
    assert "banned" in (await cat.press("Join")).said


def test_divisions_are_of_a_playable_size_and_nobody_starts_below_the_one_that_they_earned():
    chance = Random(1)
    for _ in range(300):
        tournament, size = (
            Tournament(Format.LEAGUE, divisions_asked=chance.choice([0, 0, 1, 3, 15])),
            chance.randint(2, 128),
        )
        for number in range(size):
            entrant = Entrant(division=chance.choice([0] * 9 + [1, 4]), earned=chance.randint(0, 3))
            tournament = tournament.with_entrant(number, entrant)
        foreseen = divisions.preview(tournament, dict.fromkeys(range(size), 0))
        assert sorted(each for members in foreseen for each in members) == [*range(size)]
        assert all(2 <= len(members) <= 16 for members in foreseen)
    tournament = Tournament(Format.LEAGUE, entrants=tuple(Entrant(earned=1 + number // 10) for number in range(30)))
    for number in (27, 28, 29, 0):
        tournament = changes.leave(tournament, number)
    assert divisions.preview(tournament, dict.fromkeys(range(30), 0)) == [
        [*range(1, 10)],
        [*range(10, 20)],
        [*range(20, 27)],
    ]


@pytest.mark.parametrize("sizes", [(3, 4), (4, 3), (3, 3, 4), (4, 3, 4)])
def test_the_same_players_start_in_the_divisions_that_they_earned(sizes):
    earned = [division for division, size in enumerate(sizes, 1) for _ in range(size)]
    tournament = Tournament(Format.LEAGUE, entrants=tuple(Entrant(earned=each) for each in earned))
    assert [*divisions.planned(tournament, range(len(earned))).values()] == earned
