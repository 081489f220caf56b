"""The CPU time of a Discord tap on PostgreSQL: with four processes against one, and the server's share of it.

python -m benchmarks.scaling [--taps 3000] [--rate 30]

Both are tapped at the same rate, in turns, so the time includes what idle processes spend on their heartbeats.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack, suppress

import psutil

from tests.chatrig import DiscordRig
from tests.live.crowd import Crowd
from tests.postgres import VARIABLE
from tests.postgres_server import PostgresServer
from tests.processes.cluster import Cluster, channel_on_shard

from .tap_cost import cpu_seconds

AIM = 1.25
PAIRS = 40
ROUND_SECONDS = 10


def server_seconds(server):
    """Of all its processes, those that have ended too."""
    main = psutil.Process(server.pid)
    seconds = sum(main.cpu_times()[:4])
    for child in main.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return seconds


class Site:
    """A server with its bots and their players."""

    def __init__(self, stack, processes):
        self.server = stack.enter_context(PostgresServer(durable=True))
        os.environ[VARIABLE] = self.server.url
        rig = stack.enter_context(DiscordRig(calls_kept=10))
        self.cluster = stack.enter_context(Cluster(stack.enter_context(tempfile.TemporaryDirectory()), processes, rig))
        self.cluster.wait_until_divided()
        self.crowd, self.taps, self.spent = Crowd(rig), 0, [0.0] * (1 + processes)
        servers = [channel_on_shard(rig, number, processes) for number in range(processes)]
        for number in range(PAIRS):
            rig.chat(f"{self.crowd.name}{number}", server=servers[number % processes])
        rig.run(self.crowd.seat(PAIRS, per_second=10), None)
        rig.run(self.crowd.play(300 * processes, at_once=2), None)

    def read(self):
        return [server_seconds(self.server), *map(cpu_seconds, self.cluster.bots)]

    def play(self, rate):
        crowd, before = self.crowd, self.read()
        crowd.taps.clear()
        crowd.rig.run(crowd.play_at(rate, ROUND_SECONDS), None)
        crowd.rig.run(crowd.settle(), None)
        self.spent = [spent + now - was for spent, now, was in zip(self.spent, self.read(), before, strict=True)]
        self.taps += len(crowd.taps)

    def report(self):
        server, *bots = (1000 * seconds / self.taps for seconds in self.spent)
        shares = ", ".join(f"{each / sum(bots):.0%}" for each in bots)
        print(f"{len(bots)} × nardbot: {sum(bots):.1f} ms a tap ({shares}), and PostgreSQL {server:.1f} ms")
        return server + sum(bots)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=3000)
    parser.add_argument("--rate", type=float, default=30, help="taps a second")
    options = parser.parse_args()
    with ExitStack() as stack:
        sites = [Site(stack, 1), Site(stack, 4)]
        while sites[0].taps < options.taps:
            for site in sites:
                site.play(options.rate)
        one, four = (site.report() for site in sites)
    print(f"Four processes cost {four / one:.2f} times one, PostgreSQL included.")
    sys.exit(four / one > AIM)


if __name__ == "__main__":
    main()
