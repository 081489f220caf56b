"""The home's requests, without a browser."""

import asyncio

import pytest

from bot.core.clocks import DAY, MINUTE
from bot.core.people import Chat
from bot.features.club.screens import EXPORT_CLUB
from bot.features.export.screens import CLUB_FILE
from bot.features.lobby.screens import BEGIN, INVITE
from bot.features.match.model.stored import Timer
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import terms_fields
from tests.features.coach.test_progress import Marker, finish, idle
from tests.features.talk.test_talk import meet
from tests.world import start_match, win

from .site import init_data
from .sockets import Socket, said


class Page:
    def __init__(self, client, token):
        self.client, self.token = client, token

    async def ask(self, do, name="", **more):
        async with self.client.post("/home", json={"token": self.token, "do": do, "name": name, **more}) as response:
            self.answer = await response.json()
        return self.answer

    async def look(self):
        return (await self.ask("look"))["overview"]

    @property
    def text(self):
        return "".join(words for screen in self.answer["screens"] for words, _ in screen["text"])

    async def press(self, label, **more):
        buttons = [button for screen in self.answer["screens"] for row in screen["rows"] for button in row]
        return await self.ask("press", next(each["token"] for each in buttons if label in each["label"]), **more)


@pytest.fixture
def home(site, client, sign_in):
    """Sends /home as a Discord user, and follows the link."""

    async def opened(user):
        link = (await user.say("/home")).said.partition("#link=")[2].split()[0]
        return Page(client, (await sign_in(link=link, board="home"))["token"])

    return opened


async def test_a_newcomer_from_the_open_button_plays_under_their_own_name(site, client, sign_in):
    page = Page(client, (await sign_in(initData=init_data(7, site.now)))["token"])
    overview = await page.look()
    assert overview["matches"] == []
    assert await page.ask("look", seen=page.answer["digest"]) == {}
    for _ in range(2):
        assert await page.ask("press", overview["starts"]["levels"][0][1]) == {"board": "1"}
    assert (await site.stored()).names[0] == "A"
    await site.settle()
    assert site.user("7", "telegram").dm.board


async def test_a_card_names_its_clock_and_says_when_mine_runs(site, home):
    await start_match(site.ann, site.bob, "blitz")
    await site.eve.dm.say("/invite clock")
    await site.settle()
    cards = [(await (await home(user)).look())["matches"][0] for user in (site.ann, site.bob, site.eve)]
    shown = [(card["terms"].partition(" · ")[2], card["yourTurn"]) for card in cards]
    assert shown == [("⏱ Blitz", "your clock is running"), ("⏱ Blitz", ""), ("⏱ Clock", "")]


async def test_matches_that_wait_for_me_come_first_and_a_board_names_the_next(site, home):
    await start_match(site.bob, site.ann)
    other = Chat("discord", "other", "other")
    await start_match(site.ann.at(other), site.eve.at(other))
    page = await home(site.ann)
    cards = (await page.look())["matches"]
    assert [(card["board"], bool(card["yourTurn"])) for card in cards] == [("2", True), ("1", False)]
    assert (await page.ask("next", match=1))["next"]["board"] == "2"
    assert (await page.ask("next", match=2))["next"] is None


async def test_the_chats_screens_work_on_the_page_and_post_nothing_in_the_chat(site, home):
    page = await home(site.ann)
    for destination in (await page.look())["destinations"]:
        answer = await page.ask("open", destination["name"])
        assert answer.get("study") or answer["screens"] or answer["notes"], destination
    await page.ask("open", "settings")
    await page.press("Theme")
    await page.press("dark")
    assert (await page.look())["artwork"]["backgammon"]["images"]["wood"].startswith("dark")
    assert "out of date" in said((await page.ask("open", "invite"))["refusal"])
    await site.settle()
    assert not site.ann.dm.messages


async def test_the_queue_shows_who_waits_and_leads_both_to_the_board(site, home):
    ann, bob = await home(site.ann), await home(site.bob)
    await ann.ask("open", "play")
    assert (await ann.press("Find an opponent"))["waiting"] == 1
    assert (await ann.look())["starts"]["waiting"] == []
    (offer,) = (await bob.look())["starts"]["waiting"]
    assert "someone else" in said((await ann.ask("press", offer["token"]))["refusal"])
    assert "not playing" in said((await bob.ask("waiting", match=1))["refusal"])
    assert await bob.ask("press", offer["token"]) == await ann.ask("waiting", match=1) == {"board": "1"}


async def test_an_invitation_has_a_link_to_share_until_it_is_withdrawn(site, home):
    page = await home(site.ann)
    await page.ask("open", "play")
    assert (await page.press("Invite a friend"))["link"].endswith((await site.stored()).code)
    await page.press("Withdraw")
    assert (await page.ask("waiting", match=1))["link"] is None
    assert "withdrew" in page.text


async def test_only_a_confirmed_member_is_shown_a_communitys_matches_and_leaderboard(site, client, home):
    members, community = {site.eve.id}, site.eve.chat.community

    async def name_for_member(asked, player):
        assert "~" not in asked
        return "The club" if asked == community and player in members else None

    site.platforms["discord"].name_for_member = name_for_member
    await site.start()
    await site.eve.say("/play")
    await site.eve.at(Chat("discord", "~theirs", "~theirs")).say("/play")
    page = await home(site.eve)
    await page.ask("open", "leaderboard", community=community)
    assert page.text
    assert len((await page.ask("press", EXPORT_CLUB(), community=community))["screens"]) == 1
    assert "nothing to export" in str(await page.ask("press", CLUB_FILE("results", 0), community=community))
    (club,) = (await page.look())["communities"]
    key = club["matches"][0]["board"].partition("-")[2]
    assert (await Socket.open(client, page.token, key=key)).state["seats"] == []
    assert "Only its players" in (await Socket.open(client, page.token, key="0" * 20)).close_reason
    assert "member" in said((await page.ask("open", "settings", community=community))["refusal"])

    members.clear()
    await site.wait(3 * MINUTE)
    assert "member" in said((await page.ask("open", "leaderboard", community=community))["refusal"])
    assert (await page.look())["communities"] == []


async def test_a_home_that_is_used_stays_signed_in_until_its_player_is_forgotten(site, home, sign_in):
    page = await home(site.ann)
    for _ in range(2):
        await site.wait(6 * DAY)
        assert (await sign_in(token=page.token))["study"] == "home"
    await site.ann.dm.say("/forget")
    await site.ann.dm.press("Delete my data")
    assert "not signed in" in said((await page.ask("look"))["refusal"])


async def test_the_public_addresss_limits_hold_for_the_home(site, client, home, monkeypatch):
    for body, status in ({"do": "rule"}, 400), ({"name": "x" * 65}, 400), ({"pad": "x" * 9000}, 413):
        async with client.post("/home", json=body) as response:
            assert response.status == status
    assert "not signed in" in said((await Page(client, "0" * 32).ask("look"))["refusal"])

    ann, bob = await home(site.ann), await home(site.bob)
    monkeypatch.setattr("bot.adapters.web.boards.BURST", 3)
    monkeypatch.setattr("bot.adapters.web.boards.ORDERS_A_SECOND", 1e-6)
    await ann.look()
    flood = [asyncio.create_task(client.post("/home", json={"token": ann.token})) for _ in range(10)]
    try:
        assert (await next(asyncio.as_completed(flood))).status == 429
        assert await bob.look()
    finally:
        for request in flood:
            request.cancel()
        await asyncio.gather(*flood, return_exceptions=True)


async def test_whoever_cannot_be_warned_is_told_so_and_kept_out_of_the_queue(site, home):
    ann, bob = await home(site.ann), await home(site.bob)
    await ann.ask("open", "play")
    await ann.press("Find an opponent")
    site.bob.platform.closed.add(site.bob.dm.chat.id)
    token = (await bob.look())["starts"]["waiting"][0]["token"]
    assert "I cannot write to you in private" in str((await bob.ask("press", token))["notes"])
    assert (await site.stored()).is_waiting
    site.bob.platform.closed.clear()
    assert await bob.ask("press", token) == {"board": "1"}


@pytest.mark.parametrize("pace", ["live", "blitz"])
@pytest.mark.parametrize("is_closed", [True, False])
async def test_a_pages_invitation_is_timed_only_if_its_first_board_gets_through(site, home, pace, is_closed):
    page, closed = await home(site.ann), site.ann.platform.closed
    closed.add(site.ann.dm.chat.id)
    await page.ask("press", BEGIN(site.ann.id, *terms_fields(Terms(pace=pace)), INVITE))
    await site.settle()
    if not is_closed:
        closed.clear()
    await site.bob.dm.say(f"/join {(await site.stored()).code}")
    assert ("Unrated, with no clock" in site.bob.dm.board.text) == is_closed
    assert ("Unrated" in said((await Socket.open(page.client, page.token, 1)).state["status"])) == is_closed
    closed.add(site.ann.dm.chat.id)  # Blocking the bot later stops no time.
    for _ in range(4):
        await site.wait(5 * MINUTE)
    stored = await site.stored()
    assert (stored.untimed, stored.timer is Timer.WARN) == (is_closed, is_closed)


@pytest.mark.parametrize("in_group", [True, False])
async def test_a_rematch_waits_on_the_home_and_its_series_says_who_leads(site, home, in_group):
    ann, bob = (site.ann, site.bob) if in_group else (site.ann.dm, site.bob.dm)
    await (start_match if in_group else meet)(ann, bob)
    await site.set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await bob.say("/resign")
    await bob.press("Concede")
    page = await home(site.ann)
    for match, answer in (2, "Decline"), (3, "Accept"):
        await site.wait(11 * MINUTE)
        assert not (await bob.press("Rematch")).notes
        (card,) = (await page.look())["matches"]
        assert (card["board"], card["names"], card["yourTurn"]) == (str(match), ["Bob"], "challenges you")
        await page.ask("waiting", match=match)
        assert "series Bob 0 : 1 Ann" in page.text
        await page.press(answer)
        await site.settle()
    assert page.answer == {"board": "3"}
    assert (await Socket.open(page.client, page.token, 3)).state["note"] == "series 1 : 0"


@pytest.mark.parametrize("is_closed", [True, False])
async def test_a_pages_game_against_the_computer_is_never_lost_unwarned(site, home, is_closed):
    page, closed = await home(site.ann), site.ann.platform.closed
    if is_closed:
        closed.add(site.ann.dm.chat.id)
    await page.ask("press", (await page.look())["starts"]["levels"][0][1])
    await site.settle()
    status = said((await Socket.open(page.client, page.token, 1)).state["status"])
    assert ("Unrated, with no clock" in status) == is_closed
    closed.add(site.ann.dm.chat.id)  # Blocking the bot later stops no time.
    for _ in range(3):
        await site.wait(31 * DAY)
    stored = await site.stored()
    assert stored.has_ended
    assert stored.match.winner == (None if is_closed else 1)


async def test_say_in_a_cards_match_points_to_the_boards_speech_button(site):
    chat = Chat("discord", "~theirs", "~theirs")
    await start_match(site.ann.at(chat), site.bob.at(chat))
    assert "speech button" in (await site.ann.at(chat).say("/say hello")).said
    assert "/invite" in (await site.eve.dm.say("/say hello")).said


@pytest.mark.parametrize("answer", ["Accept", "Decline"])
async def test_a_rematch_on_a_card_is_listed_and_answered(site, home, answer):
    ann, bob = (user.at(Chat("discord", "~theirs", "~theirs")) for user in (site.ann, site.bob))
    await win(ann, bob)
    result, page = bob.board, await home(site.bob)
    await ann.press("Rematch")
    assert [card["yourTurn"] for card in (await page.look())["matches"]] == ["challenges you"]
    await page.ask("waiting", match=2)
    await page.press(answer)
    await site.settle()
    if answer == "Decline":
        assert ((await page.look())["matches"], "Rematch" in ann.platform.messages[result.id].labels) == ([], True)
    else:
        assert (page.answer, (await site.stored()).untimed) == ({"board": "2"}, False)
        assert (await bob.press(token="1:rematch:1", message=result)).said == "The rematch has already begun."


async def test_a_drill_opens_on_the_puzzle_board_and_its_next_puzzle_is_of_the_same_kind(
    site, client, home, monkeypatch
):
    monkeypatch.setattr("bot.features.coach.model.progress.FEWEST_FOR_VERDICT", 1)
    site.computer, site.auto_review = Marker(), True
    await site.restart()
    await finish(site.ann, site.bob, 30)
    await idle(site)
    page = await home(site.ann)
    await page.ask("open", "progress")
    name = (await page.press("Drill"))["study"]
    await client.post("/study", json={"token": page.token, "name": name, "do": "next"})
    first, second = await site.app.store.reader.fetch("SELECT drill FROM puzzles")
    assert first == second != (None,)
