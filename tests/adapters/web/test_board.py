"""The board in a real Chromium, on the whole bot. Whole matches are in benchmarks/web_matches.py."""

import json
import re
from urllib.parse import urlencode

import pytest
import pytest_asyncio
from playwright.async_api import expect

from bot.adapters.web import catalogue
from bot.core.sharing import note_outage
from bot.engine import BACKGAMMON, BAR, OFF, Phase, format_position
from bot.i18n.language import language
from tests.world import start_match

from .browser import browser, pages  # noqa: F401
from .hands import DESKTOP, ON_ITS_SIDE, PHONE, SMALL_PHONE
from .site import Site, init_data

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("unpainted")]

# The test can hold back what the page sends, and cut its line.
LINE = """
    window.held = null;
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
        window.line = this;
        if (held) held.push(text);
        else send.call(this, text);
    };
"""


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    async with Site(tmp_path / "nardbot.db") as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, site):  # noqa: F811
    async with pages(browser, site.origin) as opened:

        async def board_of(user, device=DESKTOP, **options):
            hands = await opened(user if isinstance(user, str) else await site.link(user), device, **options)
            await hands.settled()
            return hands

        yield board_of


async def position(site):
    return format_position((await site.stored()).match.game.seen_by(0))


async def test_two_play_to_the_end_by_touch_and_by_mouse_and_go_on_to_a_rematch(site, visit):
    await site.start("5")
    ann, bob = await visit(site.ann, PHONE), await visit(site.bob)
    await ann.tap(8)
    assert await ann.lit() == {7, 5, 4}
    await ann.tap(5)
    await ann.drag(6, 5)
    await ann.tap_dice()
    await bob.roll()
    assert await bob.dice() == [6, 5]
    await bob.tap(24, 18)
    assert await bob.checkers(1) == "24:1 18:1 13:5 8:3 6:5"
    await bob.press("Undo")
    await bob.drag(24, 13)
    await bob.press("Done")
    await expect(ann.button("Roll")).to_be_enabled()
    assert await position(site) == "24:2 13:5 8:2 6:4 5:2 / 24:1 13:6 8:3 6:5"
    assert f"{await ann.checkers(0)} / {await ann.checkers(1)}" == await position(site)

    await site.set_position("3:1 1:1 / 23:1 6:14", (3, 1))
    await ann.page.reload()
    await ann.drag(3, OFF)
    await ann.tap(OFF)
    await ann.press("Done")
    await bob.page.reload()
    await expect(bob.card).to_contain_text("Ann wins 3 points (backgammon)")
    await bob.press("Next game")
    await bob.press("Menu")
    await bob.press("Concede the match")
    await expect(bob.page.get_by_role("dialog")).to_contain_text("Bob, give up the whole match?")
    assert (await site.stored()).is_live
    await bob.press("Concede the match")
    await expect(ann.card).to_contain_text("You win the match!")  # She has not dismissed the first game's card.
    await ann.press("Rematch")
    await bob.press("Accept the rematch")
    await expect(ann.status).to_have_text("Your move: 3-1.")
    await expect(bob.page).to_have_url(f"{site.origin}/?board=2")


async def test_a_checker_lands_before_the_server_has_heard_and_a_lost_order_is_sent_again(site, visit):
    await site.start()
    await site.set_position("bar:1 13:3 / 6:5 3:1", (3, 3))
    ann = await visit(site.ann, script=LINE)
    await ann.page.evaluate("held = []")
    await ann.drag(BAR, 22)
    await ann.drag(13, 4)
    assert (await ann.checkers(0), await ann.checkers(1)) == ("22:1 13:2 4:1", "bar:1 6:5")
    await ann.press("Done")
    assert (await site.stored()).match.game.steps == ()
    await ann.page.evaluate("held = null; line.close()")
    await expect(ann.status).to_contain_text("Bob to")
    assert await position(site) == "22:1 13:2 4:1 / bar:1 6:5"


async def test_steps_that_come_too_late_go_back_and_the_turn_is_shown_as_it_was_played(site, visit):
    await site.start()
    ann = await visit(site.ann, script=LINE)
    await ann.page.evaluate("held = []")
    await ann.drag(24, 20)
    await ann.press("Done")
    await site.ann.say("/move 8/5 6/5")
    await ann.page.evaluate("held = null; line.close()")
    await expect(ann.status).to_contain_text("Bob to")
    assert await ann.checkers(0) == "24:2 13:5 8:2 6:4 5:2"
    await expect(ann.toast).to_be_empty()


async def test_unfinished_steps_stay_in_the_page_through_a_reload_and_the_chats_done_plays_its_own(site, visit):
    await site.start()
    ann = await visit(site.ann)
    for label in "24→21", "21→20":
        await site.ann.press(label)
    await expect(ann.button("Done")).to_be_enabled()
    before = await site.stored()
    await ann.press("Undo")
    await ann.drag(6, 5)
    await ann.page.reload()
    await expect(ann.button("Done")).to_be_enabled()
    assert (await ann.checkers(0), await site.stored()) == ("24:1 21:1 13:5 8:3 6:4 5:1", before)
    await site.ann.press("Done")
    await expect(ann.status).to_contain_text("Bob to")
    assert await ann.checkers(0) == "24:1 20:1 13:5 8:3 6:5"


async def test_with_quick_play_the_last_step_ends_even_a_turn_whose_tree_comes_in_parts(site, visit):
    await site.ann.dm.say("/settings")
    await site.ann.dm.press("Quick play")
    await site.start()
    await site.set_position(" ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 22:2", (1, 1))
    ann = await visit(site.ann)
    for label in "10→9", "12→11", "14→13":
        await ann.press(label)
    await ann.page.reload()
    await ann.press("16→15")
    await expect(ann.status).to_contain_text("Bob to")
    assert "17:1 15:2 13:2 11:2 9:1 /" in await position(site)


async def test_a_gesture_out_of_its_time_names_its_rule_and_the_board_plays_on(site, visit):
    await site.start("3")
    bob = await visit(site.bob, script=LINE)
    await bob.drag(24, 18)
    await expect(bob.toast).to_have_text("It is not your turn.")
    await site.ann.say("/move 8/5 6/5")
    await expect(bob.button("Roll")).to_be_enabled()
    await bob.drag(24, 18)
    await expect(bob.toast).to_have_text("Roll the dice first.")
    await bob.press("Double")
    await expect(bob.status).to_have_text("Ann to take or pass.")
    await site.ann.press("Pass")
    await bob.press("Next game")
    await site.ann.say("/resign")
    await site.ann.press("Concede")
    await bob.press("Look at the board")
    await bob.drag(24, 18)
    await expect(bob.toast).to_have_text("This match is over.")
    await bob.press("Rematch")
    await site.until(lambda: "Accept" in site.ann.last.labels, 20)


@pytest.mark.parametrize("device", [DESKTOP, SMALL_PHONE], ids=["mouse", "touch"])
async def test_a_refused_gesture_names_its_rule_and_moves_nothing(site, visit, device):
    await site.start("3")
    await site.set_position("24:2 13:2 7:2 / 7:2 6:2", (6, 5))
    ann = await visit(site.ann, device)
    for source, target, rule in (24, 18, "holds 18"), (24, 8, "does not fit"), (7, OFF, "home"):
        await ann.drag(source, target)
        await expect(ann.toast).to_contain_text(rule)
    assert (await ann.checkers(0), await ann.page.evaluate("scrollY + visualViewport.offsetTop")) == (
        "24:2 13:2 7:2",
        0,
    )
    await ann.tap_on(".cube")
    await expect(ann.toast).to_contain_text("before you roll")

    await site.set_position("24:2 13:2 7:2 / 7:2 6:2")
    await expect(ann.button("Double")).to_be_enabled()
    await ann.tap_on(".cube")
    await ann.press("Cancel")
    assert (await site.stored()).match.game.phase is Phase.ROLL


async def test_the_dice_wait_for_a_tap_and_roll_and_a_forced_turn_moves_checker_by_checker(site, visit):
    site.dice.script = [(2, 2), (1, 3), (6, 5), (3, 3)]
    await site.start("long-nardy")
    await site.bob.say("/move 24/13")
    watch = """
        window.seen = [];
        const { animate } = Element.prototype;
        Element.prototype.animate = function (frames, timing) {
            if (this.matches(".die-body") || frames.scale?.length === 3) seen.push(this.dataset.point ?? "die");
            return animate.call(this, frames, timing);
        };
    """
    ann = await visit(site.ann, ON_ITS_SIDE, reduced_motion="no-preference", script=watch)
    await expect(ann.page.locator(".log p").first).to_have_text("Both threw 2, and throw again.")
    assert await ann.page.evaluate("seen.splice(0)") == [*["die"] * 6, "18", "13"]
    assert (await ann.dice(), await ann.steps(), "3-3" in await ann.page.inner_text("body")) == ([], [], False)
    await ann.roll()
    assert (await ann.dice(), await ann.page.evaluate("seen")) == ([3] * 4, ["die", "die"])


async def test_a_turn_is_played_by_the_keyboard_alone_and_the_focus_stays_put(site, visit):
    await site.start("nard")
    await site.set_position("24:3 9:1 / 24:3 20:1", (4, 2))
    ann = await visit(site.ann)
    assert await ann.steps() == ["24→22", "24→20", "9→7", "9→5*"]
    await ann.button("9→7").focus()
    for key, focused in ("ArrowRight", "9→5*"), ("Enter", "5→3"):
        await ann.page.keyboard.press(key)
        await expect(ann.page.locator(":focus")).to_have_text(focused)
    await expect(ann.board).to_have_accessible_name(
        "Ann: 3 on 24, 1 on 5, 11 borne off. Bob: 3 on 24, one pinned on 20, 11 borne off."
    )
    await ann.page.keyboard.press("Enter")
    await expect(ann.board.locator(".captive")).to_have_count(0)
    await ann.page.keyboard.press("Enter")
    await expect(ann.status).to_contain_text("Bob to")
    await expect(ann.page.locator(":focus")).to_have_text("Done")


async def test_an_earlier_game_s_card_gives_way_to_a_resignation_in_the_next(site, visit):
    await site.start("5")
    ann, bob = await visit(site.ann, SMALL_PHONE), await visit(site.bob, SMALL_PHONE)
    await site.ann.say("/move 8/5 6/5")
    await bob.press("Double")
    await expect(bob.status).to_have_text("Ann to take or pass.")
    await site.ann.press("Pass")
    for board in (ann, bob):
        await expect(board.button("Next game")).to_be_visible()
    await ann.press("Menu")
    await ann.press("Offer to resign: 1 point")
    await expect(ann.card).to_be_hidden()
    await ann.press("Offer to resign: 1 point")
    await expect(bob.button("Accept resignation")).to_be_visible()


async def test_a_clocked_game_s_card_counts_down_and_gives_way_by_itself(site, visit):
    await site.start("5 blitz")
    bob = await visit(site.bob, SMALL_PHONE)
    await bob.page.set_viewport_size({"width": 320, "height": 640})
    await expect(bob.page.locator(".far .clock small")).not_to_be_empty()
    for part in await bob.page.locator(".far .identity, .far .name").all():
        assert await part.evaluate("node => node.scrollWidth <= node.clientWidth"), "the plate cuts its words"
    await site.ann.say("/move 8/5 6/5")
    await bob.press("Double")
    await expect(bob.status).to_have_text("Ann to take or pass.")
    await site.ann.press("Pass")
    await expect(bob.page.locator(".card")).to_contain_text(re.compile(r"The next game begins in \d+ s"))
    await site.wait(15)
    await expect(bob.status).to_have_text("Ann to play 6-5.")
    await expect(bob.page.locator(".card")).to_be_hidden()


async def test_a_clock_stands_through_an_outage_and_an_offer_is_told_before_the_roll(site, visit):
    await site.start("5 blitz")
    bob = await visit(site.bob, SMALL_PHONE)
    await site.ann.say("/move 8/5 6/5")
    await bob.press("Double")
    await expect(bob.status).to_have_text("Ann to take or pass.")
    await site.ann.press("Take")
    await expect(bob.status).to_have_text("Tap the board to roll.")

    clock = bob.page.locator(".near .clock")
    await site.wait(18)
    await note_outage(site.app.store, "discord", down=True)
    await site.wait(60)
    await bob.page.evaluate("dispatchEvent(new Event('online'))")
    await expect(clock).to_have_text("1:30")
    await bob.page.wait_for_timeout(1200)
    assert await clock.inner_text() == "1:30"
    await note_outage(site.app.store, "discord", down=False)
    await expect(clock).to_have_text(re.compile("1:2"))

    await site.ann.say("/resign")
    await site.ann.press("Offer to resign: 2")
    await expect(bob.status).to_have_text("Ann offers to resign for 2 points.")
    assert await bob.dice() == []
    await bob.page.locator(".log").tap()
    await expect(bob.page.get_by_role("dialog")).to_contain_text("8/5 6/5")


async def test_two_players_agree_and_write_to_each_other_on_a_phone(site, visit):
    await site.start()
    ann, bob = await visit(site.ann, SMALL_PHONE), await visit(site.bob, SMALL_PHONE)
    for hands in ann, bob:
        await hands.press("Say something")
        await hands.press("Allow messages")
    await bob.press("Close")
    await ann.page.get_by_role("textbox").fill("<b>good luck</b>")
    await ann.press("Send")
    await expect(bob.toast).to_have_text("💬 Ann: <b>good luck</b>")
    await expect(ann.page.locator(".talk-lines p").last).to_have_text("💬 Ann: <b>good luck</b>")
    await expect(ann.button("Send")).to_be_in_viewport(ratio=1)


async def test_every_control_is_in_sight_at_any_size_and_right_to_left_the_board_stays(site, visit, monkeypatch):
    right_to_left = catalogue.catalogue(language()) | {"direction": "rtl"}
    monkeypatch.setattr("bot.adapters.web.state_sender.catalogue", lambda t: right_to_left)
    await start_match(site.user("ann", display="<i>Ann</i> " * 3), site.user("bob", display="آرش"), "money blitz")
    await site.ann.say("/move 8/5 6/5")
    await site.bob.press("Double")
    ann = await visit(site.user("ann", display="<i>Ann</i> " * 3))
    await expect(ann.page.locator(".player.near bdi")).to_contain_text("<i>Ann</i>")
    for width, height in (320, 480), (360, 740), (568, 320), (768, 1024), (880, 745), (1280, 800):
        await ann.page.set_viewport_size({"width": width, "height": height})
        for part in await ann.page.locator(".answers button, .board, .clock, .score, .menus :visible").all():
            await expect(part).to_be_in_viewport(ratio=0.99)
        box = await ann.board.bounding_box()
        assert max(box["width"] / width, box["height"] / height) > 0.9
        assert (await ann.spot(1))[0] > (await ann.spot(12))[0]
    await ann.page.set_viewport_size({"width": 568, "height": 320})
    await ann.press("Menu")
    await expect(ann.page.get_by_role("dialog")).to_contain_text("game 1")
    await expect(ann.button("Close")).to_be_in_viewport(ratio=0.99)


async def test_inside_telegram_it_signs_in_by_init_data_and_its_first_load_is_small(site, visit):
    await start_match(site.user("1", "telegram"), site.user("2", "telegram"))
    bridge = "window.told = []; window.TelegramWebviewProxy = { postEvent: (...event) => told.push(event) };"
    fragment = urlencode({"tgWebAppData": init_data(1, site.now, start_param="1")})
    ann = await visit(f"{site.origin}/#{fragment}", PHONE, script=bridge)
    await ann.tap(8, 5)
    await ann.page.wait_for_function("() => told.some(([name]) => name === 'web_app_trigger_haptic_feedback')")
    assert json.loads(dict(await ann.page.evaluate("told"))["web_app_setup_swipe_behavior"]) == {
        "allow_vertical_swipe": False
    }
    assert "tgWebAppData" not in ann.page.url

    sizes = "performance.getEntries().map((entry) => entry.decodedBodySize ?? 0).filter(Boolean)"
    loaded = await ann.page.evaluate(f"document.fonts.ready.then(() => {sizes})")
    assert sum(loaded) < 1_000_000
    await ann.press("Menu")
    await ann.page.get_by_role("switch", name="Vibration").tap()
    for label, page in zip(("Rules", "Next page"), BACKGAMMON.pages, strict=False):
        await ann.press(label)
        await expect(ann.page.get_by_role("dialog")).to_contain_text(page.title)
    await ann.press("Close")
    await ann.page.evaluate("told.length = 0")
    await ann.tap(6, 5)
    await ann.press("Done")
    await expect(ann.status).to_contain_text("to roll")
    assert (await ann.page.evaluate("told"), await ann.page.evaluate(sizes)) == ([], loaded)
