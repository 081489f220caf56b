"""Whole matches in Chromium against the installed bot: every game by touch against mouse, one against Discord's
buttons, and one through 300 ms of delay, dropped connections and a `kill -9`.

python -m benchmarks.web_matches [--only tavla buttons faults]

After each turn the checkers on the page are compared with the stored match, which must end rated once.
"""

import argparse
import asyncio
import random
import re
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from playwright.async_api import async_playwright

from bot.engine import BAR, OFF, VARIANTS, format_position
from bot.features.match.model.snapshot import Snapshot
from tests.adapters.web.browser import pages
from tests.adapters.web.hands import DESKTOP, ON_ITS_SIDE, PHONE, QUIET_BROWSER
from tests.chatrig import DiscordRig
from tests.live.installed import nardbot
from tests.live.reading import next_button, seat_to_act
from tests.ports import free_port

DELAY = 0.3
_NAMES = {"bar": BAR, "off": OFF}
_CHOICES = """() => {
    const open = [...document.querySelectorAll('button[aria-disabled="false"]')].map((button) => button.textContent);
    const useful = open.filter((label) => label !== "Undo");
    return useful.length && useful;
}"""


class Proxy:
    """Between the browser and the bot, on loopback. Each round trip takes `delay` longer."""

    def __init__(self, port):
        self.port, self.delay, self.cuts, self._writers = port, 0, 0, set()

    async def relay(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", self.port)
            self._writers |= {writer, inner_writer}
            await asyncio.gather(self._pass(reader, inner_writer), self._pass(inner_reader, writer))
        writer.close()

    async def _pass(self, reader, writer):
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(65536):
            later(self.delay / 2, lambda data=data: writer.is_closing() or writer.write(data))
        later(self.delay / 2 + 0.01, writer.close)

    def cut(self):
        self.cuts += 1
        while self._writers:
            self._writers.pop().transport.abort()


class Club:
    def __init__(self, rig, bot, database, opened):
        self.rig, self.bot, self.database, self.opened = rig, bot, database, opened
        self.chance = random.Random(1)

    async def start(self, chat, **terms):
        players = f"{chat}w", f"{chat}b"
        await asyncio.to_thread(self.rig.command, players[0], chat, "play", opponent=players[1], **terms)
        await asyncio.to_thread(lambda: self.rig.press(players[1], self.rig.see(chat, "Accept"), "Accept"))
        return players

    async def board_of(self, player, chat, device, **options):
        pressed = await asyncio.to_thread(
            lambda: self.rig.press(player, self.rig.see(chat, "Open board"), "Open board")
        )
        return await self.opened(re.search(r"http\S+", pressed.toast)[0], device, **options)

    def stored(self, hands):
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            match_id = int(re.search(r"board=(\d+)", hands.page.url)[1])
            (state,) = connection.execute("SELECT state FROM matches WHERE id = ?", (match_id,)).fetchone()
            (count,) = connection.execute("SELECT count(*) FROM results WHERE match_id = ?", (match_id,)).fetchone()
        return Snapshot.loads(state).match, count

    async def by_gestures(self, hands, seat):
        """Until the match is over. Every move is made on the board itself."""
        checked = None
        while True:
            labels = await (await hands.page.wait_for_function(_CHOICES, timeout=180_000, polling=60)).json_value()
            if "Look at the board" in labels:
                return await self.check(hands, seat)
            if steps := [label for label in labels if "→" in label]:
                if (turn := self.stored(hands)[0].turn) != checked:
                    checked = turn
                    await self.check(hands, seat)
                source, target = (
                    int(_NAMES.get(name, name)) for name in self.chance.choice(steps).rstrip("*").split("→")
                )
                await (hands.drag if self.chance.random() < 0.5 else hands.tap)(source, target)
            elif "Double" in labels and self.chance.random() < 0.03:
                await hands.press("Double")
            elif "Roll" in labels:
                await hands.tap_on(".prompt")
            elif "Done" in labels:
                await hands.tap_dice()
            else:
                await hands.press(next(label for label in labels if label.startswith(("Take", "Next game"))))

    async def check(self, hands, seat):
        position = self.stored(hands)[0].game.seen_by(seat)._replace(mover_pins=frozenset(), opponent_pins=frozenset())
        drawn = f"{await hands.checkers(seat) or '-'} / {await hands.checkers(1 - seat) or '-'}"
        assert drawn == format_position(position), (drawn, format_position(position))

    async def by_buttons(self, player, chat):
        def tap():
            board = self.rig.see(
                chat,
                where=lambda message: message.image and (seat_to_act(message) == 1 or message.button("Rematch")),
                timeout=180,
            )
            if over := board.button("Rematch"):
                return over
            self.rig.press(player, board, next_button(board, self.chance))
            self.rig.wait_for(
                lambda: self.rig.messages(chat)[-1].edits != board.edits or self.rig.messages(chat)[-1].id != board.id
            )
            return None

        while not await asyncio.to_thread(tap):
            await asyncio.sleep(0.35)

    async def report(self, name, hands, began, more=""):
        match, rated = self.stored(hands)
        assert match.is_over and rated == (0 if match.winner is None else 2), (match, rated)
        said = (await hands.card.locator(".lines p").first.inner_text()).strip()
        print(f"{name}: {match.turn} turns in {time.monotonic() - began:.0f} s{more}. {said}", flush=True)


async def two_browsers(club, game, devices, **options):
    began, players = time.monotonic(), await club.start(game.replace("-", ""), game=game)
    both = [
        await club.board_of(player, game.replace("-", ""), device, **options)
        for player, device in zip(players, devices, strict=True)
    ]
    await asyncio.gather(*(club.by_gestures(hands, seat) for seat, hands in enumerate(both)))
    await club.report(game, both[0], began)


async def against_buttons(club):
    began, players = time.monotonic(), await club.start("mixed")
    hands = await club.board_of(players[0], "mixed", PHONE, reduced_motion="no-preference")
    await asyncio.gather(club.by_gestures(hands, 0), club.by_buttons(players[1], "mixed"))
    await club.report("against Discord's buttons", hands, began)


async def through_faults(club, proxy):
    proxy.delay, began, players = DELAY, time.monotonic(), await club.start("faults", length=2)
    both = [
        await club.board_of(player, "faults", device) for player, device in zip(players, (PHONE, DESKTOP), strict=True)
    ]
    playing, kills = asyncio.gather(*(club.by_gestures(hands, seat) for seat, hands in enumerate(both))), 0
    while not (await asyncio.wait([playing], timeout=club.chance.uniform(2, 12)))[0]:
        proxy.cut()
        if proxy.cuts % 8 == 3:
            kills += 1
            await asyncio.to_thread(club.bot.restart)
    await playing
    assert kills
    await club.report("through faults", both[0], began, f", {proxy.cuts} cuts and {kills} kills")


async def play(wanted, rig, bot, database, proxy, port):
    server = await asyncio.start_server(proxy.relay, "127.0.0.1", port)
    async with async_playwright() as playwright:
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        for index, name in enumerate(wanted):
            async with pages(browser, f"http://127.0.0.1:{port}") as opened:
                club = Club(rig, bot, database, opened)
                if name in VARIANTS:
                    await two_browsers(club, name, ((PHONE, DESKTOP), (DESKTOP, ON_ITS_SIDE))[index % 2])
                else:
                    await (against_buttons(club) if name == "buttons" else through_faults(club, proxy))
            proxy.delay = 0
    proxy.cut()
    server.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    everything = [*VARIANTS, "buttons", "faults"]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    outer, inner = free_port(), free_port()
    web = {"NARDBOT_WEB_URL": f"http://127.0.0.1:{outer}", "NARDBOT_WEB_LISTEN": f"127.0.0.1:{inner}"}
    with tempfile.TemporaryDirectory() as folder, DiscordRig(calls_kept=10) as rig, nardbot(folder, rig, **web) as bot:
        asyncio.run(play(parser.parse_args().only, rig, bot, Path(folder, "nardbot.db"), Proxy(inner), outer))
        assert " ERROR " not in bot.log, bot.log


if __name__ == "__main__":
    main()
