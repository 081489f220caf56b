"""A tournament's matches on the web board."""

import re

import pytest

from tests.features.tournament.evening import Evening

from .sockets import said

pytestmark = pytest.mark.usefixtures("quick_posters")


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_its_community_can_watch_wherever_a_match_is_played_and_nobody_else(site, platform):
    evening = await Evening(site, 2, platform).start()
    member, stranger = site.user("eve", platform), site.user("zed", platform, group="elsewhere")
    await member.press("Watch", evening.poster)
    listing = member.last
    assert re.search(r"Watch this match:\nhttp\S+#link=", (await member.press("Board 1")).said)
    assert re.fullmatch("1-[0-9a-f]{20}", listing.buttons[0].app.start)
    assert "Only its players" in (await stranger.press("Board 1", listing)).said


async def test_whoever_opens_their_board_has_come(site, board):
    evening = await Evening(site, 2).start()
    await (await board(await evening.room(evening.users[1]))).catch_up()
    await evening.wait(180, 120)
    assert "Ben is the champion" in evening.director.last.text


async def test_a_board_says_that_its_match_is_replayed_or_awarded_and_leads_to_the_replay(site, board):
    evening = await Evening(site, 3).open(join=False)
    director, ben, cat = evening.users
    for user in (ben, cat):
        await user.press("Join", evening.poster)
    await director.press("Start", evening.poster)
    first = await board(await evening.room(ben))
    await evening.direct("Replay a match", "Ben – Cat", "Confirm")
    result = str((await first.catch_up())["result"])
    assert "to be played again" in result
    assert "cancelled" not in result
    assert await first.press("Go to the replay") == ""
    assert first.parts["nextMatch"] == (await evening.live())[0].id

    second = await board(await evening.room(ben))
    await evening.direct("Award a match", "Ben – Cat", "Ben", "Confirm")
    assert said((await second.catch_up())["result"]["lines"][-1]) == "It is awarded to Ben."


async def test_a_cancelled_tournament_promises_no_more_matches(site, board):
    evening = await Evening(site, 2).start()
    room = await evening.room(evening.director)
    page = await board(room)
    await evening.direct("Cancel the tournament", "Confirm")
    result = (await page.catch_up())["result"]
    assert said(result["lines"][-1]) == "Knockout tournament was cancelled."
    assert "will be called" not in room.board.text + str(result)
    assert "See /tournament" not in room.board.text + str(result)
    assert "Knockout tournament was cancelled." in room.board.text


async def test_an_award_that_overturns_a_result_is_the_headline(site, board):
    evening = await Evening(site, 4).start()
    cat = evening.users[2]
    room = await evening.room(cat)
    page = await board(room)
    await evening.lose(cat)
    await evening.direct("Award", "Ben – Cat", "Cat", "Confirm")
    result = (await page.catch_up())["result"]
    assert (said(result["headline"]), result["winner"], result["score"]) == ("Result taken back", None, None)
    assert [*map(said, result["lines"])] == ["This result no longer counts: Ann awarded the match to Cat."]
    assert room.board.text.endswith("\n\nThis result no longer counts: Ann awarded the match to Cat.")
    assert (room.board.scene.banner, "Rating" in room.board.text) == ("Result taken back", False)
    assert not any("Rating:" in message.text for message in room.messages)

    await evening.direct("Award", "Ben – Cat", "Ben", "Confirm")
    assert said((await page.catch_up())["result"]["lines"][0]).endswith("Ann awarded the match to Ben.")
    assert room.board.text.endswith("Ann awarded the match to Ben.")

    await evening.finish()
    assert not await site.app.store.reader.fetch("SELECT 1 FROM views")


async def test_a_result_leads_to_the_players_next_match_once_it_begins(site, board):
    evening = await Evening(site, 4).start()
    _, ben, cat, dan = evening.users
    winner, loser = await board(await evening.room(ben)), await board(await evening.room(cat))
    await evening.lose(cat)
    assert "next match" not in str(await winner.catch_up())
    await evening.lose(dan)
    assert said((await winner.catch_up())["result"]["lines"][-1]) == "Your next match has begun."
    assert "next match" not in str(await loser.catch_up())
    assert await winner.press("Go to your next match") == ""
    assert winner.parts["nextMatch"] == (await evening.live())[0].id


async def test_a_board_gives_the_result_that_was_reported_in_its_place(site, board):
    evening = await Evening(site, 4).start()
    _, ben, cat, _ = evening.users
    page = await board(await evening.room(ben))
    await cat.say("/report 1-0", other=ben)
    await ben.press("Confirm")
    assert said((await page.catch_up())["result"]["lines"][-1]) == "In the tournament: Cat beat Ben 1 : 0"

    await evening.direct("Award", "Ben – Cat", "Ben", "Confirm")
    assert said((await page.catch_up())["result"]["lines"][-1]) == "It is awarded to Ben."
