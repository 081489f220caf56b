"""The coach on the web board: a guided game, a review to step through, and a puzzle."""

import re
import shutil
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import expect

from bot.engine import BACKGAMMON, NARDSHIR
from bot.features.match.actions import sign_ins
from bot.features.match.model.snapshot import steps_word
from bot.features.puzzle.model import stock_of
from bot.formats import read_position
from tests.features.coach.helpers import MATCH, Coach, judge_of, ranked_for, reviewed, upload
from tests.formats.samples import INPUTS

from .browser import browser, pages  # noqa: F401
from .hands import PHONE
from .site import Site, init_data
from .sockets import said


@pytest.fixture
async def site(tmp_path, unpainted):
    site = Site(tmp_path / "nardbot.db")
    site.computer = Coach()
    async with site:
        yield site


@pytest.fixture
def study(client, sign_in):
    """Presses a button, follows its link, and gives the function with which that page inquires."""

    async def opened(user, label):
        name, secret = re.search(r"board=(\S+)#link=(\w+)", (await user.press(label)).said).groups()
        given = await sign_in(link=secret, board=name)
        assert given["study"] == name

        async def inquire(**inquiry):
            async with client.post("/study", json={"token": given["token"], "name": name, **inquiry}) as response:
                return await response.json()

        return inquire

    return opened


async def test_a_review_has_a_slide_for_each_decision_and_each_games_end(site, study):
    await site.ann.dm.say("/review", upload=upload((INPUTS / "illegal-play.mat").read_bytes()))
    await reviewed(site.ann.dm)
    slides = (await (await study(site.ann.dm, "Step through"))())["review"]["slides"]
    told = [said(slide["text"]) for slide in slides]
    assert told[0] == "Ilse rolled 3-1: 8/5 6/5\nThat was best."
    assert told[2].startswith("Ilse passes.\nBest: take\nEquity lost: ")
    assert sum("illegal play" in text for text in told) == 1
    assert [slide["game"] for slide in slides if slide["actor"] is None] == [1, 2, 3]
    assert sum(slide["grade"] == "blunder" for slide in slides) == 6
    assert slides[0]["chance"] > 0.5 > slides[3]["chance"]


async def test_a_review_against_the_computer_opens_at_the_readers_first_error(site, study):
    me, site.dice.script = site.ann.dm, [(3, 1), (6, 5), (4, 2), (6, 5)]
    for line in "/play easy 1", "/move 8/5 6/5", "/move 6/2 5/3", "/resign":
        await me.say(line)
    await me.press("Concede")
    await me.say("/review")
    await reviewed(me)
    review = (await (await study(me, "Step through"))())["review"]
    assert (review["only"], review["first"], review["slides"][2]["grade"]) == (0, 2, "blunder")


async def test_a_review_of_the_first_release_has_its_graph_and_its_errors(tmp_path, unpainted):
    shutil.copyfile(Path(__file__).parents[2] / "fixtures" / "schema-1.db", tmp_path / "old.db")
    async with Site(tmp_path / "old.db") as site, aiohttp.ClientSession(site.origin) as client:
        token = await sign_ins.new_token(site.app.store, "discord:ann", "en", sign_ins.NO_MATCH)
        async with client.post("/study", json={"token": token, "name": "review-1"}) as response:
            slides = (await response.json())["review"]["slides"]
    assert slides[-1]["chance"] == 1
    assert len({slide["chance"] for slide in slides}) > len(slides) / 2
    assert any(slide["best"] and slide["grade"] for slide in slides)


async def test_nobody_opens_anothers_review_or_puzzle(site, study, client, sign_in):
    await site.ann.dm.say("/review", upload=upload(MATCH % (2, 22)))
    await reviewed(site.ann.dm)
    await site.ann.dm.say("/puzzle")
    await site.eve.dm.say("/puzzle")
    inquire = await study(site.eve.dm, "Open board")
    for name in ("review-1", "puzzle-1-0", "review-99"):
        assert "no longer exists" in said((await inquire(name=name))["refusal"])
    assert "out of date" in said((await inquire(name="match-1"))["refusal"])
    assert "not signed in" in said((await inquire(token="guess"))["refusal"])
    async with client.post("/study", json={"name": "review-1", "do": "erase"}) as response:
        assert response.status == 400
    given = await sign_in(initData=init_data(7, site.now, start_param="review-1"))
    assert given["study"] == "review-1"
    assert "no longer exists" in said((await inquire(token=given["token"], name="review-1"))["refusal"])


async def test_a_puzzle_is_answered_once_whether_here_or_in_the_chat(site, study):
    me, match = site.ann.dm, read_position(None, stock_of(BACKGAMMON)[0])
    await me.say("/puzzle")
    inquire = await study(me, "Open board")
    asked = (await inquire())["puzzle"]
    assert asked["slide"]["board"]["arrows"] == []
    assert {tuple(branch[:2]) for branch in asked["question"]["tree"][0]} == {s[:2] for s in match.tree.next_steps()}
    assert "goes backward" in said((await inquire(do="why", source=6, target=9))["refusal"])
    assert "still have" in said((await inquire(do="answer"))["refusal"])
    best = steps_word(ranked_for(match)[0].play.steps)
    assert "Right!" in said((await inquire(do="answer", word=best))["puzzle"]["slide"]["text"])
    assert "already answered" in said((await inquire(do="answer", word=best))["refusal"])
    await site.until(lambda: "Right!" in me.last.text)
    assert (len(me.messages), me.last.labels) == (1, ["Next puzzle"])
    assert "Right!" in said((await inquire())["puzzle"]["slide"]["text"])
    assert (await inquire(do="next"))["puzzle"]["name"] == "puzzle-2-0"


@pytest.mark.asyncio(loop_scope="module")
async def test_a_link_opens_the_puzzle_in_a_browser_and_survives_a_reload(tmp_path, unpainted, browser):  # noqa: F811
    site = Site(tmp_path / "nardbot.db")
    site.computer = Coach()
    judge_of(NARDSHIR)  # Compiling the kernels would outlast the browser's patience.
    async with site, pages(browser, site.origin) as opened:
        await site.ann.dm.say("/puzzle nardshir")
        hands = await opened(await site.link(site.ann.dm), PHONE)
        await expect(hands.page.locator(".text")).to_contain_text("What is the best play")
        await hands.page.reload()
        await hands.press("Show the answer")
        await expect(hands.page.locator(".text")).to_contain_text("Best: ")


@pytest.mark.asyncio(loop_scope="module")
async def test_a_result_leads_to_its_review_and_back_returns_to_the_result(tmp_path, unpainted, browser):  # noqa: F811
    site = Site(tmp_path / "nardbot.db")
    site.computer = Coach()
    judge_of(BACKGAMMON)
    async with site, pages(browser, site.origin) as opened:
        me, site.dice.script = site.ann.dm, [(3, 1), (6, 5)]
        await me.say("/play easy 1")
        hands = await opened(await site.link(me), PHONE)
        for line in "/move 6/2", "/resign":
            await me.say(line)
        await me.press("Concede")
        await hands.press("Review")
        text = hands.page.locator("#study .text")
        await expect(text).to_contain_text("Best: 8/5 6/5")
        await expect(text).to_contain_text("error rate: PR")
        await hands.page.reload()
        await expect(text).to_contain_text("Best: 8/5 6/5")
        await hands.press("Analyse")
        await expect(hands.page.locator(".candidate").first).to_contain_text("8/5 6/5")
        await hands.page.go_back()
        await expect(text).to_contain_text("Best: 8/5 6/5")
        await hands.page.go_back()
        await expect(text).to_be_hidden()
        await expect(hands.button("Rematch")).to_be_enabled()

        # The browser makes Close's step back in its own time, here after the rematch has begun.
        await hands.page.evaluate("history.stepBack = history.back; history.back = () => {}; null")
        await hands.press("Review")
        await expect(text).to_be_visible()
        await hands.press("Close")
        await hands.press("Rematch")
        await site.until(lambda: "Rematch" not in me.last.labels, 20)
        await site.settle()
        await hands.page.evaluate("new Promise((done) => { onpopstate = () => done(); history.stepBack(); })")
        await expect(hands.page).to_have_url(f"{site.origin}/?board=2")
