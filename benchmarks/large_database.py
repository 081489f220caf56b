"""What a tap, /games, /leaderboard and start-up cost with a large database, against one a tenth of its size.

All rated players share one table, and the asker is in its lower half, which is the hardest case for finding a rank.
"""

import asyncio
import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path
from random import Random

import psutil

from tests.chat.harness import World, play_out, start_match
from tests.chatrig import BotProcess, TelegramRig
from tests.live.installed import NARDBOT

FINISHED, LIVE, PLAYERS = 100_000, 10_000, 50_000
ROUNDS = 300


async def build(path, share):
    """Plays one finished match and begins one more, then copies their rows under other players and chats."""
    async with World(path) as world:
        world.now = time.time()
        ann, ben = world.user("ann", "telegram"), world.user("ben", "telegram")
        await start_match(ann, ben)
        await play_out([ann, ben], Random(1))
        world.dice.script = [(3, 1)]
        await start_match(ann, ben)
    finished, live, players = (int(count * share) for count in (FINISHED, LIVE, PLAYERS))
    with closing(sqlite3.connect(path)) as db, db:

        def copy(table, count, where, **changes):
            columns = [column for _, column, *_ in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, column) for column in columns)
            numbers = f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
            db.execute(
                f"{numbers} INSERT INTO {table} SELECT {values} FROM numbers CROSS JOIN"
                f" (SELECT * FROM {table} WHERE {where})"
            )

        first, second = f"'telegram:' || (n % {players} + 1)", f"'telegram:' || ((n * 7 + 1) % {players} + 1)"
        seats = {"player0": first, "player1": second, "chat": "'telegram:-' || n"}
        copy("players", players, "id = 'telegram:ann'", id="'telegram:' || n", username="'user' || n")
        bell = " + ".join(f"(n * {prime}) % 3001 / 10.0" for prime in (7919, 104729, 1299709))
        copy("standings", players, "player = 'telegram:ann'", player="'telegram:' || n", score=f"1100 + {bell}")
        db.execute("DELETE FROM bands")
        db.execute(
            "INSERT INTO bands SELECT community, variant, level, period, floor(score), count(*) FROM standings"
            " GROUP BY 1, 2, 3, 4, 5"
        )
        copy("matches", finished, "id = 1", id="n + 2", **seats)
        copy("events", finished, "match_id = 1", match_id="n + 2")
        copy("results", finished, "match_id = 1", match_id="n + 2", player=f"iif(seat, {second}, {first})")
        copy("matches", live, "id = 2", id=f"n + {finished + 2}", **seats)
        copy("events", live, "match_id = 2", match_id=f"n + {finished + 2}")
        copy("views", live, "match_id = 2", id="NULL", match_id=f"n + {finished + 2}", chat=seats["chat"])
        copy("work", live, "subject = 2", subject=f"n + {finished + 2}")


async def requests(paths):
    """Median CPU seconds of each request on each database, taking turns so that both see the same machine."""
    async with AsyncExitStack() as stack:
        users = []
        for path in paths:
            world = World(path)
            world.now = time.time()
            users.append((await stack.enter_async_context(world)).user("ann", "telegram"))
            await users[-1].say("/board")
        actions = {
            "tap": lambda user, n: user.press("Undo" if n % 2 else "8→5", user.board),
            "/games": lambda user, n: user.say("/games"),
            "/leaderboard": lambda user, n: user.say("/leaderboard"),
        }
        for name, action in actions.items():
            spent = [[] for _ in users]
            for number in range(ROUNDS):
                for user, times in zip(users, spent, strict=True):
                    start = time.process_time()
                    assert not (await action(user, number)).notes
                    times.append(time.process_time() - start)
            report(name, *map(statistics.median, spent))


def start_up(path):
    """CPU seconds of the real process until it has answered its first command."""
    with TelegramRig() as rig, BotProcess([NARDBOT], rig, env={"NARDBOT_DATABASE": os.fspath(path)}) as bot:
        rig.command("newcomer", "dm:newcomer", "/help", timeout=30)
        return sum(psutil.Process(bot.process.pid).cpu_times()[:2])


def report(name, small, large):
    print(f"{name:13} {small * 1000:8.2f} ms {large * 1000:8.2f} ms  ratio {large / small:.2f}", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("tenth.db", "large.db")]
        for path, share in zip(paths, (0.1, 1), strict=True):
            asyncio.run(build(path, share))
            print(f"{path.name}: {path.stat().st_size / 2**20:.0f} MB", flush=True)
        asyncio.run(requests(paths))
        report("start-up", *map(statistics.median, zip(*([start_up(p) for p in paths] for _ in range(5)), strict=True)))


if __name__ == "__main__":
    main()
