"""The coach on the page, in a real Chromium."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.engine import BACKGAMMON
from tests.adapters.web.hands import DESKTOP, SMALL_PHONE
from tests.features.coach.helpers import MATCH, Coach, judge_of
from tests.formats.samples import INPUTS

from ..web.browser import browser  # noqa: F401
from .site import Site
from .test_page import two_players, visit  # noqa: F401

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
        await expect(hands.page.locator(".player.near")).to_be_in_viewport(ratio=0.99)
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
    await expect(hands.board.locator(".target")).not_to_have_count(0)
    await hands.tap_at(*await hands.spot(12))
    await expect(study.get_by_role("alert")).to_contain_text("closed")
    for point in (8, 5):
        await hands.tap_at(*await hands.spot(point))
    await expect(study.get_by_role("button", name="Undo")).to_be_enabled()
    await page.reload()
    await expect(study.get_by_role("button", name="Undo")).to_be_enabled()
    for point in (6, 5):
        await hands.tap_at(*await hands.spot(point))
    await expect(study.get_by_role("button", name="Done")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(text).to_contain_text("Right!")
    await study.get_by_role("button", name="Next puzzle").click()
    await expect(text).to_contain_text("What is the best play")
    await page.go_back()
    await expect(study).to_be_hidden()
    await expect(page.locator(".message").last).to_contain_text("Right!")


async def test_on_a_small_phone_every_first_rule_is_shown_and_no_hint_comes_before_the_roll(visit):  # noqa: F811
    hands = await visit(SMALL_PHONE)
    await hands.say("/learn long-nardy")
    await expect(hands.button("Roll")).to_be_enabled()
    await expect(hands.button("Hint")).to_be_disabled()
    await hands.roll()
    for rule in "You are White", "Only one checker may leave the head":
        await expect(hands.page.locator(".coach p", has_text=rule)).to_be_in_viewport(ratio=0.99)
    await hands.press("Hint")
    await expect(hands.page.locator(".coach p").first).to_contain_text("The best play")
    await expect(hands.page.locator(".coach")).to_contain_text("You are White")


async def test_a_review_of_two_players_belongs_to_whoever_asked_and_its_buttons_stay_in_sight(visit, site):  # noqa: F811
    hands = await two_players(visit, "1")
    page, study = hands.page, hands.page.locator("#study")
    await page.set_viewport_size(SMALL_PHONE["viewport"])
    for line in "/move 6/2", "/move 24/18 8/3", "/resign":
        await hands.say(line)
        await expect(page.locator("#speaker")).to_have_text("Player 2" if "6/2" in line else "Player 1")
    await hands.in_chat("Concede").click()
    await page.locator("#speaker").click()
    await hands.say("/review")
    await expect(hands.in_chat("Worst errors")).to_be_in_viewport(ratio=1)
    await page.locator("#speaker").click()
    await hands.in_chat("Step through").click()
    await study.get_by_role("switch", name="My errors only").click()
    await hands.press("Next error")
    await expect(study.locator(".text")).to_contain_text("Player 2 rolled 6-5")
    await expect(study.get_by_role("switch", name="Player 1 only")).to_be_visible()
    await page.go_back()

    await hands.in_chat("Worst errors").click()
    await expect(page.locator(".message").last).to_contain_text("Error 1 of")
    for device in SMALL_PHONE, DESKTOP:
        await page.set_viewport_size(device["viewport"])
        for label in "◀", "▶", "Keep as a puzzle":
            await expect(hands.in_chat(label)).to_be_in_viewport(ratio=0.99)
    await hands.in_chat("Keep as a puzzle").click()
    await expect(page.locator("#toast")).to_contain_text("Player 2: It is among your puzzles")
    assert [*map(tuple, await site.world.app.store.db.reader.fetch("SELECT player FROM puzzles"))] == [("local:two",)]


async def test_a_long_paste_alone_means_hint(visit):  # noqa: F811
    hands = await visit()
    await hands.say("x " * 1100 + (INPUTS / "paste-steals-dice.txt").read_text("utf-8"))
    await expect(hands.page.locator("#feed")).to_contain_text("1. 2/off 1/off")


async def test_on_a_small_phone_the_chat_uncovers_the_board_and_a_review_shows_whole_names(visit):  # noqa: F811
    hands = await two_players(visit, "3")
    page, feed = hands.page, hands.page.locator("#feed")
    await page.set_viewport_size(SMALL_PHONE["viewport"])
    await hands.say("/move 6/2")
    await expect(page.locator("#speaker")).to_have_text("Player 2")
    await hands.say("/resign")
    await hands.in_chat("Concede").click()
    await expect(feed).to_be_hidden()
    await hands.card.get_by_role("button", name="Review").click()
    names = page.locator("#study .player .name")
    await expect(names).to_have_text(["Player 1", "Player 2"])
    await expect(page.locator("#study .score").first).to_be_visible()
    assert await names.evaluate_all("names => names.every(name => name.scrollWidth <= name.clientWidth)")
