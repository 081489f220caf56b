"""A turn by tap and by drag in WebKit, which is every browser on an iPhone. Needs Debian's webkit2gtk-driver.

xvfb-run python -m benchmarks.web_webkit [--picture board.png]

It tries WebDriver's touch, and prints the kind of pointer that the page really met.
"""

import argparse
import asyncio
import base64
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import aiohttp

from bot.engine import format_position
from tests.adapters.web.hands import SPOTS
from tests.adapters.web.site import Site
from tests.ports import free_port

_WATCH = """
    window.met = new Set();
    window.faults = [];
    addEventListener("pointerdown", (event) => met.add(event.pointerType), true);
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
"""
_BUTTON = "[...document.querySelectorAll('button[aria-disabled=false]')].find((b) => b.textContent === '{}')"


class Driver:
    def __init__(self, client):
        self.client, self.path = client, "/session"

    async def call(self, command="", method="POST", **body):
        async with self.client.request(method, self.path + command, json=body if method == "POST" else None) as answer:
            value = (await answer.json())["value"]
            if not answer.ok:
                raise RuntimeError(f"{command}: {value['error']}: {value['message']}")
            return value

    async def run(self, script):
        return await self.call("/execute/sync", script=script, args=[])

    async def until(self, test):
        async with asyncio.timeout(90):
            while not await self.run(f"return Boolean({test})"):
                await asyncio.sleep(0.2)

    async def gesture(self, pointer, *points):
        """Down on the first point, and up on the last."""
        spots = await self.run(f"return ({SPOTS})(document.querySelector('.board'))")
        first, *rest = ({"type": "pointerMove", "x": int(spots[p][0]), "y": int(spots[p][1])} for p in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        await self.call("/actions", actions=[source | {"actions": [first, down, *rest, up]}])

    async def press(self, label):
        await self.until(_BUTTON.format(label))
        found = await self.run(f"return {_BUTTON.format(label)}")
        await self.call(f"/element/{next(iter(found.values()))}/click")


async def play(driver, site, picture):
    session = await driver.call(capabilities={})
    driver.path += f"/{session['sessionId']}"
    print("WebKitGTK", session["capabilities"]["browserVersion"])
    for pointer in "mouse", "touch":
        await site.start()
        await driver.call("/url", url=await site.link(site.ann))
        await driver.until("document.querySelector('.steps button')")
        await driver.run(_WATCH)
        try:
            for points in (8,), (5,), (6, 4, 5):
                await driver.gesture(pointer, *points)
        except RuntimeError as refusal:
            print(f"{pointer}: {refusal}")
            continue
        await driver.press("Done")
        await driver.until("document.querySelector('.player.far.acting')")
        await site.bob.say("/board")
        await site.bob.press("Roll")
        await site.bob.say("/move 24/13")
        await driver.press("Roll")
        await driver.until("document.querySelector('.steps button')")
        position = format_position((await site.stored()).match.game.position)
        assert position == "24:2 13:5 8:2 6:4 5:2 / 24:1 13:6 8:3 6:5", position
        met, faults = await driver.run("return [[...met], faults]")
        print(f"{pointer}: a tap, a drag, Done and Roll worked; the page met {met}; script errors: {faults}")
        if picture:
            await driver.gesture(pointer, 13)
            picture.write_bytes(base64.b64decode(await driver.call("/screenshot", "GET")))
        await site.bob.say("/resign")
        await site.bob.press("Concede")


async def main(picture):
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(["WebKitWebDriver", f"--port={port}"], stderr=subprocess.DEVNULL) as process,
    ):
        await asyncio.sleep(2)
        async with (
            Site(Path(folder, "nardbot.db")) as site,
            aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client,
        ):
            driver = Driver(client)
            try:
                await play(driver, site, picture)
            finally:
                with suppress(RuntimeError):
                    await driver.call(method="DELETE")
                process.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--picture", type=Path)
    asyncio.run(main(parser.parse_args().picture))
