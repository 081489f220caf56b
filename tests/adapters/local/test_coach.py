"""The coach on the page, in a real Chromium."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.engine import BACKGAMMON
from tests.chat.coach.helpers import MATCH, Coach, judge_of
from tests.formats.samples import INPUTS

from ..web.browser import browser  # noqa: F401
from ..web.hands import SMALL_PHONE
from .site import Site
from .test_page import visit  # noqa: F401

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    site = Site(tmp_path / "nardbot.db")
    site.world.computer = Coach()
    judge_of(BACKGAMMON)  # Loading an engine may outlast the browser's patience.
    async with site:
        yield site


async def test_a_guided_game_hints_and_takes_back_on_the_board(visit):  # noqa: F811
    hands = await visit(SMALL_PHONE)
    coach = hands.page.locator(".coach")
    await hands.say("/learn backgammon")
    await expect(coach).to_contain_text("Drag or tap a marked checker")
    for width, height, least in (740, 360, 250), (320, 568, 190):
        await hands.page.set_viewport_size({"width": width, "height": height})
        await hands.spot(1)
        assert (await hands.board.bounding_box())["height"] > least
        await expect(hands.page.locator(".plate.near")).to_be_in_viewport(ratio=0.99)
    await hands.tap(6, 2)
    await hands.press("Done")
    await expect(coach).to_contain_text("gives away a lot")
    await expect(hands.button("Done")).to_be_disabled()
    await hands.press("Take it back")
    await expect(hands.button("8→5")).to_be_visible()
    assert await hands.checkers(0) == "24:2 13:5 8:3 6:5"
    await hands.tap(24, 21)
    await hands.press("Hint")
    await expect(hands.button("Undo")).to_be_disabled()
    await expect(coach).to_contain_text("The best play is 8→5 6→5.")
    await hands.tap(8, 5, 6, 5)
    await hands.press("Done")
    await expect(hands.page.locator(".log")).to_contain_text("6-5")

    await hands.page.set_viewport_size({"width": 568, "height": 320})
    for label in "Menu", "Concede the match", "Concede the match":
        await hands.press(label)
    await expect(hands.card.locator("h2")).to_have_text("Computer (easy) wins")
    await expect(hands.card).to_be_in_viewport(ratio=0.99)
    await expect(coach).to_be_hidden()


async def test_a_review_is_stepped_through_and_its_blunder_solved_by_hand(visit):  # noqa: F811
    hands = await visit()
    page, study = hands.page, hands.page.locator("#study")
    text, hands.board = study.locator(".text"), study.locator(".board")
    await page.locator("#file").set_input_files({"name": "m.mat", "mimeType": "text/plain", "buffer": MATCH % (2, 22)})
    await hands.in_chat("Step through").click()
    await expect(text).to_contain_text("Ann rolled 3-1: 6/2\nBest: 8/5 6/5")
    await page.keyboard.press("ArrowRight")
    await expect(text).to_contain_text("Ben rolled 4-2")
    assert await hands.checkers(0) == "24:2 13:5 8:3 6:4 2:1"
    await hands.press("Previous error")
    await expect(study.get_by_role("slider")).to_have_value("0")
    await hands.press("Close")

    await hands.in_chat("Worst errors").click()
    await hands.in_chat("Keep as a puzzle").click()
    await expect(page.locator("#toast")).to_contain_text("among your puzzles")
    await hands.say("/puzzle")
    await page.locator(".message", has_text="best play for 3-1").locator("img").click()
    await expect(text).to_contain_text("best play for 3-1")
    await expect(study.get_by_role("button", name="8→5")).to_be_enabled()
    await hands.tap_at(*await hands.spot(13))
    await expect(hands.board.locator(".light")).not_to_have_count(0)
    await hands.tap_at(*await hands.spot(12))
    await expect(study.get_by_role("alert")).to_contain_text("closed")
    for point in (8, 5, 6, 5):
        await hands.tap_at(*await hands.spot(point))
    await study.get_by_role("button", name="Done").click()
    await expect(text).to_contain_text("Right!")
    await study.get_by_role("button", name="Next puzzle").click()
    await expect(text).to_contain_text("What is the best play")


async def test_a_long_paste_alone_means_hint(visit):  # noqa: F811
    hands = await visit()
    await hands.say("x " * 1100 + (INPUTS / "paste-steals-dice.txt").read_text("utf-8"))
    await expect(hands.page.locator("#feed")).to_contain_text("1. 2/off 1/off")
