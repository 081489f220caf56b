"""The CPU time of a tap between two people, against a bot that only encodes and sends the same picture.

python -m benchmarks.tap_cost [--taps 2000]
"""

import argparse
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot

PAIRS = 20
ROUND = 100
"""Taps to one bot before the next has its turn, so that all meet the same noise from the machine."""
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


def measure(platform, taps, folder):
    """Milliseconds a tap, by bot."""
    with ExitStack() as stack:
        rig = stack.enter_context(new_rig(platform))
        real = stack.enter_context(nardbot(folder, rig, **UNRATIONED))
        crowd, boards = Crowd(rig), []
        rig.run(crowd.seat(PAIRS))
        crowd.on_board = boards.append
        rig.run(crowd.play(5 * ROUND), None)
        crowd.on_board = lambda message: None
        save_sample(boards, folder)

        bots = {"nardbot": (real, lambda count: rig.run(crowd.play(count), None))}
        for kind, name in FLOORS[platform].items():
            floor_rig = stack.enter_context(new_rig(platform))
            command = [sys.executable, Path(__file__).with_name("floor_bot.py"), kind, folder]
            bots[name] = (stack.enter_context(BotProcess(command, floor_rig)), floor_taps(floor_rig))
            bots[name][1](ROUND)

        rounds, spent = max(1, taps // ROUND), dict.fromkeys(bots, 0.0)
        for _ in range(rounds):
            for name, (bot, play) in bots.items():
                before = cpu_seconds(bot)
                play(ROUND)
                spent[name] += cpu_seconds(bot) - before
        assert not rig.errors, rig.errors
        return {name: 1000 * seconds / (rounds * ROUND) for name, seconds in spent.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=2000)
    parser.add_argument("--platform", choices=FLOORS, action="append")
    options = parser.parse_args()
    ratios = []
    for platform in options.platform or FLOORS:
        with tempfile.TemporaryDirectory() as folder:
            costs = measure(platform, options.taps, Path(folder))
        real = costs.pop("nardbot")
        for name, floor in costs.items():
            ratios.append(real / floor)
            print(f"{platform}: {real:.1f} ms a tap, {real / floor:.2f} times the {floor:.1f} ms of the {name}")
    sys.exit("A tap costs more than twice its floor." if max(ratios) > 2 else 0)


if __name__ == "__main__":
    main()
