"""The page in a real Chromium, on the whole bot. The board itself is tried in tests/adapters/web."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.engine import Phase

from ..web.browser import browser, pages  # noqa: F401
from ..web.hands import DESKTOP, PHONE, Hands
from .site import Site
from .test_guests import SiteWithAddress

pytestmark = pytest.mark.asyncio(loop_scope="module")


class Typist(Hands):
    async def say(self, text):
        """Until the bot has dealt with it, or the next line could overtake it."""
        await self.page.locator("#line").fill(text)
        async with self.page.expect_response("**/say?*"):
            await self.page.locator("#line").press("Enter")

    def in_chat(self, label):
        return self.page.locator("#feed .rows").get_by_role("button", name=label).last


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, site):  # noqa: F811
    async with pages(browser, site.origin, Typist) as opened:

        async def at(device=DESKTOP, room="solo", **options):
            hands = await opened(f"{site.adapter.url}&room={room}", device, **options)
            await expect(hands.page.locator(".message").first).to_be_attached()
            return hands

        yield at


async def two_players(visit, words=""):
    hands = await visit(room="pair")
    await hands.say(f"/play {words}")
    await hands.in_chat("Accept").click()
    await hands.settled()
    return hands


async def double_tap(hands, label, again=None):
    """Two taps that the browser does not count as one gesture, the second once the bot has answered the first."""
    await expect(hands.button(label)).to_be_enabled()
    await hands.page.evaluate(
        """async ([label, again]) => {
            const buttons = document.getElementsByTagName("button");
            const named = (name) => [...buttons].find((button) => button.textContent.startsWith(name));
            // The page's time stands still between the taps, however long the answer takes.
            const now = performance.now();
            performance.now = () => now;
            named(label).click();
            while (!named(again)) await new Promise((next) => new MutationObserver(next).observe(document.body, {
                childList: true, subtree: true}));
            named(again).click();
            delete performance.now;
            dispatchEvent(new Event("online"));  // Has the page look again.
        }""",
        [label, again],
    )


async def test_two_players_share_the_board_and_a_double_tap_never_acts_for_the_other(visit, site):
    hands = await two_players(visit, "5")
    await hands.tap(8, 5, 6, 5)
    await double_tap(hands, "Done", "Roll")
    await expect(hands.page.locator("#speaker")).to_have_text("Player 2")
    await double_tap(hands, "Double", "Pass")
    await expect(hands.button("Pass", exact=False)).to_be_enabled()
    assert (await site.game()).phase is Phase.DOUBLED

    await hands.press("Pass", exact=False)
    await expect(hands.card).to_contain_text("Player 2 wins")
    await hands.press("Next game")
    await site.world.set_position("13:2 / 6:5", mover=1)
    await hands.press("Double")
    for answer in "Take", "Pass":
        await expect(hands.button(answer, exact=False)).to_be_in_viewport(ratio=1)


async def test_a_game_against_the_computer_survives_a_hint_a_reload_and_a_restart(visit, site):
    hands = await visit(PHONE)
    await hands.press("New game")
    await hands.button("🤖 Easy").evaluate("(button) => [button.click(), button.click()]")
    await hands.settled()
    await hands.tap(8, 5)
    await expect(hands.page.locator("#toast")).to_be_empty()
    await hands.say("/help")
    await expect(hands.page.locator("#feed")).to_be_visible()

    await hands.say("/board")
    await expect(hands.page.locator("#feed")).to_be_hidden()
    await hands.say("/play hard")
    await hands.in_chat("Go on with it").click()
    await expect(hands.page.locator("#feed")).to_be_hidden()

    await hands.page.reload()
    await expect(hands.board.locator(".die.used")).to_have_attribute("data-value", "3")
    await expect(hands.page.locator("#feed")).to_be_hidden()
    await site.restart()
    await expect(hands.page.locator(".message")).to_have_count(0)
    await hands.tap(6, 5)
    await hands.tap_dice()
    await expect(hands.page.locator(".log")).to_contain_text("rolled 6-5")
    await hands.roll()
    assert await hands.dice() == [4, 2]
    assert await hands.page.evaluate("document.documentElement.scrollWidth") == 360


async def test_the_page_opens_on_the_home_and_two_players_is_a_choice_under_new_game(visit, site):
    hands = await visit()
    page = hands.page
    await hands.press("Easy")
    await page.get_by_role("link", name="Home").click()
    await hands.press("New game")
    await hands.press("Two players")
    await expect(page.locator(".player.near")).to_contain_text("Player 1")
    await expect(page.locator("#speaker")).to_be_visible()
    await page.go_back()
    await expect(page.locator(".match-card strong")).to_have_text(["Computer (easy)", "Player 1 – Player 2"])
    await hands.press("New game")
    await hands.press("Two players")
    await expect(page.locator(".home")).to_contain_text("Finish this match first.")
    await hands.press("Go on with it")
    await expect(page.locator(".player.near")).to_contain_text("Player 1")
    await page.go_back()
    await page.set_viewport_size({"width": 360, "height": 640})
    await hands.press("Settings")
    await page.locator(".home").get_by_role("button", name="Language").click()
    await page.locator(".home").get_by_role("button", name="Türkçe").click()
    await expect(page.locator("#line")).not_to_have_attribute("placeholder", "Type / for commands")
    await site.restart()
    await page.goto(site.adapter.url)
    await expect(page.locator(".match-card")).to_have_count(2)


async def test_names_and_typed_words_stay_text_and_a_forgotten_name_does_not_come_back(visit):
    hands = await visit(room="pair")
    await hands.press("Players' names")
    await hands.page.get_by_placeholder("Player 1").fill("<img src=x> **A**")
    await hands.press("Save")
    await hands.say("/play @two")
    await hands.in_chat("Accept").click()
    await hands.say("/move <b>8/5</b>")
    await expect(hands.page.locator(".player.near")).to_contain_text("<img src=x> **A**")
    await expect(hands.page.locator(".typed").last).to_have_text("/move <b>8/5</b>")
    await expect(hands.page.locator("b, img[src=x]")).to_have_count(0)

    await hands.say("/forget")
    await hands.in_chat("Delete my data").click()
    await expect(hands.page.locator("#speaker")).to_have_text("Player 1")
    await expect(hands.page.locator(".match")).to_have_count(0)
    assert "<img" not in await hands.page.evaluate("JSON.stringify(localStorage) + document.body.textContent")


async def test_a_match_is_downloaded_a_file_uploaded_and_a_rematch_begun(visit, site):
    hands = await two_players(visit)
    await hands.say("/move 8/5 6/5")
    await hands.say("/resign")
    await hands.in_chat("Concede").click()
    await expect(hands.in_chat("Review")).to_be_visible()
    await hands.say("/export")
    async with hands.page.expect_download() as download:
        await hands.page.locator(".download").click()
    file = await download.value
    assert file.suggested_filename.endswith(".mat")
    assert "8/5 6/5" in (await file.path()).read_text()

    picture = {"name": "cat.mat", "mimeType": "", "buffer": b"\x89PNG\r\n\x1a\n"}
    await hands.page.locator("#file").set_input_files(picture)
    await expect(hands.page.locator(".typed").last).to_have_text("cat.mat")
    await expect(hands.page.locator(".message").last).to_contain_text("picture")

    await hands.press("Rematch")
    await expect(hands.button("8→5")).to_be_visible()
    assert (await site.world.stored()).id == 2


async def test_the_page_speaks_the_browsers_language_until_the_settings_say_otherwise(visit):
    hands = await visit(locale="ru-RU")
    await expect(hands.page.locator(".start .main")).to_have_text("Новая игра")
    await hands.say("/play backgammon easy")
    await expect(hands.button("Готово")).to_be_visible()
    await hands.say("/settings")
    await hands.in_chat("Дом").press("Enter")
    await expect(hands.page.locator("#feed :focus")).to_have_text("Дом: слева")
    await hands.in_chat("Язык").click()
    await hands.in_chat("English").click()
    await expect(hands.page.locator("html")).not_to_have_attribute("lang", "ru")
    await expect(hands.button("Готово")).to_have_count(0)


async def test_a_browser_whose_language_we_lack_is_offered_the_list_and_persian_turns_the_page_round(visit):
    hands = await visit(locale="de-DE")
    await hands.in_chat("فارسی").click()
    await expect(hands.page.locator("html")).to_have_attribute("dir", "rtl")
    await expect(hands.page.locator("#line")).to_have_css("direction", "rtl")
    await hands.say("/بازی آسان")
    await hands.settled()


async def test_the_typing_name_follows_the_turn_in_a_new_language_and_persian_names_are_whole(visit):
    hands = await two_players(visit)
    await hands.say("/settings")
    await hands.in_chat("Language").click()
    await hands.in_chat("فارسی").click()
    await expect(hands.page.locator("html")).to_have_attribute("dir", "rtl")
    first = await hands.page.locator("#speaker").text_content()
    await hands.say("/move 8/5 6/5")
    await expect(hands.page.locator("#speaker")).not_to_have_text(first)
    room = "(name) => name.clientHeight / parseFloat(getComputedStyle(name).fontSize)"
    assert await hands.page.locator(".player.near .name").evaluate(room) > 1.7


async def test_a_host_with_no_name_is_asked_for_one_before_a_guest_link(browser, tmp_path):  # noqa: F811
    async with SiteWithAddress(tmp_path / "nardbot.db") as site, pages(browser, site.origin, Typist) as opened:
        hands = await opened(site.adapter.url, DESKTOP)
        page = hands.page
        for label in "New game", "Invite a friend", "Guest link":
            await page.locator(".home").get_by_role("button", name=label).click()
        await page.get_by_role("textbox", name="Your name").fill("Hana")
        await page.get_by_role("button", name="Save").click()
        await expect(page.locator(".chat-screen")).to_contain_text("#guest=")
        assert (await site.world.stored(1)).names[0] == "Hana"
