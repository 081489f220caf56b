"""What a tap, the commands that list, and start-up cost with a large database, against one a tenth of its size.

python -m benchmarks.large_database [--share 1] [--rounds 200] [--databases sqlite postgres]

All happened in one group, and the asker is in the lower half of its table: the hardest case for a list or a rank.
On PostgreSQL the server's CPU counts too, as Linux reports it.
"""

import argparse
import asyncio
import os
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from unittest import mock

import psutil

from bot.features.home.screens import HISTORY
from tests.chatrig import BotProcess, TelegramRig
from tests.features.tournament.evening import Evening
from tests.live.installed import NARDBOT
from tests.postgres import VARIABLE, database_for, query, secret_file, setting
from tests.postgres_server import PostgresServer
from tests.world import World, play_out, start_match

FINISHED, LIVE, PLAYERS, TOURNAMENTS, PUZZLES = 100_000, 10_000, 50_000, 5_000, 200_000
AIM = 1.5
ACTIONS = {
    "tap": lambda user, n: user.press("Undo" if n % 2 else "8→5", user.board),
    "/games": lambda user, n: user.say("/games"),
    "/leaderboard": lambda user, n: user.say("/leaderboard"),
    "/stats": lambda user, n: user.say("/stats"),
    "/history": lambda user, n: user.say("/history"),
    "/history of everyone": lambda user, n: user.press(message=user.last, token=HISTORY(user.id, "", 0, "whose")),
    "/tournament": lambda user, n: user.say("/tournament"),
    "/puzzle": lambda user, n: user.say("/puzzle"),
}


async def play_originals(path):
    """Match 1 is played out and match 2 begun. Then come a tournament of four, and a puzzle."""
    world = World(path)
    world.now = time.time()
    async with world:
        evening = Evening(world, 4, "telegram")
        ann, ben, *_ = evening.users
        await start_match(ann, ben)
        await play_out([ann, ben], Random(5))  # It comes to some 140 events, as a game between people does.
        world.dice.script = [(3, 1)]
        await start_match(ann, ben)
        await evening.start("Cup knockout")
        await evening.finish()
        await ann.say("/puzzle")


def multiply(path, share):
    """Copies the originals' rows, but for their events, under other players and chats. Each is older than the last."""
    counts = (int(count * share) for count in (FINISHED, LIVE, PLAYERS, TOURNAMENTS, PUZZLES))
    finished, live, players, tournaments, puzzles = counts
    with closing(sqlite3.connect(path)) as db, db:

        def copy(table, count, where, **changes):
            columns = [column for _, column, *_ in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(column, column) for column in columns)
            numbers = f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
            db.execute(
                f"{numbers} INSERT INTO {table} SELECT {values} FROM numbers CROSS JOIN"
                f" (SELECT * FROM {table} WHERE {where})"
            )

        def player(number):
            return f"'telegram:' || (({number}) % {players} + 1)"

        first, second = player("n"), player("n * 7 + 1")
        seats = {"player0": first, "player1": second, "chat": "'telegram:-' || n"}
        copy("players", players, "id = 'telegram:ann'", id="'telegram:' || n", username="'user' || n")
        bell = " + ".join(f"(n * {prime}) % 3001 / 10.0" for prime in (7919, 104729, 1299709))
        copy("standings", players, "player = 'telegram:ann'", player="'telegram:' || n", score=f"1100 + {bell}")
        db.execute("DELETE FROM bands")
        db.execute(
            "INSERT INTO bands SELECT community, variant, level, period, floor(score), count(*) FROM standings"
            " GROUP BY 1, 2, 3, 4, 5"
        )
        ((originals,),) = db.execute("SELECT max(id) FROM matches")
        match = f"n + {originals}"
        copy("matches", finished, "id = 1", id=match, ended_at="ended_at - n * 60", **seats)
        sides = {"player": f"iif(seat, {second}, {first})", "opponent": f"iif(seat, {first}, {second})"}
        copy("results", finished, "match_id = 1", match_id=match, at="at - n * 60", **sides)

        copy("tournaments", tournaments, "id = 1", id="n + 1", director=first, ended_at="ended_at - n * 1200")
        copy("entrants", tournaments, "tournament_id = 1", tournament_id="n + 1", player=player("n * 4 + number"))
        pairings = {"id": f"(n - 1) * 3 + pairing + {originals + 1}", "tournament_id": "n + 1"}
        copy("tournament_matches", tournaments, "tournament_id = 1", **pairings)
        # No other player asks, so a setting need only differ.
        copy("puzzles", puzzles, "id = 1", id="n + 1", player=first, setting="setting || n", answers="n % 3")
        copy("puzzles_shown", players, "puzzle_id = 1", player=first, puzzle_id="n + 1")

        match = f"n + {originals + finished}"
        copy("matches", live, "id = 2", id=match, **seats)
        copy("views", live, "match_id = 2", id="NULL", match_id=match, chat=seats["chat"])
        copy("work", live, "subject = 2 AND kind = 'deadline'", subject=match)


def add_events(database):
    """They are nine rows in ten, so each kind of database makes its own, with no log and no check of their keys."""
    script = """
        CREATE TEMP TABLE played AS SELECT * FROM events;
        INSERT INTO events SELECT id, number, event FROM matches CROSS JOIN played
        WHERE match_id = CASE WHEN ended_at IS NULL THEN 2 ELSE 1 END AND id > (SELECT max(match_id) FROM played);
    """
    if isinstance(database, Path):
        with closing(sqlite3.connect(database)) as db:
            db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {script}")
    else:
        query(database, f"DO $$ BEGIN SET session_replication_role = replica; {script} END $$")


def server_seconds(server):
    """The CPU time of all its processes. Those still running are read to the nanosecond, and not in ticks."""
    if server is None:
        return 0
    main = psutil.Process(server.pid)
    seconds = sum(main.cpu_times()[2:4])
    for process in (main, *main.children()):
        with suppress(OSError):
            seconds += int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
    return seconds


async def requests(paths, rounds, elsewhere):
    """Median CPU seconds of each request on each database, taking turns so that both see the same machine."""
    async with AsyncExitStack() as stack:
        users, ratios = [], []
        for path in paths:
            world = World(path)
            world.now = time.time()
            users.append((await stack.enter_async_context(world)).user("ann", "telegram"))
            await users[-1].say("/board")
        for name, action in ACTIONS.items():
            spent = [[] for _ in users]
            for number in range(rounds):
                for user, times in zip(users, spent, strict=True):
                    start = elsewhere() + time.process_time()
                    answer = await action(user, number)
                    times.append(time.process_time() + elsewhere() - start)
                    assert not answer.notes, answer.notes
            ratios.append(report(name, *map(statistics.median, spent)))
    return ratios


def start_up(path, elsewhere):
    """CPU seconds of the real process until it has answered its first command."""
    settings = {"NARDBOT_DATABASE": setting(database_for(path)), "NARDBOT_SECRET_FILE": secret_file(path)}
    start = elsewhere()
    with TelegramRig() as rig, BotProcess([NARDBOT], rig, env=settings) as bot:
        rig.command("newcomer", "dm:newcomer", "/help", timeout=30)
        return sum(psutil.Process(bot.process.pid).cpu_times()[:2]) + elsewhere() - start


def report(name, small, large):
    print(f"  {name:21} {small * 1000:8.2f} ms {large * 1000:8.2f} ms  ratio {large / small:.2f}", flush=True)
    return large / small


def measure(paths, rounds, server=None):
    elsewhere = partial(server_seconds, server)
    ratios = asyncio.run(requests(paths, rounds, elsewhere))
    starts = [[start_up(path, elsewhere) for path in paths] for _ in range(1 + rounds // 50)]
    return [*ratios, report("start-up", *map(statistics.median, zip(*starts, strict=True)))]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--share", type=float, default=1, help="of the whole size, for a quick trial")
    parser.add_argument("--databases", nargs="+", choices=["sqlite", "postgres"], default=["sqlite", "postgres"])
    parser.add_argument("--rounds", type=int, default=200, help="of each request")
    options, ratios = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("tenth.db", "large.db")]
        asyncio.run(play_originals(paths[0]))
        shutil.copy(*paths)
        for path, share in zip(paths, (0.1, 1), strict=True):
            multiply(path, share * options.share)
        if "postgres" in options.databases:
            with PostgresServer() as server, mock.patch.dict(os.environ, {VARIABLE: server.url}):
                for path in paths:
                    add_events(database_for(path))
                # The server would soon tidy up by itself.
                query(database_for(path), "VACUUM ANALYZE")
                print("PostgreSQL", flush=True)
                ratios += measure(paths, options.rounds, server)
        if "sqlite" in options.databases:
            for path in paths:
                add_events(path)
            print("SQLite:", " and ".join(f"{path.stat().st_size / 2**20:.0f} MB" for path in paths), flush=True)
            ratios += measure(paths, options.rounds)
    sys.exit(0 if max(ratios) <= AIM else f"A ratio is over {AIM}.")


if __name__ == "__main__":
    main()
