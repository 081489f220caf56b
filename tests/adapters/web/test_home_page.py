"""The home in a real Chromium: from Telegram's Open button to a move, by touch and by keyboard."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.core.people import Chat
from bot.i18n.language import language
from tests.world import start_match

from .browser import browser, pages  # noqa: F401
from .hands import DESKTOP, ON_ITS_SIDE, SMALL_PHONE
from .site import Site, signed

pytestmark = pytest.mark.asyncio(loop_scope="module")

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def press_open(browser, site):  # noqa: F811
    """Opens the Mini App as the button on the bot's profile does: with no board."""
    async with pages(browser, (site.origin, "data:")) as opened:

        async def launch(user, device=DESKTOP, code="en", client=None, **more):
            about = json.dumps({"id": user, "first_name": "Ann", "language_code": code, **more})
            data = signed({"user": about, "auth_date": int(site.now)})
            return await opened(f"{site.origin}/#{urlencode({'tgWebAppData': data, **(client or {})})}", device)

        yield launch


async def serious_faults(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; `make lint` installs it")
    await page.evaluate(AXE.read_text("utf-8"))
    found = (await page.evaluate("axe.run({ resultTypes: ['violations'] })"))["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious]


@pytest.mark.parametrize(
    ("code", "device"),
    [("en", SMALL_PHONE), ("ru", SMALL_PHONE), ("tr", ON_ITS_SIDE), ("fa", DESKTOP)],
    ids=["en upright", "ru upright", "tr on its side", "fa desktop"],
)
async def test_three_taps_lead_from_the_open_button_to_a_move_in_under_half_a_megabyte(press_open, site, code, device):
    hands, t = await press_open(1, device, code), language(code)
    page = hands.page
    for label in t("New game"), t("Easy"), t("Hard"):
        await expect(hands.button(label)).to_be_in_viewport(ratio=1)
    assert await page.locator(".home").evaluate("(home) => home.scrollWidth <= home.clientWidth")
    await expect(page.locator("html")).to_have_attribute("lang", code)
    await hands.press(t("Easy"))
    await hands.settled()
    if await hands.button(t("Roll")).count():  # In some games, whoever wins the opening throw rolls again.
        await hands.press(t("Roll"))
    await page.locator(".steps button").first.click()
    await expect(hands.button(t("Undo"))).to_be_enabled()
    assert (await site.stored()).level == "easy"
    await expect(page.get_by_role("link", name=t("Home"))).to_be_in_viewport(ratio=1)
    loaded = await page.evaluate("performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)")
    assert 100_000 < loaded < 500_000


async def test_back_reload_and_the_ways_between_matches_work_and_nothing_is_inaccessible(press_open, site):
    ann, bob, eve = (
        site.user(str(number), "telegram", display=name) for number, name in enumerate(("Ann", "Bob", "Eve"), 1)
    )
    await start_match(bob, ann)
    hands = await press_open(1, SMALL_PHONE)
    page, cards = hands.page, hands.page.locator(".match-card strong")
    await expect(cards).to_have_text(["Bob"])
    other = Chat("telegram", "other", "other")
    await start_match(ann.at(other), eve.at(other))
    await eve.dm.say("/join nard")
    await expect(cards).to_have_text(["Eve", "Bob"])
    assert not await serious_faults(page)

    await cards.last.tap()
    await expect(page.locator(".way-next")).to_be_visible()
    await page.get_by_role("link", name="Next match").tap()
    await expect(hands.button("8→5")).to_be_visible()
    assert not await serious_faults(page)
    await page.go_back()
    await page.reload()
    await expect(page.locator(".player.far")).to_contain_text("Bob")
    await page.get_by_role("link", name="Home").tap()

    await hands.press("Rules")
    await hands.press("▶")
    await expect(page.locator(".chat-screen")).to_contain_text("Hitting and the bar")
    await page.reload()
    await expect(page.locator(".chat-screen")).to_contain_text("Hitting and the bar")
    assert not await serious_faults(page)
    await hands.press("Back")
    await hands.press("New game")
    await expect(hands.button("Invite a friend")).to_be_visible()
    await hands.press("Invite a friend")
    await expect(hands.button("Share")).to_be_visible()
    await hands.press("Guest link")
    await expect(page.locator(".chat-screen")).to_contain_text("#guest=")
    await bob.dm.say(f"/join {(await site.stored(4)).code}")
    await expect(page.locator(".player.far")).to_contain_text("Bob")
    await page.get_by_role("link", name="Home").tap()
    await expect(cards).to_have_count(3)


async def test_a_screen_that_cannot_be_fetched_says_so_and_comes_when_the_bot_is_back(press_open):
    hands = await press_open(1, SMALL_PHONE)
    await expect(hands.button("New game")).to_be_visible()
    await hands.page.route("**/home", lambda route: route.fulfill(body="", content_type="text/html"))
    await hands.press("New game")
    await expect(hands.page.get_by_role("alert")).to_contain_text("cannot be reached")
    await hands.page.unroute("**/home")
    await expect(hands.button("Invite a friend")).to_be_visible()


async def test_the_keyboard_alone_starts_a_game_plays_a_turn_and_goes_home(press_open, site):
    hands = await press_open(1)
    page = hands.page

    async def reach(control):
        await expect(control).to_be_enabled()
        for _ in range(30):
            if await control.evaluate("(control) => control === document.activeElement"):
                return await page.keyboard.press("Enter")
            await page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    for label in "New game", "🤖 Easy", "8→5", "6→5", "Done":
        await reach(hands.button(label))
    await expect(page.locator(".log")).to_contain_text("6-5")
    await reach(page.get_by_role("link", name="Home"))
    await reach(page.locator(".match-card"))
    await expect(hands.button("Roll")).to_be_visible()


@pytest.mark.parametrize("allows", [False, True])
async def test_a_reloaded_mini_app_asks_to_write_if_it_must_and_still_offers_the_home_screen(press_open, allows):
    phone = {"tgWebAppPlatform": "android", "tgWebAppVersion": "9.0"}
    hands = await press_open(1, ON_ITS_SIDE, "ru", phone, allows_write_to_pm=allows)
    page, t = hands.page, language("ru")
    await expect(hands.button(t("New game"))).to_be_visible()
    await page.add_init_script("window.told = []; TelegramWebviewProxy = { postEvent: (name) => told.push(name) }")
    await page.reload()
    await expect(hands.button(t("Add to the home screen"))).to_be_visible()
    await hands.press(t("New game"))
    await hands.press(t("Invite a friend"))
    if not allows:
        await page.wait_for_function("() => told.includes('web_app_request_write_access')")
        await expect(hands.button(t("Share"))).to_have_count(0)
        await page.evaluate("Telegram.WebView.receiveEvent('write_access_requested', { status: 'allowed' })")
    await expect(hands.button(t("Share"))).to_be_visible()
    await hands.press(t("Back"))
    await hands.press(t("Easy"))
    await hands.settled()
    assert await page.evaluate("told.filter((name) => name.endsWith('write_access')).length") == (not allows)
    if await hands.button(t("Roll")).count():
        await hands.press(t("Roll"))
    await page.set_viewport_size({"width": 740, "height": 360})
    await expect(hands.button(t("Undo"))).to_be_visible()
    assert await page.locator(".controls button").evaluate_all(
        "(all) => all.every((b) => b.scrollWidth <= b.clientWidth)"
    )
