"""The board in browsers that are shared, that keep nothing, or that are too old."""

import pytest
from playwright.async_api import expect

from .browser import browser  # noqa: F401
from .hands import Hands
from .test_board import site, visit  # noqa: F401

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("unpainted")]

NO_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
    }
"""


async def new_tab(beside, address):
    page = await beside.page.context.new_page()
    await page.goto(address)
    return Hands(page)


async def is_seated_as(hands, name):
    await expect(hands.page.locator(".player.near")).to_contain_text(name)


async def test_two_players_in_one_browser_stay_themselves(site, visit):  # noqa: F811
    await site.start()
    anns_link = await site.link(site.ann)
    ann = await visit(anns_link)
    bob = await new_tab(ann, await site.link(site.bob))
    await is_seated_as(bob, "Bob")
    for hands, name in (ann, "Ann"), (bob, "Bob"):
        await hands.page.reload()
        await is_seated_as(hands, name)
    await is_seated_as(await new_tab(bob, anns_link), "Ann")

    expired = await site.link(site.bob)
    await site.wait(3600)
    await expect((await new_tab(ann, expired)).page.get_by_role("alert")).to_contain_text("has expired")


async def test_a_bare_address_in_a_new_tab_is_still_signed_in(site, visit):  # noqa: F811
    await site.start()
    bob = await visit(site.bob)
    await is_seated_as(await new_tab(bob, bob.page.url), "Bob")

    await bob.page.evaluate("localStorage.clear(); localStorage['token:1'] = JSON.stringify(history.state.token)")
    await is_seated_as(await new_tab(bob, bob.page.url), "Bob")


async def test_with_no_storage_the_switches_work_and_a_reload_stays_signed_in(site, visit):  # noqa: F811
    await site.start()
    ann = await visit(site.ann, script=NO_STORAGE)
    await ann.press("Menu")
    sound = ann.page.get_by_role("switch", name="Sound")
    for checked in False, True:
        await sound.click()
        await expect(sound).to_be_checked(checked=checked)
    await ann.page.reload()
    await is_seated_as(ann, "Ann")


@pytest.mark.parametrize(("locale", "notice"), [("de", "too old for the board"), ("ru-RU", "слишком старый")])
async def test_a_browser_that_is_too_old_is_told_so_and_leaves_the_link_unspent(site, visit, locale, notice):  # noqa: F811
    await site.start()
    link = await site.link(site.ann)
    page = (await visit(site.bob, locale=locale)).page
    await page.goto("about:blank")
    await page.add_init_script("CSS.supports = (features) => !features.includes(':has')")
    await page.goto(link)
    await expect(page.get_by_role("alert")).to_contain_text(notice)
    await expect(page.get_by_role("alert")).to_be_in_viewport()
    await expect(page.locator("main")).to_be_hidden()
    await is_seated_as(await visit(link), "Ann")


async def test_a_reload_keeps_the_list_of_plays(site, visit):  # noqa: F811
    await site.start("5")
    ann = await visit(site.ann)
    for user, play in (site.ann, "8/5 6/5"), (site.bob, "24/13"), (site.ann, "8/4 6/4"):
        await user.say(f"/move {play}")
        await (site.bob if user is site.ann else site.ann).press("Roll")
    lines = ann.page.locator(".log p")
    await expect(lines).to_contain_text(["Opening throw", "3-1: 8/5 6/5", "6-5: 24/13", "4-2: 8/4 6/4"])
    before = await lines.all_text_contents()
    await ann.page.reload()
    await expect(lines).to_have_text(before)
