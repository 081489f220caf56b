"""The CPU time of a tap between two people, against a bot that only encodes and sends the same picture.

python -m benchmarks.tap_cost [--taps 2000] [--platform discord] [--theme dark] [--beside OTHER/bin/nardbot]

`--beside` names another installation, such as an earlier release, whose tap is measured in the same run.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import psutil

from renderer import THEMES
from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot

PAIRS = 20
AIM = 1.75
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


def seated(stack, platform, folder, program=None):
    """A running bot with its crowd."""
    folder.mkdir()
    rig = stack.enter_context(new_rig(platform))
    bot = nardbot(folder, rig, **UNRATIONED)
    bot.argv = [program] if program else bot.argv
    stack.enter_context(bot)
    crowd = Crowd(rig)
    rig.run(crowd.seat(PAIRS))
    return bot, crowd


def set_theme(folder, theme):
    with closing(sqlite3.connect(folder / "nardbot.db", timeout=5)) as db, db:
        db.execute(
            "INSERT INTO chats (id, length, theme, home_left) SELECT DISTINCT community, 0, ?, FALSE FROM matches"
            " WHERE TRUE ON CONFLICT (id) DO UPDATE SET theme = excluded.theme",
            (theme,),
        )


def measure(platform, theme, taps, folder, beside):
    """Milliseconds a tap, by bot."""
    with ExitStack() as stack:
        bots, rigs = {}, []
        for name, program in {"nardbot": None, **({"other installation": beside} if beside else {})}.items():
            (bot, crowd), boards = seated(stack, platform, folder / name, program), []
            set_theme(folder / name, theme)
            crowd.on_board = boards.append
            crowd.rig.run(crowd.play(5 * ROUND), None)
            crowd.on_board = lambda message: None
            if program is None:
                save_sample(boards, folder)
            bots[name] = (bot, lambda count, crowd=crowd: crowd.rig.run(crowd.play(count), None))
            rigs.append(crowd.rig)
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
        assert not any(rig.errors for rig in rigs), [rig.errors for rig in rigs]
        return {name: 1000 * seconds / (rounds * ROUND) for name, seconds in spent.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=2000)
    parser.add_argument("--platform", choices=FLOORS, action="append")
    parser.add_argument("--theme", choices=THEMES, action="append")
    parser.add_argument("--beside", metavar="PROGRAM")
    options = parser.parse_args()
    dearer = []
    for platform in options.platform or FLOORS:
        for theme in options.theme or THEMES:
            with tempfile.TemporaryDirectory() as folder:
                costs = measure(platform, theme, options.taps, Path(folder), options.beside)
            real = costs.pop("nardbot")
            for name, other in costs.items():
                dearer += [name] * (real / other > (AIM if "floor" in name else 1))
                print(f"{platform}, {theme}: {real:.1f} ms, {real / other:.2f} times the {other:.1f} ms of the {name}")
    sys.exit(f"A tap costs too much beside the {dearer[0]}." if dearer else 0)


if __name__ == "__main__":
    main()
