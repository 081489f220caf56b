"""What a web action costs beside a Discord tap, and 2,000 open boards at five times the rate of chat taps.

python -m benchmarks.web_load [--boards 2000] [--rate 250] [--seconds 130]

An action is what one tap is in the chat: a roll, one step, or Done. First the two take turns in one process, with the
same number of matches each. The load comes after that, and lasts longer than the chat's messages may lag.
"""

import argparse
import asyncio
import itertools
import json
import random
import re
import resource
import sys
import tempfile
import time

import aiohttp
import psutil

from tests.chatrig import DiscordRig
from tests.live.crowd import Crowd
from tests.live.installed import nardbot
from tests.ports import free_port

from .load import percentile
from .tap_cost import PAIRS, ROUND, cpu_seconds

GAMES = "backgammon", "long-nardy", "nard", "nardshir", "sport-nardy", "tavla"
IN_TIME = 0.5
ROUNDS = 10


class Page:
    def __init__(self, table):
        self.table, self.state, self.tree, self.made = table, None, None, []

    async def open(self, client, token, match):
        self.token, self.socket = token, await client.ws_connect("/socket")
        await self.socket.send_json({"token": token, "match": match})
        self.hear(await self.socket.receive_json())
        self.listening = asyncio.create_task(self.listen(client))

    async def listen(self, client):
        async for text in self.socket:
            if next_match := (message := json.loads(text.data)).get("nextMatch"):
                self.state, self.table.unanswered = None, False
                await self.socket.close()
                await self.open(client, self.token, next_match)
                return self.table.check()
            self.hear(message)
        raise ConnectionError("the bot closed a board")

    def hear(self, message):
        if state := message.get("state"):
            self.state = state
            if "tree" in (state["move"] or {}):
                self.tree, self.made = state["move"]["tree"], [step[:2] for step in state["move"]["steps"]]
        self.tree = message.get("move", {}).get("tree", self.tree)  # Version 2 sends its next part so.
        if answer := message.get("answer"):
            assert "refusal" not in answer, answer
            self.table.unanswered, self.tree = False, answer.get("tree", self.tree)
        self.table.check()

    def next_order(self, chance):
        state = self.state
        if not state["move"]:
            wanted = ("roll", "rematch")
            return next((action["order"] for action in state["actions"] if action["order"]["do"] in wanted), None)
        stage = self.stage()
        steps = [*self.made, chance.choice(stage)[:2]] if stage else self.made
        return {"do": "tree" if stage else "done", "turn": state["turn"], "steps": steps}

    def stage(self):
        """The branches after the steps made, or None beyond the part of the tree that is in hand."""
        stage = self.tree[0]
        for step in self.made:
            number = next(branch[4] for branch in stage if branch[:2] == step)
            stage = None if number is None else self.tree[number]
        return stage


class Table:
    """Two pages on one match. It is ready for its next action once both have the last."""

    def __init__(self, hall):
        self.hall, self.pages = hall, (Page(self), Page(self))
        self.unanswered, self.sent, self.ready = False, None, False

    def check(self):
        first, second = (page.state for page in self.pages)
        if self.ready or self.unanswered or not (first and second):
            return
        same = all(first[key] == second[key] for key in ("match", "events")) and _lines(first) == _lines(second)
        if same and any(page.next_order(self.hall.chance) for page in self.pages):
            if self.sent:
                self.hall.delays.append(time.monotonic() - self.sent)
            self.ready = True
            self.hall.ready.put_nowait(self)

    async def act(self):
        page, order = next((page, order) for page in self.pages if (order := page.next_order(self.hall.chance)))
        if order["do"] == "tree":
            page.made = order["steps"]
            if page.stage() is not None and not self.hall.sends_every_step:  # Such a step stays in the page.
                return self.hall.ready.put_nowait(self)
            order["do"] = self.hall.step_order
        self.ready, self.unanswered = False, True
        self.hall.orders += 1
        self.hall.turns += order["do"] == "done"
        self.sent = time.monotonic() if order["do"] in ("roll", "done") else None
        return await page.socket.send_json(order | {"id": str(next(self.hall.ids))})


def _lines(state):
    """A result gains a line once a rematch is asked for."""
    return state["result"] and len(state["result"]["lines"])


class Hall:
    step_order, sends_every_step = "tree", False

    def __init__(self, rig, client, name):
        self.rig, self.client, self.crowd = rig, client, Crowd(rig, name=name)
        self.chance, self.ids, self.ready = random.Random(1), itertools.count(), asyncio.Queue()
        self.tables, self.delays, self.orders, self.turns = [], [], 0, 0

    async def seat(self, count, **options):
        for index, game in enumerate(GAMES):
            seating = self.crowd.seat(len(range(index, count, len(GAMES))), per_second=30, game=game, **options)
            await asyncio.to_thread(self.rig.run, seating, None)
        for pair in self.crowd.pairs.values():
            self.tables.append(table := Table(self))
            for player, page in zip(pair.players, table.pages, strict=True):
                await page.open(self.client, **await self.sign_in(player, pair.board))
            table.check()

    async def sign_in(self, user, board):
        """Return the token and the match that Open board under this message gives."""
        pressed = await asyncio.to_thread(self.rig.press, user, board, "Open board")
        async with self.client.post("/sign-in", json={"link": re.search(r"link=(\w+)", pressed.toast)[1]}) as got:
            return await got.json()

    async def play(self, count):
        for _ in range(count):
            await (await asyncio.wait_for(self.ready.get(), 60)).act()

    async def play_at(self, per_second, seconds):
        """At random moments, however the bot keeps up. Returns how many actions were made and missed."""
        due, made, missed = time.monotonic(), 0, 0
        end = due + seconds
        while (due := due + self.chance.expovariate(per_second)) < end:
            await asyncio.sleep(due - time.monotonic())
            missed += self.ready.empty()
            if not self.ready.empty():
                made += 1
                await self.ready.get_nowait().act()
        return made, missed

    async def settle(self):
        async with asyncio.timeout(60):
            while self.ready.qsize() < len(self.tables):
                await asyncio.sleep(0.01)

    def leave(self):
        for page in (page for table in self.tables for page in table.pages):
            assert not page.listening.done(), page.listening.exception()
            page.listening.cancel()


async def side_by_side(rig, bot, client):
    """The CPU seconds of a tap, and of an action."""
    chat, hall, spent = Crowd(rig), Hall(rig, client, "few"), [0, 0]
    await asyncio.to_thread(rig.run, chat.seat(PAIRS), None)
    await hall.seat(PAIRS)
    for number in range(-2, ROUNDS):
        began = cpu_seconds(bot)
        await asyncio.to_thread(rig.run, chat.play(2 * ROUND), None)
        between = cpu_seconds(bot)
        await hall.play(4 * ROUND)
        await hall.settle()
        if number >= 0:
            spent = [spent[0] + between - began, spent[1] + cpu_seconds(bot) - between]
    hall.leave()
    return spent[0] / (2 * ROUND * ROUNDS), spent[1] / (4 * ROUND * ROUNDS)


async def under_load(options, rig, bot, client, tap):
    hall = Hall(rig, client, "web")
    await hall.seat(options.boards // 2)
    # Out of the openings, whose turns are the cheapest.
    await hall.play(options.warm_up * len(hall.tables))
    await hall.settle()

    hall.delays.clear()
    before, began = cpu_seconds(bot), time.monotonic()
    made, missed = await hall.play_at(options.rate, options.seconds)
    await hall.settle()
    spent, busy = cpu_seconds(bot) - before, time.monotonic() - began
    megabytes = psutil.Process(bot.process.pid).memory_info().rss / 1e6
    hall.leave()

    action, delays = spent / made, hall.delays
    in_time = sum(delay <= IN_TIME for delay in delays) / len(delays)
    print(f"{2 * len(hall.tables)} boards, {made / busy:.0f} actions a second ({missed} found no board ready)")
    print(f"An action, with its share of the chat's messages: {1000 * action:.2f} ms, {action / tap:.2f} of that tap")
    print(f"The main process: {spent / busy:.0%} of a core, {megabytes:.0f} MB")
    print(
        f"To the opponent: {in_time:.2%} of {len(delays)} within {IN_TIME} s;"
        f" {1000 * percentile(delays, 0.5):.0f} ms (median), {1000 * percentile(delays, 0.99):.0f} ms (99%)"
    )
    return in_time >= 0.99 and megabytes < 400 and not missed


async def measure(options, rig, bot, origin):
    async with aiohttp.ClientSession(origin, connector=aiohttp.TCPConnector(limit=0)) as client:
        tap, action = await side_by_side(rig, bot, client)
        print(
            f"An action: {1000 * action:.2f} ms, {action / tap:.2f} of a Discord tap's {1000 * tap:.1f} ms", flush=True
        )
        return await under_load(options, rig, bot, client, tap) and action / tap <= 0.25 and not rig.errors


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--rate", type=int, default=250, help="actions a second, in all")
    parser.add_argument("--seconds", type=float, default=130)
    parser.add_argument("--warm-up", type=int, default=20, help="actions in each match before the measuring")
    options, port = parser.parse_args(), free_port()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    origin = f"http://127.0.0.1:{port}"
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as rig,
        nardbot(folder, rig, NARDBOT_WEB_URL=origin, NARDBOT_WEB_LISTEN=f"127.0.0.1:{port}") as bot,
    ):
        held = asyncio.run(measure(options, rig, bot, origin))
        assert " ERROR " not in bot.log, bot.log
    sys.exit(0 if held else "It did not hold.")


if __name__ == "__main__":
    main()
