"""Tournaments from the sign-up to the champion."""

import asyncio
from itertools import cycle

import pytest

from bot.core.clocks import DAY, MINUTE
from bot.core.people import Chat
from bot.features.match.model.stored import EndReason
from bot.features.tournament.actions import queries
from bot.features.tournament.screens import picture
from bot.i18n.language import language
from bot.messaging.platform import Outage, Throttled
from tests.postgres import everything
from tests.world import start_match, win

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")


async def test_a_knockout_on_discord_has_a_thread_for_each_match_and_one_message_in_the_channel(world):
    evening = await Evening(world, 5).start("Friday Cup knockout 3")
    ann, ben, _, dan, eve = evening.users
    assert await evening.pairs() == ["dan eve", "ben cat"]
    assert list(ann.platform.threads.values()) == ["Dan – Eve", "Ben – Cat"]
    assert "Quarter-finals\nDan – Eve · #thread-1\nBen – Cat · Semi-finals · #thread-2" in evening.poster.text
    room = await evening.room(dan)
    call, board = told(room, "your match starts here"), room.board
    assert (call.pinged, "Friday Cup · Quarter-finals" in call.text) == ([dan.id, eve.id], True)
    assert "match to 3 points" in board.text
    assert (await ann.press("My match", evening.poster)).said == "Your next opponent comes from Dan – Eve."
    assert (await ben.press("My match", evening.poster)).said == "Semi-finals: you are playing Cat. #thread-2"

    await evening.finish()
    receipt, poster, announcement = ann.messages
    assert receipt.text == "Friday Cup is posted."
    assert announcement.text == "🏆 Ann is the champion of Friday Cup!\n🥈 Ben"
    assert (announcement.pinged, "See /tournament" in room.board.text, room.board.rows) == ([ann.id], True, [])
    assert (bool(poster.screen.picture), poster.rows) == (True, [["Export"]])
    await ben.say("/stats @ann")
    assert "🏆 1 title: Friday Cup" in ben.last.text
    assert "no rated results" in (await ann.at(Chat("discord", "other", "other")).say("/stats")).said


async def test_on_telegram_matches_go_to_private_chats_or_for_want_of_one_to_the_group(world):
    evening = Evening(world, 4, "telegram")
    ann, ben, cat, dan = evening.users
    ann.platform.closed.add("dm-dan")
    await evening.open("round robin", join=False)
    links = [(await user.press("Join")).link for user in evening.users]
    assert links == [None, None, None, "https://telegram.example/tournament-1"]
    await ann.press("Start")
    assert await evening.pairs() == ["ann dan", "ben cat"]
    assert all(user.dm.board for user in (ann, ben, cat))
    assert (len(ann.messages), told(dan, "your match starts here").pinged) == (3, [ann.id, dan.id])
    assert "Ann – ⚫ Dan" in dan.board.text
    assert told(dan, "cannot write to one of you in private")
    assert all(user.last is user.board for user in (ann.dm, ben.dm, dan))


async def test_seeds_follow_this_communitys_ratings_in_that_game(world):
    evening = Evening(world, 3)
    ann, ben, cat = evening.users
    await win(cat, ann)
    await win(ben, cat, "nard")
    await evening.start()
    assert await evening.pairs() == ["ben ann"]


async def test_a_swiss_is_paired_in_a_child_and_survives_a_restart_in_the_middle_of_that(world, monkeypatch):
    monkeypatch.undo()
    evening = await Evening(world, 3).open("swiss 1 rounds")
    world.patient = False
    await evening.director.press("Start")
    world.patient = True
    await world.restart()
    assert await evening.pairs() == ["ann ben"]
    assert "bye, which counts as a win" in (await evening.users[2].press("My match", evening.poster)).said


async def test_a_casual_match_and_a_tournaments_do_not_block_each_other(world, alice):
    evening = Evening(world, 2)
    ann, ben = evening.users
    ann.platform.allows_threads = False
    await start_match(ann, alice)
    await evening.open()
    assert "Create Public Threads" in evening.poster.text
    await ann.press("Start", evening.poster)
    assert (await evening.pairs(), bool(told(ann, "are played here"))) == (["ann ben"], True)
    assert not (await ben.say("/play easy")).notes
    assert (await world.stored()).level == "easy"


async def test_while_threads_are_refused_no_time_runs_and_no_more_matches_start(world, monkeypatch):
    evening = Evening(world, 1)
    evening.users += [world.user(f"p{number}") for number in range(19)]
    platform = evening.director.platform
    failures = cycle([Outage("502"), Throttled(100)])

    async def refuse(chat, name):
        raise next(failures)

    with monkeypatch.context() as patch:
        patch.setattr(platform, "open_thread", refuse)
        await evening.start("swiss")
        await evening.wait(*[100] * 4)
        assert (len(await evening.live()), len(platform.messages)) == (8, 1)
    await evening.wait(100, 2)
    assert (len(await evening.live()), len(platform.threads)) == (10, 10)


async def test_a_large_round_starts_a_few_matches_a_second_and_its_message_fits(world):
    evening = Evening(world, 1)
    evening.users += [world.user(f"p{number}", display=f"{number} " + "🎲" * 30) for number in range(35)]
    await evening.start("swiss")
    assert len(await evening.live()) == 8
    for _ in range(2):
        await world.wait(2)
    assert (len(await evening.live()), "more." in evening.poster.text) == (18, True)
    last = evening.users[-1]
    await last.press("All standings", evening.poster)
    assert "33. " in last.last.screen.picture.alt
    await last.press("▶")
    assert "1. Ann" in last.last.screen.picture.alt
    await last.press("Watch", evening.poster)
    await last.press("▶ 2 / 3")
    assert last.last.text.splitlines()[1].startswith("9. ")


@pytest.mark.parametrize("words", ["knockout", "knockout long-nardy", "knockout blitz"])
async def test_a_no_show_is_warned_and_then_forfeits_unrated(world, words):
    evening = await Evening(world, 2).start(words)
    ann, ben = [await evening.room(user) for user in evening.users]
    stored = await world.stored()
    slow, waiting = (ann, ben)[:: -1 if stored.match.game.to_act else 1]
    await evening.wait(170)
    assert not any("forfeit" in message.text for message in ann.messages)
    await evening.wait(10)
    assert told(ann, "or you forfeit").pinged == [ann.id, ben.id]
    await waiting.press("I'm here")
    await evening.wait(115)
    assert await evening.live()
    assert not any("Time left" in message.text for message in ann.messages)
    await evening.wait(5)
    assert told(ann, f"{slow.person.name} did not come, so {waiting.person.name} wins by forfeit")
    assert (await world.stored()).end_reason is EndReason.NO_SHOW
    assert f"forfeited by {slow.person.name}" in ann.board.text
    assert "🥈" not in evening.director.last.text
    assert f"{waiting.person.name} is the champion" in evening.director.last.text
    assert not await world.app.store.db.reader.fetch("SELECT * FROM results")
    await ann.say("/history")
    assert f"{waiting.person.name} beat {slow.person.name} · by forfeit" in ann.last.text
    assert "tournament · unrated" in ann.last.text


async def test_nobody_forfeits_before_the_warning_has_got_through_or_while_the_platform_is_down(world):
    evening = await Evening(world, 2).start()
    platform = evening.director.platform
    post, world.patient = platform.post, False
    released = asyncio.Event()

    async def held_up(chat, screen):
        await released.wait()
        return await post(chat, screen)

    platform.post = held_up
    for _ in range(6):
        world.now += 200
        await world.app.store.jobs.sweep()
        await world.until(lambda: "timekeeping" not in world.app.store.jobs.active)
    released.set()
    await world.settle()
    await evening.wait(300)
    await world.app.router.outage("discord", down=True)
    await evening.wait(1000)
    await world.app.router.outage("discord", down=False)
    await evening.wait(100)
    assert await evening.live()
    await evening.wait(30)
    assert "nobody was left to win it" in evening.director.last.text


async def test_a_player_who_waits_for_a_slow_opponent_is_not_missed(world):
    evening = await Evening(world, 2).start()
    ann = await evening.room(evening.director)
    await ann.press("8→5")
    await evening.wait(180, 100)
    assert not any("forfeit" in message.text for message in ann.messages)
    await ann.press("6→5")
    await ann.press("Done")
    await evening.wait(60)
    assert told(ann, "or you forfeit").pinged == [evening.users[1].id]


async def test_whoever_forfeits_in_a_swiss_is_withdrawn_and_can_come_back(world):
    evening = await Evening(world, 6).start("swiss")
    ann, ben, cat, dan, eve, fay = evening.users
    await evening.lose(dan)  # Ann has not stirred, but Dan gave up first, so she was not absent.
    room = await evening.room(ben)
    await (await evening.room(cat)).press("8→5")
    await evening.wait(180, 120)
    assert told(room, "Neither Ben nor Eve came")
    assert (await room.press("Join again")).said == "You are in."
    await evening.lose(fay)
    assert {player for stored in await evening.live() for player in stored.players} >= {ann.id, cat.id}
    for label in ("My match", "Leave"):
        await eve.press(label, evening.poster)
        assert ("withdrawn" in eve.last.text, eve.last.labels) == (True, ["Join again"])
    assert "withdrawn" not in (await ben.press("My match", evening.poster)).said


async def test_at_the_deadline_the_leader_wins_unrated_after_a_last_call(world):
    evening = await Evening(world, 2).start("knockout relaxed")
    ann, ben = [await evening.room(user) for user in evening.users]
    for _ in range(4):
        for user in (ann, ben):
            await user.say("/board")
        await world.set_position("6:5 5:5 / 2:5", (2, 1), mover=(await world.stored()).match.game.mover ^ 1)
        await evening.wait(1.5 * DAY)
    assert told(ann, "must end within 24 hours").pinged == [ann.id, ben.id]
    await world.set_position("6:5 5:5 / 2:5", (2, 1), mover=1)
    await evening.wait(DAY)
    assert told(ann, "The deadline has passed. Ann was ahead")
    assert "stopped at its deadline, and is rated" in ann.board.text
    assert "Ann is the champion" in evening.director.last.text


async def test_a_drawn_game_is_played_again(world):
    evening = await Evening(world, 2).start("knockout nard")
    await world.set_position("24:pinned 10:3 4:1 / 24:1 10:3 1:1", (2, 1))
    await (await evening.room(evening.director)).say("/move 4/1")
    assert await evening.pairs() == ["ann ben"]
    assert told(await evening.room(evening.director), "It is a replay").chat.id == "thread-2"


async def test_leaving_asks_first_and_concedes(world):
    evening = await Evening(world, 2).start()
    ann, ben = evening.users
    await world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await ben.press("Leave", evening.poster)
    assert "Giving up loses 1 point" in ben.last.text
    await ben.press("Stay")
    assert await evening.live()
    await ben.press("Leave", evening.poster)
    await ben.press("Leave the tournament")
    assert told(ann, "You have left")
    assert "Ann is the champion" in ann.last.text
    assert len(await world.app.store.db.reader.fetch("SELECT * FROM results")) == 2


async def test_a_forgotten_player_is_withdrawn_and_leaves_no_trace(world, alice):
    evening = await Evening(world, 3).start()
    ann, ben, cat = evening.users
    await ann.say("/forget")
    await ann.press("Delete my data")
    assert "Only this tournament's director, or an admin" in (await evening.direct(by=alice)).said
    await evening.lose(cat)
    assert "Ben is the champion of Knockout tournament!\n🥈 A former player" in ben.last.text
    assert ann.id not in str(everything(world.settings.database))


async def test_a_blocked_pair_still_plays(world):
    evening = Evening(world, 2)
    await evening.users[1].say("/block", other=evening.director)
    await evening.start()
    assert await evening.pairs() == ["ann ben"]


async def test_a_timed_start_has_a_check_in_and_repeats_weekly(world):
    evening = await Evening(world, 3).open("knockout weekly in 2h")
    ann, ben, cat = evening.users
    assert [span.moment for span in evening.poster.screen.text if span.moment] == [world.now + 7200]
    await world.wait(105 * MINUTE)
    assert ann.last.pinged == [ann.id, ben.id, cat.id]
    assert (await cat.press("Check in")).said == "You are checked in."
    assert (await cat.press("Check in")).said == "You are already checked in."
    await ann.press("Check in", evening.poster)
    assert "Ann ✓, Ben, Cat ✓" in evening.poster.text
    await world.wait(15 * MINUTE)
    assert await evening.pairs() == ["ann cat"]
    assert told(ben, "has started without you").pinged == [ben.id]
    assert "did not check in" in (await ben.press("My match", evening.poster)).said
    assert "no place left for a latecomer" in (await ben.press("Check in")).said
    await ann.say("/tournament", other=ben)
    assert ("none is left" in ann.last.text, "Add Ben" in ann.last.labels) == (True, False)
    first_start = world.now
    await evening.finish()
    for week in (1, 2, 3):
        await world.wait(30)
        assert [span.moment for span in ann.last.screen.text if span.moment] == [first_start + week * 7 * DAY]
        await evening.wait(first_start + week * 7 * DAY - 15 * MINUTE - world.now, 15 * MINUTE)
        assert "called off: fewer than 2 players checked in" in ann.last.text
    await world.wait(30)
    assert "called off" in ann.last.text


async def test_a_check_in_that_the_bot_was_down_for_is_still_held(world):
    evening = await Evening(world, 2).open("swiss in 1h")
    await world.restart(down_for=2 * 3600)
    await world.wait(5 * MINUTE)
    for user in evening.users:
        await user.press("Check in")
    await world.wait(5 * MINUTE)
    assert await evening.pairs() == ["ann ben"]


async def test_a_sign_up_that_nobody_starts_is_called_off(world):
    evening = await Evening(world, 2).open()
    await world.wait(14 * DAY)
    assert (evening.poster.text, evening.poster.rows) == ("Knockout tournament is called off: nobody started it.", [])


async def test_a_tournament_follows_its_group_to_a_new_id(world):
    evening = await Evening(world, 2, "telegram").start()
    await world.app.router.chat_moved(evening.director.chat, "super")
    await evening.finish()
    assert "Ann is the champion" in evening.director.at(Chat("telegram", "super", "super")).last.text


async def test_the_list_leads_to_a_copy_whose_buttons_work(world, alice):
    evening = await Evening(world, 2).open("swiss Open")
    await alice.say("/tournament")
    assert "1. Open · 2 players · signing up" in alice.last.text
    await alice.press("Show 1")
    await alice.press("Join", alice.last)
    assert all("Ann, Ben, Alice" in message.text for message in (alice.last, evening.poster))
    await alice.dm.say("/tournament")
    assert "1. Open" in alice.dm.last.text
    stranger = world.user("zed", group="elsewhere")
    answer = await stranger.press(message=evening.poster, token=evening.poster.token("Join"))
    assert answer.said == "That tournament belongs to another chat."


async def test_a_bracket_says_how_a_match_was_cut_short_and_an_empty_consolation_has_no_winner(world):
    evening = await Evening(world, 4).start("knockout consolation 3")
    ann, _, cat, dan = evening.users
    await evening.lose(dan)
    await dan.press("Leave", evening.poster)
    await dan.press("Leave the tournament")
    await evening.direct("Award", "Ben – Cat", "Ben", "Confirm")
    await evening.finish()
    assert ann.last.text == "🏆 Ann is the champion of Knockout tournament!\n🥈 Ben"
    first, second, *_ = (await queries.find(world.app.store, 1)).tournament.pairings
    assert [picture._marks(each, language()) for each in (first, second)] == [("0", "conc. 0"), ("award", "–")]
    await cat.say("/history")
    assert "the director awarded it to Ben" in cat.last.text


async def test_nobody_is_promised_a_late_entry_to_a_swiss_of_one_round(world):
    evening = await Evening(world, 3).open("swiss in 2h")
    ann, ben, cat = evening.users
    await world.wait(105 * MINUTE)
    for user in ann, cat:
        await user.press("Check in", evening.poster)
    await world.wait(15 * MINUTE)
    assert "latecomer" not in told(ben, "has started without you").text


async def test_entrants_are_told_the_real_start_when_an_edit_leaves_no_time_to_check_in(world):
    evening = await Evening(world, 3).open("swiss in 2h")
    ann = evening.director
    await evening.direct("Edit")
    await ann.say("/tournament in 1m")
    await ann.press("Save")
    assert "08:05 UTC · in 5 minutes" in told(ann, "These are its terms now").text
