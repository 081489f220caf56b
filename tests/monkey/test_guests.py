"""Guests in a real browser: a short run of the monkey, and how their win is celebrated."""

import re

import pytest
from playwright.async_api import expect

from tests.adapters.web.browser import browser, pages  # noqa: F401
from tests.adapters.web.hands import SMALL_PHONE
from tests.adapters.web.site import Site

from . import let_loose
from .guests import guest_scenes

pytestmark = pytest.mark.asyncio(loop_scope="module")

COUNT_SHOWERS = """
    window.showers = 0;
    const added = (changes) => changes.flatMap((change) => [...change.addedNodes]);
    new MutationObserver((changes) => (showers += added(changes).filter((node) => node.matches?.(".confetti")).length))
        .observe(document, { childList: true, subtree: true });
"""


async def test_no_gesture_wedges_a_guests_board(browser, tmp_path):  # noqa: F811
    done = await let_loose(browser, tmp_path, seed=1, steps=30, scene_steps=30, scenes=guest_scenes)
    assert all(done[what] for what in ("order done", "reopen the link", "new link"))


@pytest.mark.parametrize(("motion", "showers"), [("no-preference", 1), ("reduce", 0)])
async def test_a_guests_mars_is_celebrated_once(browser, tmp_path, unpainted, motion, showers):  # noqa: F811
    async with Site(tmp_path / "nardbot.db") as site, pages(browser, site.origin) as opened:
        ann = site.ann.dm
        await ann.say("/invite long-nardy")
        await ann.press("Guest link")
        gus = await opened(re.search(r"http\S+", ann.last.text)[0], SMALL_PHONE, COUNT_SHOWERS, reduced_motion=motion)
        await gus.page.get_by_label("Your name").press_sequentially("Gus\n")
        await expect(gus.status).to_contain_text("Ann")
        assert "guest" not in gus.page.url
        await site.set_position("2:1 / 6:15", (6, 5), mover=1)
        await expect(gus.page.locator(".triumph .emblem")).to_have_text("mars")
        assert await gus.page.evaluate("showers") == showers
        await gus.page.goto(site.origin)
        await expect(gus.page.locator(".triumph .star")).to_have_count(2)
        assert await gus.page.evaluate("showers") == 0
