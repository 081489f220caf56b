"""Guests: what a link gives, what it does not, and for how long."""

import re
import secrets

import pytest

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.features.guest import actions
from bot.features.match.model.stored import EndReason, Status
from tests.features.account.test_privacy import forget

from .sockets import Socket, said

LAST_CHECKERS = "2:1 1:1 / 6:15"


async def guest_link(inviter):
    await inviter.press("Guest link")
    return re.search(r"#guest=(\w+)", inviter.last.text)[1]


class Guest:
    """A browser that has opened a guest link."""

    def __init__(self, client, link):
        self.client, self.link, self.token = client, link, f"guest-{secrets.token_hex(16)}"

    async def ask(self, **details):
        async with self.client.post("/guest", json={"link": self.link, "token": self.token, **details}) as response:
            return await response.json()

    async def sit(self, name="Gus"):
        return await self.ask(name=name, terms=(await self.ask())["welcome"]["terms"])

    async def board(self):
        return await Socket.open(self.client, self.token, (await self.ask())["match"])


@pytest.fixture
def invite(site, client):
    async def invited(inviter, words=""):
        await inviter.say(f"/invite {words}")
        return Guest(client, await guest_link(inviter))

    return invited


async def bear_off(site, page, seat):
    await site.set_position(LAST_CHECKERS, (2, 1), mover=seat)
    await page.catch_up()
    assert not await page.order("done", steps=[[2, 0], [1, 0]])
    await site.settle()


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_a_guest_finishes_a_match_across_a_restart_and_either_may_ask_for_a_rematch(site, invite, platform):
    ann = site.user("ann", platform).dm
    gus = await invite(ann)
    assert said((await gus.ask())["welcome"]["headline"]) == "Ann invites you to play"
    assert await gus.sit(" <b>Gus</b>\n") == {"token": gus.token, "match": 1}
    await site.settle()
    assert "<b>Gus</b>" in ann.board.text
    assert not (await ann.say("/move 8/5 6/5")).said
    await site.restart()

    page = await gus.board()
    await page.press("Roll")
    assert not await page.order("done", steps=[[24, 18], [18, 13]])
    await bear_off(site, page, 1)
    assert page.state["result"]["feat"] == {"stars": 2, "cup": False, "name": "gammon"}
    assert (ann.board.scene.stars, page.labels) == (2, ["Rematch"])
    assert (await site.stored()).end_reason is EndReason.FRIENDLY
    assert not await site.app.store.reader.fetch("SELECT 1 FROM standings")

    assert not await page.press("Rematch")
    await ann.press("Accept")
    page = await gus.board()
    assert (page.state["match"], page.state["seats"]) == (2, [0])
    await bear_off(site, page, 0)
    await ann.press("Rematch")
    assert ann.last.labels == ["Guest link", "Withdraw"]
    assert not await page.press("Accept the rematch")
    assert (await site.stored(3)).is_live
    assert (await site.stored(3)).friendly


async def test_looking_spends_nothing_and_a_link_seats_one_guest_on_the_terms_that_they_saw(site, client, invite):
    ann = site.ann.dm
    gus = await invite(ann)
    late = Guest(client, await guest_link(ann))
    shown = (await gus.ask())["welcome"]["terms"]
    assert said((await gus.ask(name=" \u202e", terms=shown))["problem"]) == "Type your name first."
    await ann.press("Change terms")
    await ann.press("Long nardy")
    assert "terms have just changed" in said((await gus.ask(name="Gus", terms=shown))["problem"])
    assert (await site.stored()).is_waiting

    assert await gus.sit() == await gus.ask(name="Gus", terms=shown) == {"token": gus.token, "match": 1}
    for other in late, Guest(client, gus.link):
        assert "used or withdrawn" in said((await other.ask(name="Eve", terms=shown))["refusal"])


async def test_a_link_ends_when_it_or_its_invitation_is_withdrawn_or_taken_by_a_player(site, client, invite):
    ann = site.ann.dm
    gus = await invite(ann)
    invitation = ann.messages[0]
    assert "Only whoever invited" in (await site.eve.dm.press("Guest link", invitation)).said
    await ann.press("Withdraw the link")
    assert "used or withdrawn" in said((await gus.ask())["refusal"])
    gus = Guest(client, await guest_link(ann))
    await ann.press("Withdraw", invitation)
    assert said((await gus.ask())["refusal"]) == "This invitation is no longer open."
    gus = await invite(ann)
    await site.bob.dm.say(f"/join {(await site.stored()).code}")
    assert said((await gus.ask())["refusal"]) == "This invitation is no longer open."


async def test_a_guest_has_their_seat_and_nothing_else(site, client, invite, sign_in):
    await site.start()
    gus = await invite(site.eve.dm)
    assert "refusal" in await sign_in(link=gus.link)
    assert "not signed in" in (await Socket.open(client, gus.link, 2)).close_reason
    assert "refusal" in await Guest(client, (await site.link(site.ann)).partition("#link=")[2]).ask()
    await gus.sit()
    assert await sign_in(token=gus.token) == {"token": gus.token, "match": 2}
    assert "Only its players" in (await Socket.open(client, gus.token, 1)).close_reason
    async with client.post("/study", json={"token": gus.token, "name": "", "do": "boards"}) as response:
        assert "only play their own" in said((await response.json())["refusal"])
    async with client.post("/home", json={"token": gus.token}) as response:
        assert "only play their own" in said((await response.json())["refusal"])
    page = await gus.board()
    assert "Only whoever invited" in await page.order("guest")
    await bear_off(site, page, 1)
    assert "only play their own" in await page.order("review")


async def test_a_rematch_is_withdrawn_or_declined_on_the_result(site, invite, board):
    ann = site.ann.dm
    gus = await invite(ann)
    await gus.sit()
    page, anns = await gus.board(), await board(ann)
    await page.order("concede")
    for who, label in (page, "Withdraw"), (anns, "Decline"):
        assert not await page.press("Rematch")
        await site.settle()
        assert "/block" not in ann.last.text
        assert "for someone else" in await page.order("decline")
        assert "Only the challenger" in await anns.order("withdraw")
        assert not await who.press(label)
        assert "no longer open" in await who.order(label.lower())
        await page.catch_up()
        assert page.labels == ["Rematch"]
        await site.wait(11 * MINUTE)  # Until a challenge may be repeated.


async def test_a_guest_reads_the_rules_of_their_game(site, invite):
    gus = await invite(site.ann.dm, "long-nardy")
    await gus.sit()
    page = await gus.board()
    assert not await page.order("rules", page=2)
    rules = page.parts["answer"]["rules"]
    assert (rules["title"], said(rules["text"])[:16]) == ("Long nardy: The head", "Only one checker")
    assert rules["picture"]["url"].startswith("data:image/jpeg")


async def test_a_new_link_moves_the_seat_to_another_browser(site, client, invite, board):
    ann = site.ann.dm
    old = await invite(ann)
    await old.sit()
    left_open, anns = await old.board(), await board(ann)
    assert not await anns.press("Guest link")
    new = Guest(client, anns.parts["answer"]["link"]["address"].partition("#guest=")[2])
    assert (await new.ask())["welcome"]["nameLabel"] is None
    assert (await old.ask())["match"] == 1
    await new.sit(name="")
    assert (await new.board()).state["players"][1]["name"] == "Gus"
    assert "no longer holds that seat" in await left_open.order("concede")
    assert (await site.stored()).is_live
    site.app.platforms.web.change("https://moved.example/")
    await guest_link(ann)
    assert re.fullmatch(r"Send this to Gus alone.*\nhttps://moved.example/#guest=\w+", ann.last.text)


async def test_an_absent_guest_loses_on_time_and_is_forgotten_a_week_after_their_last_match(site, invite, sign_in):
    ann = site.ann.dm
    gus = await invite(ann, "live")
    await gus.sit()
    await ann.say("/move 8/5 6/5")
    for _ in range(3):
        await site.wait(4 * MINUTE)
    await site.wait(8 * DAY)
    await ann.press("Claim")
    assert (await site.stored()).status is Status.FINISHED
    await site.wait(7 * DAY - HOUR)
    assert (await gus.ask())["match"] == 1
    await site.wait(2 * HOUR)
    assert "no longer holds" in said((await sign_in(token=gus.token, board="1"))["refusal"])
    assert (await site.stored()).seats[1][:2] == (None, "")
    for table, column in ("players", "id"), ("sign_ins", "player"):
        assert not await site.app.store.reader.fetch(f"SELECT 1 FROM {table} WHERE {column} LIKE ?", "guest:%")


async def test_a_guest_is_forgotten_with_their_inviter(site, invite):
    ann = site.ann.dm
    gus = await invite(ann)
    await gus.sit()
    page = await gus.board()
    await forget(ann)
    assert "no longer holds" in await page.order("rematch")
    assert not await site.app.store.reader.fetch("SELECT 1 FROM players UNION SELECT 1 FROM matches")


async def test_the_public_limits_hold_for_guests(site, client, invite, monkeypatch):
    monkeypatch.setattr(actions, "MOST_GUESTS", 1)
    monkeypatch.setattr("bot.adapters.web.boards.MOST_OF_ONE_PLAYER", 2)
    ann = site.ann.dm
    gus, second = await invite(ann), await invite(ann)
    await gus.sit()
    assert "limit is reached" in said((await second.ask())["refusal"])
    oldest, *_ = [await gus.board() for _ in range(3)]
    while not oldest.close_reason:
        await oldest.hear()
    assert "too many boards" in oldest.close_reason
    assert not site.web._boards._limiters["guest:invitation-1"].has_capacity(40)
    for body, status in ({"link": "x" * 9000}, 413), ({"link": second.link, "token": "weak"}, 400):
        async with client.post("/guest", json=body) as response:
            assert response.status == status


async def test_talk_waits_for_a_guests_board_and_leaves_no_job(site, invite):
    gus = await invite(site.ann.dm)
    await gus.sit()
    await site.ann.dm.say("/say hello")
    await site.ann.dm.press("Allow messages")
    assert not await site.app.store.reader.fetch("SELECT 1 FROM work WHERE kind = 'notice:guest'")
    page = await gus.board()
    await page.catch_up()
    assert "would like" in said(page.parts["lines"][0])
