"""Several installed bots on one PostgreSQL database, and on the same stand-ins."""

import time
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.live.installed import nardbot
from tests.ports import free_port
from tests.postgres import database_for, query

PUBLIC_ADDRESS = "http://127.0.0.1:1"
"""Never used: pages go straight to a process, as a proxy would send them."""


class Cluster:
    """The environment must name a server, as `pytest --postgres` has it."""

    def __init__(self, folder, count, *rigs, **settings):
        self.rigs, self.web_ports, self.health_ports = rigs, *([free_port() for _ in range(count)] for _ in range(2))
        self.database = database_for(Path(folder, "nardbot.db"))
        self.bots = [
            nardbot(
                folder,
                *rigs,
                NARDBOT_DISCORD_SHARDS=count,
                NARDBOT_WEB_URL=PUBLIC_ADDRESS,
                NARDBOT_WEB_LISTEN=f"127.0.0.1:{web}",
                NARDBOT_METRICS_LISTEN=f"127.0.0.1:{health}",
                **settings,
            )
            for web, health in zip(self.web_ports, self.health_ports, strict=True)
        ]

    def __enter__(self):
        with ExitStack() as stack:
            for bot in self.bots:
                stack.callback(bot.__exit__)
                bot.start(wait=False)
            self.wait_until_well()
            for rig in self.rigs:
                rig.wait_for(lambda rig=rig: rig.ready, 120)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def log(self):
        return "\n".join(bot.log for bot in self.bots)

    def is_well(self, number):
        with (
            suppress(OSError),
            urllib.request.urlopen(f"http://127.0.0.1:{self.health_ports[number]}/health", timeout=3),
        ):
            return True
        return False

    def wait_until_well(self, seconds=120):
        """Start again any that has stopped, as a supervisor would."""
        until = time.monotonic() + seconds
        for number, bot in enumerate(self.bots):
            while not self.is_well(number):
                assert time.monotonic() < until, bot.log[-3000:]
                if bot.process.poll() is not None:
                    self.start(number)
                time.sleep(0.2)

    def wait_until_divided(self):
        """Until each process has one of Discord's shards, and is connected to it."""
        count, discord = len(self.bots), self.rigs[0]
        holders = "SELECT count(DISTINCT holder) FROM parts WHERE pool = 'discord'"
        outages = "SELECT 1 FROM outages WHERE ended IS NULL"
        until = time.monotonic() + 120
        while query(self.database, holders)[0][0] < count or query(self.database, outages):
            assert time.monotonic() < until, self.log[-3000:]
            time.sleep(0.2)
        discord.wait_for(lambda: discord.gateway.shards == [(number, count) for number in range(count)], 60)

    def start(self, number):
        ready = [rig.ready for rig in self.rigs]
        self.bots[number].start(wait=False)
        for rig, was in zip(self.rigs, ready, strict=True):
            rig.ready = rig.ready or was

    def stop(self):
        """Zero if all exit cleanly."""
        return max(abs(bot.stop()) for bot in self.bots)


def channel_on_shard(rig, number, shards):
    """The name of a new channel, in a new server whose events go to this shard."""
    while True:
        name = f"server{len(rig.guilds)}"
        if (int(rig.chat(name, server=name).guild) >> 22) % shards == number:
            return name
