"""The board inside Telegram's clients, against a stand-in frame in Chromium."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.adapters.web.sign_in import FRESH_SECONDS
from bot.core.people import Chat
from tests.features.coach.helpers import MATCH, Coach, reviewed, upload
from tests.world import start_match

from .browser import browser, pages  # noqa: F401
from .site import Site, init_data
from .telegram_client import HEIGHT, WebClient

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("unpainted")]

HOSTS = "web.telegram.org", "weba.telegram.org", "webk.telegram.org"


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    site = Site(tmp_path / "nardbot.db")
    site.computer = Coach()
    site.ann, site.bob, site.eve = (
        site.user(str(number), "telegram", display=name) for number, name in enumerate(("Ann", "Bob", "Eve"), 1)
    )
    async with site:
        await site.start()
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def opened(browser, site):  # noqa: F811
    async with pages(browser, (site.origin, *(f"https://{host}" for host in HOSTS))) as opened:
        yield opened


async def challenge_eve(site):
    another_group = Chat("telegram", "other", "other")
    await start_match(site.ann.at(another_group), site.eve.at(another_group))


async def follow_link(site, client, board="1"):
    await client.launch(f"{site.origin}/", init_data(1, site.now, start_param=board), board)


@pytest.mark.parametrize("host", HOSTS)
async def test_each_web_client_frames_the_board_and_they_hear_each_other(site, opened, host):
    client = await WebClient.open(opened, host)
    await follow_link(site, client)
    await client.shows_match_against("Bob")
    await client.was_told("web_app_setup_swipe_behavior")
    await client.send("viewport_changed", {"height": 500, "is_state_stable": True})
    await expect(client.app.locator(".page")).to_have_css("height", "500px")


@pytest.mark.parametrize("by_link", [True, False], ids=["link", "button"])
async def test_either_kind_of_reload_keeps_a_player_signed_in_after_an_hour(site, opened, by_link):
    client = await WebClient.open(opened, platform="weba")
    await (follow_link(site, client) if by_link else client.launch(f"{site.origin}/?board=1", init_data(1, site.now)))
    await client.shows_match_against("Bob")
    await client.was_told("iframe_ready")
    await site.wait(FRESH_SECONDS + 1)

    async with client.page.expect_response("**/sign-in") as signed_in:
        await client.page.evaluate("reload()")
    assert (await signed_in.value).request.post_data_json["initData"] is None
    await client.was_told("iframe_will_reload")
    await client.shows_match_against("Bob")

    # A client that is not answered within 300 ms opens the first address anew.
    await client.page.evaluate("mount(shown)")
    await client.shows_match_against("Bob")


async def test_old_init_data_does_not_borrow_the_sign_in_of_another_account_in_the_browser(site, opened):
    client = await WebClient.open(opened)
    await follow_link(site, client)
    await client.shows_match_against("Bob")
    await client.launch(f"{site.origin}/?board=1", init_data(2, site.now - FRESH_SECONDS - 1))
    await expect(client.app.get_by_role("alert")).to_contain_text("too old")


async def test_links_open_a_window_for_each_match(site, opened):
    await challenge_eve(site)
    client = await WebClient.open(opened)
    for board, opponent in ("1", "Bob"), ("2", "Eve"), ("1", "Bob"):
        await follow_link(site, client, board)
        await client.shows_match_against(opponent)
    await expect(client.app.locator(".switcher")).to_have_count(0)


@pytest.mark.parametrize("platform", ["tdesktop", "web"])
async def test_a_window_that_every_button_raises_offers_the_other_boards(site, opened, platform):
    client = await WebClient.open(opened, platform=platform)
    await client.launch(f"{site.origin}/?board=1", init_data(1, site.now))
    await client.shows_match_against("Bob")
    offers = client.app.locator(".switcher button")
    await expect(offers).to_have_count(0)

    await challenge_eve(site)
    await client.launch(f"{site.origin}/?board=2", init_data(1, site.now))
    await client.page.frames[1].evaluate("dispatchEvent(new Event('focus'))")
    await offers.filter(has_text="Eve · Backgammon").click()
    await client.shows_match_against("Eve")
    await expect(offers).to_have_text(["Bob · Backgammon"])
    await expect(client.app.get_by_role("button", name="Done")).to_be_in_viewport(ratio=0.99)


async def test_that_window_also_leads_to_reviews_and_to_the_open_puzzle(site, opened):
    ann = site.ann.dm
    await ann.say("/move 8/5 6/5")
    await ann.say("/resign")
    await ann.press("Concede")
    for asked in {}, {"upload": upload(MATCH % (2, 22))}:
        await ann.say("/review", **asked)
        await reviewed(ann)
    await ann.say("/puzzle")
    client = await WebClient.open(opened)
    await client.launch(f"{site.origin}/?board=1", init_data(1, site.now))
    offers, text = client.app.locator(".switcher button"), client.app.locator(".study .text")
    await expect(offers).to_have_text(["Review: Bob · Backgammon", "Review: your file", "Puzzle"])
    for label, shown in ("Review: Bob", "3-1: 8/5 6/5"), ("your file", "3-1: 6/2"), ("Puzzle", "?"):
        await offers.filter(has_text=label).click()
        await expect(text).to_contain_text(shown)


async def test_events_with_no_figures_leave_the_board_its_whole_window(site, opened):
    client = await WebClient.open(opened, platform="macos")
    await follow_link(site, client)
    await client.shows_match_against("Bob")
    for nothing in None, {}, {"height": 0, "is_state_stable": True}:
        await client.send("viewport_changed", {"height": 500, "is_state_stable": True})
        await expect(client.app.locator(".page")).to_have_css("height", "500px")
        await client.send("safe_area_changed", nothing)
        await client.page.frames[1].evaluate(
            "(data) => Telegram.WebView.receiveEvent('viewport_changed', data)", nothing
        )
        await expect(client.app.locator(".page")).to_have_css("height", f"{HEIGHT}px")


async def test_nothing_lies_under_the_notch_or_under_telegrams_own_buttons(site, opened):
    client = await WebClient.open(opened, platform="ios")
    await follow_link(site, client)
    await client.was_told("web_app_request_content_safe_area")
    await client.send("safe_area_changed", {"top": 59, "bottom": 34, "left": 0, "right": 0})
    await client.send("content_safe_area_changed", {"top": 46, "bottom": 0, "left": 0, "right": 0})
    await expect(client.app.locator(".page")).to_have_css("padding", "105px 0px 34px")
    await client.page.set_viewport_size({"width": 360, "height": 420})
    await client.app.get_by_role("button", name="Menu").click()
    for part in ".match header", ".match .controls", ".modal":
        box = await client.app.locator(part).bounding_box()
        assert 105 <= box["y"] < box["y"] + box["height"] <= 420 - 34
