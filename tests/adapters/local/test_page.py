"""The page in a real Chromium, on the whole bot."""

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from bot.engine import BAR, OFF, VARIANTS, Phase, format_position

from .hands import Hands
from .site import QUIET_BROWSER, Site

pytestmark = pytest.mark.asyncio(loop_scope="module")

DESKTOP = {"viewport": {"width": 1000, "height": 640}}
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=20_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium):
    async with async_playwright() as playwright:
        started = await playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield started
        await started.close()


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, site):
    """Opens the page. A script error, a breach of the content policy or a request to elsewhere fails the test."""
    contexts, faults = [], []

    async def opened(device=DESKTOP, room="solo", **options):
        contexts.append(await browser.new_context(**device, **{"reduced_motion": "reduce", **options}))
        page = await contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
        page.on("request", lambda request: request.url.startswith(site.origin) or faults.append(request.url))
        await page.goto(f"{site.origin}/?room={room}")
        await expect(page.locator(".message")).to_have_count(1)
        return Hands(page, touch=device is PHONE)

    yield opened
    for context in contexts:
        await context.close()
    assert not faults


async def two_players(visit, device=DESKTOP, game="backgammon"):
    hands = await visit(device, "pair")
    hands.same_way = VARIANTS[game].same_way
    await hands.say(f"/play {game}")
    await hands.button("Accept").click()
    await expect(hands.board).to_be_in_viewport(ratio=1)
    return hands


# A checker with only one step to make needs no second tap.
TURNS = {
    "backgammon": (DESKTOP, [8, 5, 6], [(24, 18), (18, 13)], "24:2 13:5 8:2 6:4 5:2 / 24:1 13:6 8:3 6:5"),
    "long-nardy": (PHONE, [24, 20, 13], [(24, 22), (22, 17)], "24:13 20:1 11:1 / 24:13 17:1 13:1"),
    "nard": (DESKTOP, [24, 19, 24], [(24, 20), (24, 22)], "24:13 19:1 18:1 / 24:13 22:1 20:1"),
    "nardshir": (PHONE, [13, 8, 13], [(13, 9), (8, 6)], "24:2 13:1 8:4 7:3 6:3 3:2 / 24:2 13:2 9:1 8:2 7:2 6:4 3:2"),
}


@pytest.mark.parametrize("game", VARIANTS)
async def test_one_player_plays_a_turn_by_taps_and_the_other_by_drags(visit, site, game):
    device, tapped, dragged, position = TURNS[game]
    if game == "long-nardy":
        # Both first turns are forced, 24/13, and so play themselves.
        site.world.dice.script = [(3, 1), (6, 5), (6, 5), (4, 2), (5, 2)]
    hands = await two_players(visit, device, game)
    await hands.roll()
    await hands.tap(*tapped)
    await hands.tap_dice()

    await hands.roll()
    for source, target in dragged:
        await hands.drag(source, target)
    await hands.button("Done").click()
    await expect(hands.page.locator("#speaker")).to_have_text("Player 1")
    assert format_position((await site.game()).position) == position


async def test_an_automatic_roll_is_hidden_until_a_tap_and_then_tumbles_to_its_numbers(visit, site):
    hands = await visit(reduced_motion="no-preference")
    await hands.say("/play easy nard")
    await expect(hands.caption).to_contain_text("to play ?-?")
    await expect(hands.caption).to_contain_text("Opening throw: ⚪ ?, ⚫ ?")
    await expect(hands.caption.locator(".disc.black").first).to_have_css("background-color", "rgb(0, 0, 0)")
    assert (await site.game()).dice == (6, 5)
    assert (await hands.dice(), (await hands.reading()).movable()) == ([], set())
    assert await hands.page.locator(".live .rows button").all_inner_texts() == ["Roll"]
    assert await hands.board.locator("img").get_attribute("alt") == "Tap to roll"

    await hands.page.evaluate(
        """new MutationObserver(() => window.tumbled ||= document.querySelector(".solid")?.getAnimations().length)
            .observe(document.querySelector(".dice"), {childList: true})"""
    )
    await hands.roll()
    assert await hands.dice() == [6, 5]
    assert await hands.page.evaluate("window.tumbled")
    assert (await hands.reading()).movable() == {24}
    await expect(hands.caption).to_contain_text("to play 6-5")


async def test_a_held_checker_lights_its_legal_points_and_goes_back_from_any_other(visit, site):
    hands = await two_players(visit)
    await hands.roll()
    await hands.drag(13, 12, release=False)
    assert await hands.lit() == {10}
    await hands.page.wait_for_selector(".board img[src$='lifted=13']")
    held = await hands.reading()
    assert (held.landings(), held.checkers(held.slots(13))) == ({10}, {0: 4})

    await hands.page.mouse.up()
    assert (await hands.lit(), (await site.game()).steps) == (set(), ())
    await hands.tap(24)
    assert await hands.lit() == {23, 21}
    await hands.tap(21)
    await expect(hands.board.locator(".die.used")).to_have_attribute("data-value", "3")
    await hands.button("Undo").click()
    await expect(hands.board.locator(".die.used")).to_have_count(0)


async def test_checkers_enter_from_the_bar_and_bear_off_to_the_end_of_the_game(visit, site):
    hands = await two_players(visit)
    await hands.roll()
    await site.world.set_position("bar:1 13:2 / 6:5", (3, 1))
    await hands.page.reload()
    await hands.drag(BAR, 22)
    await expect(hands.caption).to_contain_text("bar/22")

    await site.world.set_position("3:1 1:1 / 6:5", (3, 1))
    await hands.page.reload()
    await hands.drag(3, OFF)
    await hands.tap(OFF)
    await hands.tap_dice()
    await expect(hands.caption).to_contain_text("Player 1 wins")
    await expect(hands.button("Rematch")).to_be_visible()


async def test_a_game_against_the_computer_survives_a_reload_and_a_restart(visit, site):
    hands = await visit(PHONE)
    await hands.page.get_by_role("button", name="New game").tap()
    await hands.button("Easy").tap()
    await hands.roll()
    await hands.tap(8, 5)
    await expect(hands.caption).to_contain_text("8/5")

    await hands.page.reload()
    await expect(hands.board.locator(".die")).to_have_count(2)
    await site.restart()
    await expect(hands.page.locator(".message")).to_have_count(1)
    await expect(hands.page.locator("#offline")).to_be_hidden()
    await expect(hands.caption).to_contain_text("8/5")
    await hands.tap(6)
    await hands.tap_dice()
    await expect(hands.caption).to_contain_text("rolled 6-5")
    assert (await site.game()).phase is Phase.ROLL
    await hands.roll()
    assert await hands.dice() == [4, 2]
    assert await hands.page.evaluate("document.documentElement.scrollWidth") == 360


async def test_names_and_typed_words_stay_text(visit):
    hands = await visit(room="pair")
    await hands.page.get_by_role("button", name="Players' names").click()
    await hands.page.get_by_placeholder("Player 1").fill("<img src=x> **A**")
    await hands.page.get_by_role("button", name="Save").click()
    await hands.say("/play @two")
    await hands.button("Accept").click()
    await hands.say("/move <b>8/5</b>")
    await expect(hands.caption).to_contain_text("<img src=x> **A**")
    await expect(hands.page.locator(".typed").last).to_have_text("/move <b>8/5</b>")
    await expect(hands.page.locator("#feed b, #feed img[src=x]")).to_have_count(0)


async def test_a_match_is_downloaded_and_a_file_uploaded(visit, site, tmp_path):
    hands = await two_players(visit)
    await hands.say("/move 8/5 6/5")
    await hands.say("/resign")
    await hands.button("Concede").click()
    await expect(hands.button("Rematch")).to_be_visible()
    await hands.say("/export")
    async with hands.page.expect_download() as download:
        await hands.page.locator(".download").click()
    file = await download.value
    assert file.suggested_filename.endswith(".mat")
    assert "8/5 6/5" in (await file.path()).read_text()

    await hands.page.locator("#file").set_input_files(
        {"name": "cat.mat", "mimeType": "", "buffer": b"\x89PNG\r\n\x1a\n"}
    )
    await expect(hands.page.locator(".typed").last).to_have_text("cat.mat")
    await expect(hands.page.locator(".message").last).to_contain_text("picture")


async def test_the_page_speaks_the_browsers_language_until_the_settings_say_otherwise(visit):
    hands = await visit(locale="ru-RU")
    await expect(hands.page.locator("#new-game")).to_have_text("Новая игра")
    await hands.say("/settings")
    await hands.button("Язык").click()
    await expect(hands.page.locator("#new-game")).to_have_text("New game")
    await expect(hands.page.locator("html")).to_have_attribute("lang", "en")
