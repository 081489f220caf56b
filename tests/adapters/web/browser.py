"""One Chromium for a module's tests, and pages that may have no faults."""

from contextlib import asynccontextmanager

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.patience import PATIENCE

from .hands import DESKTOP, QUIET_BROWSER, Hands

expect.set_options(timeout=1000 * PATIENCE)

# Pages are laid out and animated, but with no memory for tiles they are not painted. None lasts for its scripts to be
# worth optimising.
_UNWATCHED = [
    "--force-gpu-mem-available-mb=1",
    "--in-process-gpu",
    "--disable-audio-output",
    "--js-flags=--no-maglev,--no-turbofan,--no-script-streaming",
]

# On a busy machine a toast would fade before the test looks, and a slow answer would pass for a dead line.
_PATIENT_TIMERS = f"""{{
    const {{ setTimeout }} = window;
    const waitsOnTheMachine = () => /toast|#expect/.test(new Error().stack);
    window.setTimeout = (action, ms, ...more) =>
        setTimeout(action, ms >= 4000 && waitsOnTheMachine() ? {1000 * PATIENCE} : ms, ...more);
}}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium):
    async with async_playwright() as playwright:
        started = await playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET_BROWSER, *_UNWATCHED], timeout=1000 * PATIENCE
        )
        yield started
        await started.close()


@asynccontextmanager
async def pages(browser, origin, hands=Hands):
    """Opens addresses. A script error, a breach of the content policy or a request to elsewhere fails the test."""
    contexts, faults = [], []

    async def opened(address, device=DESKTOP, script=None, **options):
        contexts.append(await browser.new_context(**device, **{"reduced_motion": "reduce", **options}))
        contexts[-1].set_default_timeout(1000 * PATIENCE)
        await contexts[-1].add_init_script(_PATIENT_TIMERS)
        page = await contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        if script:
            await page.add_init_script(script)
        await page.goto(address)
        return hands(page, touch=device.get("has_touch", False))

    try:
        yield opened
    finally:
        for context in contexts:
            await context.close()
    assert not faults
