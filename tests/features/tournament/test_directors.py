"""Opening a tournament, bad input, and a director's acts."""

import asyncio
import re
from datetime import UTC, datetime
from random import Random

import pytest

from bot.core.clocks import MINUTE
from bot.engine import Refusal
from bot.features.tournament.model.options import Schedule
from bot.features.tournament.screens.director import DO
from bot.i18n.text import Style
from tests.features.moderation.helpers import admin
from tests.messaging.typed import read_tournament

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")

NOW = datetime(2027, 1, 15, 8, tzinfo=UTC).timestamp()  # a Friday


def options(text="", zone="UTC", **named):
    read = read_tournament(text, zone=zone, **named).options
    read.check(NOW)
    return read


@pytest.mark.parametrize(
    ("start", "utc"),
    [
        ("20:00", "01-15 20:00"),
        ("7:30", "01-16 07:30"),
        ("at 8pm", "01-15 20:00"),
        ("12:15 am", "01-16 00:15"),
        ("friday 07:00", "01-22 07:00"),
        ("20:00 on Sunday", "01-17 20:00"),
        ("tomorrow at 20:00 UTC+3", "01-16 17:00"),
        ("20:00 asia/tehran", "01-15 16:30"),
        ("2027-02-01 20:00 GMT-5", "02-02 01:00"),
        ("2027-02-01T20:00:00+03:30", "02-01 16:30"),
        ("2027-02-01T20:00Z", "02-01 20:00"),
        ("1.2.2027 20:00", "02-01 20:00"),
        ("в пятницу в 20:00", "01-15 20:00"),
        ("in 90m", "01-15 09:30"),
        ("+1h30m", "01-15 09:30"),
        ("in 2 days", "01-17 08:00"),
        ("<t:1800003600:F>", "01-15 09:00"),
    ],
)
def test_a_start_is_read_as_people_write_it(start, utc):
    for read in (options(f"swiss 3 {start} Cup"), options(format="swiss", length="3", name="Cup", start=start)):
        assert (datetime.fromtimestamp(read.schedule.at, UTC).strftime("%m-%d %H:%M"), read.name) == (utc, "Cup")
        assert read.terms.length == 3


@pytest.mark.parametrize(
    ("words", "zone", "name"),
    [
        ("friday 20:00 Berlin not weekly", "Europe/Berlin", ""),
        ("friday 20:00 moscow no consolation", "Europe/Moscow", ""),
        ("Jan 20 noon Tehran not weekly not blitz", "Asia/Tehran", ""),
        ("20:00 Berlin best of 5", "Europe/Berlin", ""),
        ("20:00 Moscow без weekly", "Europe/Moscow", ""),
        ("friday 20:00 Europe/Moscow Winter Cup", "Europe/Moscow", "Winter Cup"),
        ("20:00 asia/tehran club cup", "Asia/Tehran", "club cup"),
        ("20:00 Europe/Moscow Кубок", "Europe/Moscow", "Кубок"),
        ("20:00 utc winter cup", "UTC", "winter cup"),
        ("20:00 London No Limit Open", "UTC", "London No Limit Open"),
    ],
)
def test_a_city_before_a_negated_option_and_a_whole_zone_before_a_name_are_the_zone(words, zone, name):
    read = options(f"swiss {words}")
    assert (read.schedule.zone, read.schedule.weekly, read.name or "") == (zone, False, name)


def test_a_weekly_start_keeps_its_local_time_when_the_clocks_change():
    schedule = Schedule(datetime(2027, 3, 26, 19, tzinfo=UTC).timestamp(), "Europe/Berlin")
    assert datetime.fromtimestamp(schedule.next_week(schedule.at).at, UTC) == datetime(2027, 4, 2, 18, tzinfo=UTC)
    assert options("swiss 20:00", "Europe/Moscow").schedule[:2] == (NOW + 9 * 3600, "Europe/Moscow")


def test_words_come_in_any_order_and_the_rest_is_the_name():
    read = options("Winter relaxed 5 rounds long nardy Cup friendly 2027 Swiss 7")
    assert (read.name, read.rules.rounds_asked, read.rules.format) == ("Winter Cup 2027", 5, "swiss")
    assert (read.terms.variant.name, *read.terms[1:]) == ("long-nardy", 7, "relaxed", True, False)
    assert options('knockout "Swiss Nard 3 at 20:00"').name == "Swiss Nard 3 at 20:00"


@pytest.mark.parametrize(
    ("text", "named", "reason"),
    [
        ("swiss knockout", {}, "second format"),
        ("swiss 26", {}, "between 1 and 25"),
        ("swiss 99 rounds", {}, "between 1 and 15"),
        ("knockout 3 rounds", {}, "Only a Swiss"),
        ("swiss consolation", {}, "Only a knockout"),
        ("swiss weekly", {}, "needs a start"),
        ("swiss tomorrow", {}, "time of day"),
        ("swiss 25:00", {}, "cannot read “25:00”"),
        ("swiss 2027-02-30 10:00", {}, "cannot read"),
        ("swiss 20:00 Mars/Base", {}, "time zone “Mars/Base”"),
        ("swiss 20:00 UTC+99", {}, "time zone"),
        ("", {"format": "swiss", "start": "soon"}, "cannot read “soon”"),
        ("", {"format": "cup"}, "Name a format"),
    ],
)
def test_bad_options_get_their_reason(text, named, reason):
    with pytest.raises(Refusal, match=reason):
        options(text, **named)


async def test_what_cannot_be_opened_says_why(world, alice):
    for words, reason in {
        "swiss 2020-01-01 10:00": "in the past",
        "swiss yesterday 20:00": "in the past",
        "swiss in 61d": "at most 60 days",
        "swiss 9999-12-31 23:59": "at most 60 days",
        "swiss money": "no end",
    }.items():
        assert reason in (await alice.say(f"/tournament {words}")).said
    assert "belongs to a group" in (await alice.dm.say("/tournament swiss")).said
    assert not alice.messages


async def test_open_tournaments_are_limited(world, alice, bob):
    said = [(await user.say("/tournament swiss")).said for user in [alice] * 4 + [bob] * 3]
    assert [bool(each) for each in said] == [False, False, False, True, False, False, True]
    assert ("You direct 3" in said[3], "There are 5" in said[6]) == (True, True)


async def test_a_name_full_of_markup_stays_a_users_text(world):
    name = "<b>*x*</b> @everyone {title} /a"
    evening = await Evening(world, 2).start(f"knockout {name}")
    await evening.finish()
    styles = {
        span.style for m in evening.director.platform.messages.values() for span in m.screen.text if name in span.text
    }
    assert styles == {Style.NAME}


async def test_each_wrong_tap_at_the_sign_up_gets_its_reason(world, alice):
    evening = await Evening(world, 1).open()
    ann, sign_up = evening.director, evening.poster
    assert (await ann.press("Join")).said == "You are already in this tournament."
    assert (await alice.press("Leave")).said == "You are not in this tournament."
    assert "at least 2 players, and this one has 1" in (await ann.press("Start")).said
    await alice.press("Join")
    for label in ("Start", "Direct"):
        assert "Only this tournament's director, or an admin" in (await alice.press(label)).said
    await ann.press("Start")
    assert "already started" in (await world.user("zed").press("Join", sign_up)).said
    evening.users.append(alice)
    await evening.finish()
    assert {(await ann.press(label, sign_up)).said for label in sign_up.labels} == {"This tournament is over."}


async def test_two_simultaneous_starts_act_once(world, alice):
    evening = await Evening(world, 4).open()
    alice.platform.admins.add(alice.id)
    answers = await asyncio.gather(*(user.press("Start", evening.poster) for user in (evening.director, alice)))
    assert sorted(answer.said for answer in answers) == ["", "This tournament has already started."]
    assert await evening.pairs() == ["ann dan", "ben cat"]


async def test_an_award_is_confirmed_logged_and_unrated_and_counts_once(world):
    evening = await Evening(world, 4).start()
    ann, room = evening.director, await evening.room(evening.users[1])
    await evening.direct("Award", "Ben – Cat", "Cat")
    question = ann.last
    assert question.text == "Award Ben – Cat to Cat?\nThat match stops, unrated.\nThe chat will be told."
    assert len(await evening.live()) == 2
    await ann.press("Confirm")
    assert "done already" in (await ann.press("Confirm", question)).said
    assert not told(ann, "Ann awarded Ben – Cat to Cat.").screen.private
    assert "director stopped this match. It is not rated" in room.board.text
    await evening.lose(evening.users[3])
    assert await evening.pairs() == ["ann cat"]


async def test_a_director_cannot_award_their_own_match_but_an_admin_can(world, alice):
    evening = await Evening(world, 2).start()
    ann = evening.director
    ann.platform.admins |= {ann.id, alice.id}
    assert "cannot decide your own match" in (await evening.direct("Award")).said
    assert "cannot decide your own match" in (await evening.direct("Extend")).said
    forged = DO(ann.id, 1, "award", 0, 0, "", 0)
    assert "cannot decide your own match" in (await ann.press(token=forged)).said
    await evening.direct("Award", "Ann – Ben", "Ben", "Confirm", by=alice)
    assert "Ben is the champion" in ann.last.text


async def test_an_award_is_told_before_its_champion_even_if_it_is_slow_to_send(world, alice, monkeypatch):
    monkeypatch.setattr("bot.messaging.sync._PATIENCE_SECONDS", 60)
    evening = await Evening(world, 2).start()
    alice.platform.admins.add(alice.id)
    post = alice.platform.post

    async def post_slowly(chat, screen):
        await asyncio.sleep(0 if screen.picture else 0.5)
        return await post(chat, screen)

    alice.platform.post = post_slowly
    await evening.direct("Award", "Ann – Ben", "Ben", "Confirm", by=alice)
    award, champion = alice.messages[-2:]
    assert ("Alice awarded" in award.text, "Ben is the champion" in champion.text) == (True, True)


async def test_a_replay_takes_back_what_followed(world, alice):
    evening = await Evening(world, 4).start()
    alice.platform.admins.add(alice.id)
    await evening.lose(*evening.users[2:])
    await evening.direct("Replay", "Ben – Cat", by=alice)
    assert "Ann – Ben stops, unrated." in alice.last.text
    await alice.press("Confirm")
    assert await evening.pairs() == ["ben cat"]
    assert told(alice, "Alice ordered Ben – Cat to be played again.")


async def test_adding_and_dropping(world, alice):
    evening = await Evening(world, 3).start("swiss")
    ann, ben, cat = evening.users
    root = admin(world.user("root"))
    assert "Only the director" in (await ben.say("/tournament", other=alice)).said
    assert "no player called “@zed”" in (await ann.say("/tournament @zed")).said
    await ann.say("/tournament", other=alice)
    await ann.press("Add Alice")
    await ann.press("Confirm")
    assert told(ann, "Ann added Alice.").pinged == [alice.id]
    await evening.direct("Drop", "Cat", by=root)
    assert root.last.text == "Drop Cat from Swiss tournament?\nThe chat will be told."
    await root.press("Confirm")
    assert told(ann, "Root dropped Cat.")
    await cat.say("/tournament")
    await cat.press("Show 1")
    assert "only a director can add you" in (await cat.press("Join again")).said
    await root.say("/tournament @cat")
    await root.press("Add Cat")
    await root.press("Confirm")
    await evening.lose(ben)
    assert await evening.pairs() == ["ann cat", "ben alice"]


async def test_extending_puts_off_a_start_or_a_forfeit(world):
    evening = await Evening(world, 2).open("knockout in 10m")
    await evening.direct("Extend", "Confirm")
    assert told(evening.director, "Ann put the start off by 15 minutes.")
    await world.wait(24 * MINUTE)
    assert not await evening.live()
    await evening.wait(MINUTE, 3 * MINUTE)
    await evening.direct("Extend", "Confirm", by=admin(world.user("root")))
    await evening.wait(14 * MINUTE)
    assert await evening.live()
    await evening.wait(MINUTE, 2 * MINUTE)
    assert not await evening.live()


async def test_cancelling_stops_every_match_and_the_weeks_to_come(world, alice):
    evening = await Evening(world, 4).start("swiss weekly 20:00 Cup")
    alice.platform.admins.add(alice.id)
    await alice.say("/games")
    assert ("Ann – Cat · 0 : 0 · tournament · #thread-1" in alice.last.text, alice.last.rows) == (True, [])
    await evening.direct("Cancel the tournament", "No")
    assert len(await evening.live()) == 2
    await evening.direct("Cancel the tournament", "Confirm")
    await world.wait(MINUTE)
    assert (await evening.live(), evening.poster.text) == ([], "Cup was cancelled.")
    assert alice.last.text == "📋 Cup: Ann cancelled the tournament."
    assert not await world.app.store.db.reader.fetch("SELECT * FROM work WHERE kind != 'tidying'")


@pytest.mark.parametrize("words", ["knockout consolation", "swiss", "round-robin blitz"])
async def test_any_button_by_anyone_at_any_time_leaves_a_tournament_that_ends(world, words):
    chance = Random(words)
    evening = await Evening(world, 7, chance.choice(["discord", "telegram"])).start(words)
    admin, late = (world.user(name, evening.director.chat.platform) for name in ("root", "late"))
    admin.platform.admins.add(admin.id)
    evening.users.append(late)
    seen = {}

    async def direct():
        await (admin.press("Direct", evening.poster) if chance.random() < 0.8 else admin.say("/tournament", other=late))
        for _ in range(4):
            seen.update({each.token: admin.last for each in admin.last.buttons})
            onward = [each for each in admin.last.buttons if not re.match("Cancel|Back|No$|Add a", each.label)]
            if onward:
                await admin.press(message=admin.last, token=chance.choice(onward).token)

    async def press_anything():
        seen.update({b.token: m for m in admin.platform.messages.values() for b in m.buttons if ":t-" in b.token})
        token = chance.choice([token for token in seen if "cancel" not in token])
        await chance.choice([admin, *evening.users]).at(seen[token].chat).press(message=seen[token], token=token)

    async def lose():
        await evening.lose(chance.choice([user for user in evening.users if user.id in live[0].players]))

    for _ in range(40):
        if live := await evening.live():
            assert len({player for stored in live for player in stored.players}) == 2 * len(live)
            await chance.choices([direct, press_anything, lose, lambda: evening.wait(130)], [5, 12, 2, 1])[0]()
    while "Direct" in evening.poster.labels:
        assert await evening.live()
        await evening.wait(4 * 3600)
    assert (await evening.live(), any("📋" in message.text for message in admin.messages)) == ([], True)
    assert not await world.app.store.db.reader.fetch("SELECT * FROM work WHERE kind IN ('tournament', 'timekeeping')")


async def test_starting_before_the_set_time_asks_first(world):
    evening = await Evening(world, 2).open("knockout in 3h")
    ann = evening.director
    await ann.press("Start", evening.poster)
    question = ann.last
    assert "Start it now instead?" in question.text
    assert not await evening.live()
    await ann.press("Start now", question)
    assert await evening.pairs() == ["ann ben"]


def test_what_is_not_on_offer_can_be_a_quoted_name_but_no_start():
    assert "double elimination" in repr(options('swiss "double elimination"'))
    with pytest.raises(Refusal, match="repeats only weekly"):
        options("swiss", start="monthly friday 20:00")
