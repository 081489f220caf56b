"""Three processes under live play, while they are killed and frozen and their database is restarted."""

import asyncio
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.live.crashing import History, is_refusal
from tests.live.tournament_trial import Field
from tests.postgres import was_seen

from .cluster import channel_on_shard
from .players import ChatTable, WebTable

FREEZE_SECONDS = 12
_GIVE_UP_SECONDS = 120
_SLOW_SECONDS = 14
_PAUSE = 0.5


class ClusterTrial(History):
    """Any check that fails raises AssertionError. `resumed` holds, by kind of fault, how long each stopped play."""

    def __init__(self, cluster, server, seed=1):
        super().__init__(cluster.database, seed)
        self.cluster, self.server, self.resumed = cluster, server, {}
        self.discord, self.telegram = cluster.rigs
        self.tables, self.fields = [], []
        self.latest = None
        """How long the latest fault stopped play, and which tables were the last to go on."""
        self._stopping, self._threads = threading.Event(), ThreadPoolExecutor(32)

    def __enter__(self):
        discord, telegram = self.cluster.rigs
        for number in range(len(self.cluster.bots)):
            self._in_group(discord, self._channel_on_shard(number), pace="blitz" if number == 0 else "live")
        self._in_group(telegram, "group", pace="live")
        self._across("across", pace="live")
        self._against_computer(discord)
        self._on_the_web("web")
        self._begin_tournament()
        plays = [*(table.play for table in self.tables), self._play_tournaments]
        self._playing = [self._threads.submit(play, self._stopping) for play in plays]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._threads.shutdown()

    def kill(self):
        number = self.chance.randrange(len(self.cluster.bots))
        self.cluster.bots[number].stop(signal.SIGKILL)
        began = time.monotonic()
        self.cluster.start(number)
        self._wait_for_play("kill -9", began)

    def upgrade(self):
        number, began = self.chance.randrange(len(self.cluster.bots)), time.monotonic()
        assert self.cluster.bots[number].stop() == 0
        self.cluster.start(number)
        self._wait_for_play("orderly restart", began)

    def restart_database(self):
        self.server.stop(self.chance.choice(["immediate", "fast"]))
        began = time.monotonic()
        time.sleep(2)
        self.server.start()
        self._wait_for_play("restart of PostgreSQL", began)

    def freeze(self):
        """The others must have taken over before it wakes."""
        process, began = self.chance.choice(self.cluster.bots).process, time.monotonic()
        process.send_signal(signal.SIGSTOP)
        try:
            self._wait_for_play("freeze", began, well=False)
            time.sleep(max(0, began + FREEZE_SECONDS - time.monotonic()))
        finally:
            process.send_signal(signal.SIGCONT)
        self._wait_for_play("waking", time.monotonic())

    def finish(self):
        """Stop playing and stop the bots, and check all that is stored."""
        self.__exit__()
        for playing in self._playing:
            playing.result()
        time.sleep(3)
        assert self.cluster.stop() == 0
        self.check_rolls_and_ratings()
        self._check_acknowledged()
        self._check_tournaments()
        assert not self._query("SELECT match_id FROM events WHERE event LIKE '[\"conceded\"%'"), "someone was forfeited"
        assert not self._query("SELECT id FROM matches WHERE status = 'cancelled' AND rolls > 0"), "a match was stopped"
        errors = [line for line in self.cluster.log.splitlines() if " ERROR " in line or "Traceback" in line]
        assert not [line for line in errors if "the database refused a" not in line], errors

    def _wait_for_play(self, fault, began, well=True):
        last = []
        while stuck := [table.name for table in self.tables if table.got_on_from < began]:
            last = stuck
            for playing in self._playing:
                assert not playing.done(), playing.exception()
            assert time.monotonic() - began < _GIVE_UP_SECONDS, f"{stuck} after a {fault}:\n{self.cluster.log[-3000:]}"
            time.sleep(0.05)
        self.latest = time.monotonic() - began, last
        if self.latest[0] > _SLOW_SECONDS:
            print(*self._account(began, last), sep="\n", file=sys.stderr)
        self.resumed.setdefault(fault, []).append(self.latest[0])
        if well:
            self.cluster.wait_until_well()
            self._begin_tournament()
            time.sleep(self.chance.uniform(0, 3))

    def _account(self, began, names):
        """What held these tables up: the shards that were opened since a fault, and what came of each tap."""
        gateway = self.discord.gateway
        for at, identify in zip(gateway.identified_at, gateway.identifies, strict=False):
            if at > began:
                yield f"  {at - began:.1f} s: shard {identify['shard'][0]} was opened"
        for table in (table for table in self.tables if table.name in names):
            for _, tap in getattr(table, "taps", ()):
                if tap.result.started > began:
                    yield f"  {tap.result.started - began:.1f} s: {table.name} pressed {tap.label}: {tap.result}"

    def _check_acknowledged(self):
        seen = was_seen(self.cluster.database)
        for table in self.tables:
            for rig, tap in getattr(table, "taps", ()):
                if tap.result.acknowledged and not is_refusal(tap.result):
                    assert seen(f"{rig.name}:{tap.result.event}"), f"{tap} was lost"
                    self.found["acknowledged taps kept"] += 1
            for match, events in getattr(table, "events", {}).items():
                assert self._query("SELECT events FROM matches WHERE id = ?", match)[0][0] >= events, (
                    "an action was lost"
                )
            self.found["acknowledged web actions kept"] += getattr(table, "acknowledged", 0)

    def _check_tournaments(self):
        rows = self._query("SELECT community, player0, player1 FROM matches WHERE origin = 'arranged'")
        assert len(rows) == len({(row[0], frozenset(row[1:])) for row in rows}), "someone was paired twice"
        self.found["tournament matches"] = len(rows)
        self.found["tournaments finished"] = sum(bool(field.announcement) for field in self.fields)

    def _begin_tournament(self):
        if self.fields and not self.fields[-1].announcement:
            return
        club = self._channel_on_shard(len(self.fields) % len(self.cluster.bots))
        field = Field(self.discord, "knockout", 8, 4, self.chance, club)
        self.cluster.wait_until_divided()
        field.start()
        self.fields.append(field)

    def _play_tournaments(self, stopping):
        while not stopping.wait(_PAUSE):
            self.fields[-1].tap()

    def _channel_on_shard(self, number):
        return channel_on_shard(self.discord, number, len(self.cluster.bots))

    def _seat(self, name, *seats):
        self.tables.append(table := ChatTable(name, seats, self.chance, _PAUSE))
        table.on_board = self.note_roll

    def _in_group(self, rig, chat, **terms):
        self.cluster.wait_until_divided()
        rig.command(f"{chat}w", chat, "play", **terms)
        rig.see(chat, "Accept")
        self._seat(chat, (rig, f"{chat}w", chat), (rig, f"{chat}b", chat))

    def _across(self, name, **terms):
        seats = (self.discord, f"{name}w", f"dm:{name}w"), (self.telegram, f"{name}b", f"dm:{name}b")
        self.discord.command(*seats[0][1:], "invite", **terms)
        code = re.search(r"/join (\w+)", self.discord.see(seats[0][2], "/join").text)[1]
        self.telegram.command(*seats[1][1:], "join", code=code)
        self.telegram.see(seats[1][2], "⚫")
        self._seat(name, *seats)

    def _against_computer(self, rig):
        rig.command("solo", "dm:solo", "play", level="easy")
        rig.see("dm:solo", "⚫")
        self._seat("computer", (rig, "solo", "dm:solo"))

    def _on_the_web(self, name):
        rig, players = self.discord, (f"{name}w", f"{name}b")
        rig.command(players[0], name, "play", pace="clock", length="25")
        rig.press(players[1], rig.see(name, "Accept"), "Accept")
        links = [rig.press(player, rig.see(name, "Open board"), "Open board").toast for player in players]
        self.tables.append(table := WebTable(name, self.cluster.web_ports, links, self.chance, _PAUSE))
        asyncio.run(table.sign_in())
