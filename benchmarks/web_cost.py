"""The CPU time of a turn on the web board beside version 2's, and of an order with 200 watchers and with none.

python -m benchmarks.web_cost VERSION_2/bin/nardbot [--rounds 20]

Both bots run at once, as processes of their own, and take turns at the same random games, so that both meet the same
noise. A turn is all that is spent on it: its orders, both players' states, and its share of rematches and of the
chat's messages. Each bot gets the orders that its own page would send, which in version 2 includes one for each step.
The watched orders are rolls and whole plays. One is sent only once every page has the last one, so no watcher's state
is skipped.
"""

import argparse
import asyncio
import json
import sys
import tempfile
from contextlib import AsyncExitStack, ExitStack

import aiohttp

from tests.chatrig import DiscordRig
from tests.live.installed import nardbot
from tests.ports import free_port

from .tap_cost import cpu_seconds
from .web_load import Hall

TABLES, ACTIONS_A_ROUND = 48, 400
WATCHERS, WATCHED_ORDERS_A_ROUND = 200, 24
"""Few enough for two players' limit on orders, whose waiting would be counted too."""
BOARDS_OF_A_WATCHER = 8


class Bot:
    """A running bot with its stand-in for Discord. `program` is version 2's, in an installation of its own."""

    def __init__(self, stack, program=None):
        port, self.is_release = free_port(), bool(program)
        self.origin, self.rig = f"http://127.0.0.1:{port}", stack.enter_context(DiscordRig(calls_kept=10))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        self.process = nardbot(folder, self.rig, NARDBOT_WEB_URL=self.origin, NARDBOT_WEB_LISTEN=f"127.0.0.1:{port}")
        self.process.argv = [program] if program else self.process.argv
        stack.enter_context(self.process)

    async def hall(self, stack, name, tables, **options):
        client = aiohttp.ClientSession(self.origin, connector=aiohttp.TCPConnector(limit=0))
        hall = Hall(self.rig, await stack.enter_async_context(client), name)
        hall.step_order = "move" if self.is_release else "tree"
        await hall.seat(tables, **options)
        stack.callback(hall.leave)
        return hall

    async def seconds_for(self, play):
        before = cpu_seconds(self.process)
        await play
        return cpu_seconds(self.process) - before


async def play_round(hall):
    await hall.play(ACTIONS_A_ROUND)
    await hall.settle()


async def turn_costs(bots, rounds):
    """Return each bot's seconds for a turn."""
    async with AsyncExitStack() as stack:
        halls = [await bot.hall(stack, "turns", TABLES) for bot in bots]
        for bot, hall in zip(bots, halls, strict=True):
            hall.sends_every_step = bot.is_release
            await play_round(hall)
            hall.turns = 0
        spent = [0] * len(bots)
        for _ in range(rounds):
            for index, (bot, hall) in enumerate(zip(bots, halls, strict=True)):
                spent[index] += await bot.seconds_for(play_round(hall))
        return [seconds / hall.turns for seconds, hall in zip(spent, halls, strict=True)]


class Watcher:
    """A page that only watches. It keeps reading, or the bot would drop it for not answering pings."""

    def __init__(self, socket):
        self.events, self.reading = None, asyncio.create_task(self.read(socket))

    async def read(self, socket):
        async for message in socket:
            self.events = json.loads(message.data).get("state", {}).get("events", self.events)


async def open_watchers(hall, count):
    (pair,), watchers = hall.crowd.pairs.values(), []
    for number in range(count):
        if number % BOARDS_OF_A_WATCHER == 0:
            hello = await hall.sign_in(f"watcher{number}", pair.board)
        socket = await hall.client.ws_connect("/socket")
        await socket.send_json(hello)
        assert "state" in await socket.receive_json()
        watchers.append(Watcher(socket))
    return watchers


async def play_watched(hall, watchers):
    (table,) = hall.tables
    for _ in range(WATCHED_ORDERS_A_ROUND):
        orders, events = hall.orders, table.pages[0].state["events"]
        while hall.orders == orders:
            await hall.play(1)
        await hall.settle()
        if events != (events := table.pages[0].state["events"]):
            async with asyncio.timeout(60):
                while any(watcher.events != events for watcher in watchers):
                    await asyncio.sleep(0.01)


async def order_costs(bots, rounds):
    """Return each bot's seconds for an order with no watchers, and with many."""
    async with AsyncExitStack() as stack:
        runs = []
        # Version 2 counts the two players among its 200 watchers.
        for bot, most in zip(bots, (WATCHERS - 2, WATCHERS), strict=True):
            for count in 0, most:
                hall = await bot.hall(stack, f"seen{count}", 1, length="25")
                runs.append((bot, hall, await open_watchers(hall, count)))
        spent = [0] * len(runs)
        for _ in range(rounds):
            for index, (bot, hall, watchers) in enumerate(runs):
                spent[index] += await bot.seconds_for(play_watched(hall, watchers))
            await asyncio.sleep(1.5)
        costs = [seconds / (rounds * WATCHED_ORDERS_A_ROUND) for seconds in spent]
        return list(zip(costs[::2], costs[1::2], strict=True))


async def measure(bots, options):
    then, now = await turn_costs(bots, options.rounds)
    print(f"A turn: {1000 * now:.2f} ms, {now / then:.2f} of version 2's {1000 * then:.2f} ms", flush=True)
    costs = await order_costs(bots, options.rounds)
    for name, (alone, watched) in zip(("version 2", "now"), costs, strict=True):
        print(
            f"An order, {name}: {1000 * alone:.2f} ms, and with {WATCHERS} watchers {1000 * watched:.2f} ms,"
            f" {watched / alone:.1f} times that"
        )
    return now <= then / 2 and watched <= 5 * alone


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="of version 2")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    with ExitStack() as stack:
        bots = Bot(stack, options.program), Bot(stack)
        held = asyncio.run(measure(bots, options))
        for bot in bots:
            assert " ERROR " not in bot.process.log, bot.process.log
    sys.exit(0 if held else "It did not hold.")


if __name__ == "__main__":
    main()
