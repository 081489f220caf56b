"""The CPU time of a tap between two people, against a bot that only encodes and sends the same picture.

python -m benchmarks.tap_cost [--taps 2000] [--platform discord] [--theme dark] [--beside OTHER/bin/nardbot]

Each theme is measured over 20 matches that are well under way. On Discord, so are a fresh bot's first 120 taps, in one
match with a refused tap in each turn.

`--beside` names another installation, such as an earlier release, whose tap is measured in the same run.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

import psutil

from renderer import THEMES
from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot
from tests.live.reading import next_button, seat_to_act

PAIRS = 20
AIMS = {"discord": 1.2, "telegram": 1.75}
FRESH_TAPS, FRESH_AIM = 120, 1.6
ROUND = 100
"""Taps to one bot before the next has its turn."""
FLOORS = {
    "discord": {"discord": "floor"},
    "telegram": {"telegram": "floor, with the library's httpx", "telegram-aiohttp": "floor, with our aiohttp layer"},
}


def new_rig(platform):
    return DiscordRig(calls_kept=10) if platform == "discord" else TelegramRig(None, None, calls_kept=10)


def cpu_seconds(bot):
    """Of all of the main process's threads. The workers take no part in a tap between people."""
    times = psutil.Process(bot.process.pid).cpu_times()
    return times.user + times.system


def save_sample(boards, folder):
    """The board of median size stands for all."""
    board = sorted(boards, key=lambda board: len(board.image))[len(boards) // 2]
    rows = [[(button.label, button.data) for button in row] for row in board.rows]
    (folder / "board.jpg").write_bytes(board.image)
    (folder / "board.json").write_text(json.dumps([board.text, rows]))


def floor_taps(rig):
    rig.command("alice", "table", "board")
    board = rig.see("table")

    def play(count):
        for _ in range(count):
            edits = rig.see("table").edits
            rig.press("alice", board, board.buttons[-1], wait=False)
            rig.see("table", where=lambda message, edits=edits: message.edits > edits)

    return play


def seated(stack, platform, folder, program, pairs, seed=1):
    """Start a bot, and a crowd with this many matches."""
    folder.mkdir(parents=True)
    rig = stack.enter_context(new_rig(platform))
    bot = nardbot(folder, rig, **UNRATIONED)
    bot.argv = [program] if program else bot.argv
    stack.enter_context(bot)
    crowd = Crowd(rig, seed)
    rig.run(crowd.seat(pairs))
    stack.callback(check_requests, rig)
    return bot, crowd


def check_requests(rig):
    assert not rig.errors, rig.errors


def set_theme(folder, theme):
    with closing(sqlite3.connect(folder / "nardbot.db", timeout=5)) as db, db:
        db.execute(
            "INSERT INTO chats (id, length, theme, home_left) SELECT DISTINCT community, 0, ?, FALSE FROM matches"
            " WHERE TRUE ON CONFLICT (id) DO UPDATE SET theme = excluded.theme",
            (theme,),
        )


def take_turns(bots, rounds, taps):
    """Return each bot's CPU milliseconds a tap. They alternate, so that all meet the same noise from the machine."""
    spent = dict.fromkeys(bots, 0.0)
    for _ in range(rounds):
        for name, (bot, play) in bots.items():
            before = cpu_seconds(bot)
            play(taps)
            spent[name] += cpu_seconds(bot) - before
    return {name: 1000 * seconds / (rounds * taps) for name, seconds in spent.items()}


def steady_taps(crowd):
    return lambda count: crowd.rig.run(crowd.play(count), None)


def taps_with_refusals(crowd):
    """Play one match, in each turn of which the other player first taps and is refused."""
    [pair], last_seat = crowd.pairs.values(), None

    def play(count):
        nonlocal last_seat
        for _ in range(count):
            if (seat := seat_to_act(pair.board)) not in (None, last_seat):
                crowd.rig.press(pair.players[1 - seat], pair.board, next_button(pair.board, Random(0)))
            last_seat = seat
            crowd.rig.run(crowd.play(1), None)

    return play


def measure(platform, theme, options, folder):
    """Yield each line's name, its aim, and its milliseconds a tap by bot."""
    programs = {"nardbot": None, **({"other installation": options.beside} if options.beside else {})}
    with ExitStack() as floor_stack:
        with ExitStack() as stack:
            bots, floors = {}, {}
            for name, program in programs.items():
                (bot, crowd), boards = seated(stack, platform, folder / name, program, PAIRS), []
                set_theme(folder / name, theme)
                crowd.on_board = boards.append
                steady_taps(crowd)(5 * ROUND)
                crowd.on_board = lambda message: None
                if program is None:
                    save_sample(boards, folder)
                bots[name] = (bot, steady_taps(crowd))
            for kind, name in FLOORS[platform].items():
                rig = floor_stack.enter_context(new_rig(platform))
                command = [sys.executable, Path(__file__).with_name("floor_bot.py"), kind, folder]
                floors[name] = (floor_stack.enter_context(BotProcess(command, rig)), floor_taps(rig))
                floors[name][1](ROUND)
            yield theme, AIMS[platform], take_turns(bots | floors, max(1, options.taps // ROUND), ROUND)
        if platform == "discord" and theme == THEMES[0]:
            runs = [first_taps(programs, floors, folder / f"fresh{run}", run) for run in range(options.fresh)]
            if runs:
                yield "first taps", FRESH_AIM, {name: mean(run[name] for run in runs) for name in runs[0]}


def first_taps(programs, floors, folder, seed):
    """Return the cost of a fresh bot's first taps. The refused taps are charged to those that count."""
    with ExitStack() as stack:
        bots = {}
        for name, program in programs.items():
            bot, crowd = seated(stack, "discord", folder / name, program, 1, seed)
            bots[name] = (bot, taps_with_refusals(crowd))
        return take_turns(bots | floors, 4, FRESH_TAPS // 4)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--taps", type=int, default=2000)
    parser.add_argument("--fresh", type=int, default=3, help="how many fresh bots the first taps are averaged over")
    parser.add_argument("--platform", choices=FLOORS, action="append")
    parser.add_argument("--theme", choices=THEMES, action="append")
    parser.add_argument("--beside", metavar="PROGRAM")
    options = parser.parse_args()
    missed = []
    for platform, theme in product(options.platform or FLOORS, options.theme or THEMES):
        with tempfile.TemporaryDirectory() as folder:
            for line, aim, costs in measure(platform, theme, options, Path(folder)):
                for floor in FLOORS[platform].values():
                    bots = {name: ms for name, ms in costs.items() if name not in FLOORS[platform].values()}
                    ratios = "; ".join(f"{name} {ms:.1f} ms, {ms / costs[floor]:.2f}" for name, ms in bots.items())
                    print(f"{platform}, {line} (aim {aim}): {floor} {costs[floor]:.1f} ms; {ratios}", flush=True)
                    missed += [f"{platform}, {line}"] * (costs["nardbot"] > aim * costs[floor])
    sys.exit(f"A tap costs too much: {'; '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
