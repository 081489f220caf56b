"""A player at a board, who finds the points by the numbers on its rails."""

import asyncio
import time

from playwright.async_api import expect

from bot.engine import BAR, OFF

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
ON_ITS_SIDE = PHONE | {"viewport": {"width": 740, "height": 360}}
DOUBLE_TAP_SECONDS = 0.45

SPOTS = """async (board) => {
    // A board that has just appeared is laid out in the next frame.
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const box = board.getBoundingClientRect();
    const middle = (node) => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    };
    const points = [...board.querySelectorAll(".number")].map(middle)
        .map(([x, y]) => [x, y + (box.y + box.height / 2 - y) / 4]);
    const [x, y] = points[0];
    const trays = [...board.querySelectorAll(".off-count")].map(middle);
    const tray = trays.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y))[0];
    return [[tray[0], y], ...points, [(points[5][0] + points[6][0]) / 2, box.y + box.height * 0.37]];
}"""


class Hands:
    def __init__(self, page, touch=False):
        self.page, self.touch = page, touch
        self.board = page.locator(".board")
        self.status = page.locator(".status")
        self.toast = page.locator(".match .toast")
        self.card = page.locator(".card")
        self._finger = None
        self._tapped = None, 0.0

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact)

    async def press(self, name, exact=True):
        if not self.touch:
            await self.button(name, exact).click()
            return
        # Two taps at one spot may count as a double tap, whose second half the page drops if it is on a new button.
        last, at = self._tapped
        if last != name:
            await asyncio.sleep(at + DOUBLE_TAP_SECONDS - time.monotonic())
        await self.button(name, exact).tap()
        self._tapped = name, time.monotonic()

    async def settled(self):
        await expect(self.page.locator(".match .board")).to_have_attribute("aria-busy", "false")

    async def spot(self, point):
        assert OFF <= point <= BAR
        return (await self.board.evaluate(SPOTS))[point]

    async def tap_at(self, x, y):
        await (self.page.touchscreen.tap(x, y) if self.touch else self.page.mouse.click(x, y))

    async def tap(self, *points):
        await self.settled()
        for point in points:
            await self.tap_at(*await self.spot(point))

    async def tap_on(self, selector):
        box = await self.board.locator(selector).first.bounding_box()
        await self.tap_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    async def roll(self):
        await expect(self.button("Roll")).to_be_enabled()
        await self.tap_on(".prompt")
        await expect(self.board.locator(".prompt.pulsing, .prompt.shaking")).to_have_count(0)

    async def tap_dice(self):
        await expect(self.button("Done")).to_be_enabled()
        await self.tap_on(".die")

    async def drag(self, source, target):
        await self.settled()
        start, end = await self.spot(source), await self.spot(target)
        if not self.touch:
            await self.page.mouse.move(*start)
            await self.page.mouse.down()
            await self.page.mouse.move(*end, steps=2)
            return await self.page.mouse.up()
        self._finger = self._finger or await self.page.context.new_cdp_session(self.page)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        for kind, spots in [("Start", [start]), ("Move", [middle]), ("Move", [end]), ("End", [])]:
            touches = [{"x": x, "y": y} for x, y in spots]
            await self._finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        return None

    async def checkers(self, seat):
        """Position text for the checkers that are drawn."""
        points = await self.board.locator(f".checker.seat{seat}").evaluate_all(
            "all => all.map((c) => +c.dataset.point)"
        )
        return " ".join(f"{'bar' if p == BAR else p}:{points.count(p)}" for p in sorted(set(points) - {OFF})[::-1])

    async def dice(self):
        """The pips on the face that each die turns to the player, once they have come to rest."""
        return await self.board.evaluate(
            """async (board) => {
                await Promise.all(board.querySelector(".dice").getAnimations({subtree: true}).map((a) => a.finished));
                const area = (face) => face.getBoundingClientRect().width * face.getBoundingClientRect().height;
                return [...board.querySelectorAll(".die")].map((die) => {
                    const faces = [...die.querySelectorAll(".face")].sort((a, b) => area(b) - area(a));
                    return faces[0].children.length;
                });
            }"""
        )

    async def lit(self):
        return set(await self.board.locator(".target").evaluate_all("all => all.map((light) => +light.dataset.point)"))

    async def steps(self):
        return await self.page.locator(".steps button").all_text_contents()
