"""A board whose address no longer leads to the bot."""

import pytest
from playwright.async_api import expect

from .browser import browser, pages  # noqa: F401
from .hands import SMALL_PHONE
from .site import Site

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("unpainted")]


async def test_it_says_to_press_open_board_again(browser, tmp_path):  # noqa: F811
    async with Site(tmp_path / "nardbot.db") as site, pages(browser, site.origin) as opened:
        await site.start()
        page = (await opened(await site.link(site.ann), SMALL_PHONE)).page
        await expect(page.locator(".offline")).to_be_attached()
        await site.web.close()
        await expect(page.locator(".offline")).to_contain_text("open it from the chat again")
        await expect(page.locator(".offline")).to_be_in_viewport(ratio=1)
