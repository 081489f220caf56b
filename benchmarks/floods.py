"""Floods against a bot that may open 1,024 files and take 512 MB, while other players go on playing.

python -m benchmarks.floods [--seconds 15] [--rounds 1] [NAME ...]

It starts its own bot on loopback, through Linux's `prlimit`. During each flood, players tap in Discord, act on open web
boards, and open boards over new connections. The longest wait for each must be under 2 s.

Play itself fills caches, so memory is judged first, on a round of the floods with nobody playing. A minute after it,
when the bot has logged its count, memory must be within a tenth of where it was.
"""

import argparse
import asyncio
import json
import multiprocessing
import re
import resource
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import aiohttp
import psutil

from benchmarks.flooding import PING, UPGRADE, Flood, frame, get, post, send
from benchmarks.web_load import Hall
from bot.adapters.listener import REPORT_SECONDS
from bot.engine import BACKGAMMON, Played
from bot.features.coach.actions.uploads import MOST_TURNS
from bot.formats.text_form import write_text_form
from tests.chatrig import DiscordRig
from tests.formats.generated import random_record
from tests.live.crowd import Crowd
from tests.live.installed import nardbot
from tests.ports import free_port

FILES, MEGABYTES = 1024, 512
IN_TIME = 2
GROWTH_LIMIT = 1.1
PAIRS = 6
GAME = random_record(BACKGAMMON, 0, seed=1, giving_up=0)
MOST_GAMES = MOST_TURNS // sum(isinstance(event, Played) for event in GAME.events)


def session_file(games=None, size=None):
    """A legal money session that repeats one game: so many times, or up to a size."""
    head, game = write_text_form(GAME).replace("Length: 0", "Length: money").split("\nGame 1")
    return (head + f"\nGame 1{game}" * (games or size // (len(game) + 7))).encode()


class Trial:
    def __init__(self, bot, client, port, monitor):
        self.bot, self.client, self.port, self.monitor = bot, client, port, monitor
        (self.rig,) = bot.rigs
        self.process = psutil.Process(bot.process.pid)
        self.crowd, self.hall = Crowd(self.rig), Hall(self.rig, client, "web")
        self.flooder = Hall(self.rig, client, "flooder")

    async def prepare(self):
        await asyncio.to_thread(self.rig.run, self.crowd.seat(PAIRS), None)
        await self.hall.seat(PAIRS)
        await self.flooder.seat(1)
        self.flooder.leave()
        exporter = Crowd(self.rig, name="done", doubling=1, passing=1)
        await asyncio.to_thread(self.rig.run, exporter.seat(1), None)
        await asyncio.to_thread(self.rig.run, exporter.finish(), None)
        self.study = await self._long_review()

    async def _long_review(self):
        """A review of about 5,000 turns. To spare an hour, only its first game has been judged."""
        await self.upload("reviewer", session_file(1))
        summary = await asyncio.to_thread(self.rig.wait_for, self._summary, 600)
        pressed = await asyncio.to_thread(self.rig.press, "reviewer", summary, "Step through")
        name, link = re.search(r"board=(\S+)#link=(\w+)", pressed.toast).groups()
        with closing(sqlite3.connect(Path(self.bot.cwd, "nardbot.db"))) as db, db:
            record = json.loads(db.execute("SELECT record FROM reviews").fetchone()[0])
            record["events"] *= MOST_GAMES
            db.execute("UPDATE reviews SET record = ?", [json.dumps(record)])
        async with self.client.post("/sign-in", json={"link": link, "board": name}) as given:
            return {"token": (await given.json())["token"], "name": name}

    def _summary(self):
        return next((message for message in self.rig.messages("dm:reviewer") if message.button("Step through")), None)

    async def upload(self, player, data):
        await asyncio.to_thread(self.rig.command, player, f"dm:{player}", "review", wait=False, file=("a.txt", data))

    def floods(self, folder):
        port, page = self.port, self.flooder.tables[0].pages[0]
        hello = frame({"token": page.token, "match": page.state["match"]})
        font = get(f"/{folder}/fonts/SourceSansPro-Regular.woff2")
        return {
            "unfinished-bodies": Flood(port, 10_100, post("/sign-in", {}, missing=50), then="hold"),
            "unfinished-heads": Flood(port, 2000, get("/", f"A: {'a' * 8000}\r\n" * 100)[:-2], then="hold"),
            "silent-sockets": Flood(port, 5500, UPGRADE, PING[:1], then="hold"),
            "unread-answers": Flood(port, 2000, font * 100, then="hold"),
            "malformed": Flood(port, 20_000, get("/", "Not a header\r\n"), then="read"),
            "bad-sign-ins": Flood(port, 20_000, post("/sign-in", {"token": "a"}), then="read"),
            "hello-and-close": Flood(port, 5500, UPGRADE, hello),
            "pings": Flood(port, 1000, UPGRADE, hello + PING * 5000, then="hold"),
            "studies-hung-up": Flood(port, 8000, post("/study", self.study)),
            "studies-read": Flood(port, 200, post("/study", self.study), then="read", at_once=3),
            "monitor": Flood(self.monitor, 2000, get("/metrics")[:-2], then="hold"),
        }

    async def files(self):
        """Two players send files that are over the limit, and a third then exports. Returns the files sent."""
        for player in ("big1", "big2"):
            await self.upload(player, session_file(size=995_000))
        began = time.monotonic()
        await asyncio.to_thread(self.rig.command, "done0w", "done0", "export", wait=False)
        await asyncio.to_thread(self.rig.wait_for, self._exports, 120)
        print(f"{'':18} the third player's /export took {time.monotonic() - began:.1f} s")
        await asyncio.sleep(2)
        return 2

    def _exports(self):
        return [message for message in self.rig.messages("done0") if message.files and message.button("Replay")]

    async def tap(self):
        await asyncio.to_thread(self.rig.run, self.crowd.play(1), None)

    async def act(self):
        for _ in range(PAIRS):
            await self.hall.play(1)
        await self.hall.settle()

    async def open_board(self):
        """As a page does, it tries again after a lost connection."""
        self.hall.tables.append(table := self.hall.tables.pop(0))
        page = table.pages[0]
        while True:
            with suppress(aiohttp.ClientError, ConnectionError, TypeError):
                async with aiohttp.ClientSession(f"http://127.0.0.1:{self.port}", raise_for_status=True) as client:
                    await (await client.get("/")).read()
                    await (await client.post("/sign-in", json={"token": page.token, "board": "1"})).read()
                    async with client.ws_connect("/socket") as socket:
                        await socket.send_json({"token": page.token, "match": page.state["match"]})
                        assert "state" in await socket.receive_json()
                        return
            await asyncio.sleep(0.2)

    async def during(self, name, flooding):
        """Print a line of the table. Returns whether all were served in time."""
        flood, log, most = asyncio.ensure_future(flooding), len(self.bot.log), [0, 0]

        async def longest(probe):
            waits = []
            while not (waits and flood.done()):
                began = time.monotonic()
                await probe()
                waits.append(time.monotonic() - began)
                await asyncio.sleep(0.2)
            return max(waits)

        async def note_use():
            most[:] = max(most[0], self.process.num_fds()), max(most[1], self.megabytes)

        *waits, _ = await asyncio.gather(*map(longest, (self.tap, self.act, self.open_board, note_use)))
        await asyncio.sleep(1)
        figures = f"{most[0]:6} {most[1]:7.0f} {len(self.bot.log) - log:9}"
        print(f"{name:18} {flood.result():6}", *(f"{wait:6.2f}" for wait in waits), figures, flush=True)
        return max(waits) < IN_TIME

    @property
    def megabytes(self):
        return self.process.memory_info().rss / 1e6


async def measure(options, bot, port, monitor):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client:
        trial = Trial(bot, client, port, monitor)
        await trial.prepare()
        floods = trial.floods(re.search(r"files/\w+", await (await client.get("/")).text())[0])
        names = options.names or [*floods, "large-files"]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as sender:

            def begin(name):
                return asyncio.wrap_future(sender.submit(send, floods[name], options.seconds))

            sizes = [trial.megabytes]
            for _ in range(options.rounds):
                for name in filter(floods.__contains__, names):
                    await begin(name)
                await asyncio.sleep(REPORT_SECONDS)
                sizes.append(trial.megabytes)
                print(f"Memory: {sizes[-2]:.0f} MB before the floods, and {sizes[-1]:.0f} MB after", flush=True)
            held = [max(sizes) <= GROWTH_LIMIT * sizes[0]]

            print(f"{'':18} {'sent':>6} {'tap':>6} {'action':>6} {'open':>6}  files peak MB log bytes")
            await trial.during("no flood", asyncio.sleep(options.seconds, 0))
            for name in names:
                held.append(await trial.during(name, begin(name) if name in floods else trial.files()))
        trial.hall.leave()
    return all(held)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="of the floods to run; by default all")
    parser.add_argument("--seconds", type=float, default=15, help="the most that each lasts")
    parser.add_argument("--rounds", type=int, default=1, help="of floods with nobody playing, to judge memory")
    options, port, monitor = parser.parse_args(), free_port(), free_port()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    settings = {
        "NARDBOT_WEB_URL": f"http://127.0.0.1:{port}",
        "NARDBOT_WEB_LISTEN": f"127.0.0.1:{port}",
        "NARDBOT_METRICS_LISTEN": f"127.0.0.1:{monitor}",
    }
    with tempfile.TemporaryDirectory() as folder, DiscordRig(calls_kept=10) as rig:
        bot = nardbot(folder, rig, **settings)
        bot.argv[:0] = "prlimit", f"--nofile={FILES}", f"--data={MEGABYTES << 20}"
        with bot:
            try:
                held = asyncio.run(measure(options, bot, port, monitor))
            finally:
                print(*(line for line in bot.log.splitlines() if " INFO " not in line), sep="\n")
            assert " ERROR " not in bot.log
    sys.exit(0 if held else "It did not hold.")


if __name__ == "__main__":
    main()
