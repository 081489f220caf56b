"""A player at the page, who finds the points by the numbers printed on the picture."""

from playwright.async_api import expect

from renderer import BAR, OFF, Scene, Side
from tests.renderer.reading import HEIGHT, RAILS, WIDTH, Reading


class Hands:
    def __init__(self, page, touch=False):
        self.page, self.touch = page, touch
        self.board = page.locator(".board")
        self.caption = page.locator(".message.live .text")
        self.same_way = False
        self._rails = None

    async def say(self, text):
        await self.page.locator("#line").fill(text)
        await self.page.locator("#line").press("Enter")

    def button(self, label):
        return self.page.locator("#feed .rows").get_by_role("button", name=label).last

    async def reading(self):
        source = await self.board.locator("img").evaluate("picture => picture.src")
        jpeg = await (await self.page.request.get(source)).body()
        return Reading(jpeg, Scene((Side((0,) * 26),) * 2, same_way=self.same_way))

    async def spot(self, point):
        """Where a point is on the screen, once the board is ready for the next gesture."""
        await expect(self.board).to_have_attribute("aria-busy", "false")
        reading = self._rails = self._rails or await self.reading()
        x, way = reading.tray(1) if point == OFF else (reading.bar_x, 0) if point == BAR else reading.points[point]
        return await self.on_screen(x, RAILS[way] + 60 * way if way else HEIGHT / 2 - 98)

    async def on_screen(self, x, y):
        await self.board.scroll_into_view_if_needed()
        box = await self.board.bounding_box()
        return box["x"] + x * box["width"] / WIDTH, box["y"] + y * box["height"] / HEIGHT

    async def tap_at(self, x, y):
        await (self.page.touchscreen.tap(x, y) if self.touch else self.page.mouse.click(x, y))

    async def tap(self, *points):
        for point in points:
            await self.tap_at(*await self.spot(point))

    async def roll(self):
        self._rails = None  # the numbers change with the mover
        await expect(self.board).to_contain_class("rolling")
        await expect(self.board).to_have_attribute("aria-busy", "false")
        await self.tap_at(*await self.on_screen(300, HEIGHT / 2))
        await expect(self.board.locator(".die").first).to_be_attached()

    async def tap_dice(self):
        await expect(self.board.locator(".prompt")).to_have_text("Tap the dice to finish")
        box = await self.board.locator(".die").first.bounding_box()
        await self.tap_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    async def drag(self, source, target, release=True):
        start, end = await self.spot(source), await self.spot(target)
        if not self.touch:
            await self.page.mouse.move(*start)
            await self.page.mouse.down()
            await self.page.mouse.move(*end, steps=3)
            return await self.page.mouse.up() if release else None
        finger = await self.page.context.new_cdp_session(self.page)
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        for kind, spots in ("Start", [start]), ("Move", [middle]), ("Move", [end]), ("End", []):
            touches = [{"x": x, "y": y} for x, y in spots]
            await finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        return await finger.detach()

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
        return set(await self.board.locator(".light").evaluate_all("all => all.map((light) => +light.dataset.point)"))
