"""No kind of downtime costs a player any of their bank, and the clock runs again afterwards."""

from contextlib import AsyncExitStack, suppress
from random import Random
from unittest import mock

import pytest

from bot.app import App
from bot.core.clocks import Stopwatch
from bot.core.sharing import note_outage
from bot.core.uptime import LEASE_SECONDS, RETURN_SECONDS
from bot.engine import Phase, format_play
from bot.features.match.actions.deadlines import clock_outage
from storage import StorageError, sharing, uptime
from tests.world import World, start_match

HOUR = 3600
TICK = 0.5


class Machine(World):
    """The bot with its real stopwatch, on a wall clock and a monotonic one that the test moves apart."""

    monotonic = 0.0

    def __init__(self, database):
        super().__init__(database)
        self.others = []

    def stopwatch(self):
        return Stopwatch(lambda: self.now, lambda: self.monotonic)

    def jump(self, seconds):
        self.now += seconds
        self.monotonic += seconds

    async def run_for(self, seconds):
        """Let time pass with every process awake, and beating as it would."""
        uptimes = [app.store.uptime for app in (self.app, *self.others)]
        for tick in range(round(seconds / TICK)):
            self.jump(TICK)
            for each in uptimes:
                each.running()
                if tick % (4 if self.app.store.db.shared else 16) == 0:
                    with suppress(StorageError):
                        await each.beat()

    async def kill(self):
        with mock.patch.object(self.app.store.uptime, "leave", mock.AsyncMock()):
            await self._stack.aclose()

    async def bank(self, seat):
        stored = await self.stored()
        lost = await clock_outage(self.app.store, stored)
        return stored.clock.bank(seat, self.app.store.uptime.running() - lost.seconds)


async def orderly_restart(machine, seconds):
    machine.app.store.uptime.stop_serving()
    await machine.run_for(4)
    await machine.restart(down_for=seconds)
    await machine.run_for(RETURN_SECONDS - 1)


async def kill(machine, seconds):
    await machine.kill()
    machine.jump(seconds)
    await machine.__aenter__()
    await machine.run_for(RETURN_SECONDS - 1)


async def slow_start(machine, seconds):
    await machine.kill()
    machine.jump(seconds)
    with mock.patch("bot.core.uptime.Uptime.begin_serving", mock.AsyncMock()):
        await machine.__aenter__()
    await machine.run_for(25)
    await machine.app.store.uptime.begin_serving()
    await machine.run_for(RETURN_SECONDS - 1)


async def stall(machine, seconds):
    machine.jump(seconds)


async def sleep_or_step_forward(machine, seconds):
    machine.now += seconds


async def step_back(machine, seconds):
    machine.now -= seconds


async def database_away(machine, seconds):
    with mock.patch.object(machine.app.store.db, "transaction", side_effect=StorageError("away")):
        await machine.run_for(min(seconds, 40))
    await machine.app.store.uptime.beat()
    await machine.run_for(RETURN_SECONDS - 1)


async def failover(machine, seconds):
    """The player's page is on a second process, which dies."""
    async with AsyncExitStack() as stack:
        other = await stack.enter_async_context(App(machine.settings, machine.stopwatch(), computer=machine.computer))
        await other.store.uptime.begin_serving()
        other.store.uptime.leave = mock.AsyncMock()
    await machine.run_for(min(seconds, LEASE_SECONDS + RETURN_SECONDS - 1))


DOWNTIMES = [orderly_restart, kill, slow_start, stall, sleep_or_step_forward, step_back, database_away]


@pytest.fixture
async def machine(tmp_path, unpainted):
    async with Machine(tmp_path / "nardbot.db") as running:
        running.dice.script = [(3, 1)]
        running.players = running.user("alice"), running.user("bob")
        await start_match(*running.players, "blitz 11")
        yield running


async def take_turn(machine, random):
    stored = await machine.stored()
    match = stored.match
    player = machine.players[match.game.to_act]
    if match.game.phase is Phase.ROLL:
        # By its token, since a stall may have left the board a moment behind.
        assert not (await player.press(token=f"1:roll:{stored.id}:{match.turn}")).said
    after = (await machine.stored()).match
    if after.game.phase is Phase.MOVE and after.turn == match.turn:
        play = format_play(random.choice(after.tree.plays).steps)
        assert not (await player.say(f"/move {play}")).said


@pytest.mark.parametrize("seed", range(4))
async def test_no_bank_loses_time_that_its_player_did_not_have(machine, seed):
    random = Random(seed)
    kinds = [*DOWNTIMES, *[failover] * machine.app.store.db.shared]
    for downtime in random.sample(kinds, len(kinds)):
        stored = await machine.stored()
        seat, had = stored.match.game.to_act, 0
        for kind in (downtime, random.choice(kinds)):
            await machine.run_for(thought := random.choice((0, 3, 7, 11)))
            await kind(machine, random.choice((4, 40, HOUR)))
            had += thought
        await take_turn(machine, random)  # with no heartbeat first, as a move that waited through a stall comes
        clock = (await machine.stored()).clock
        assert clock.banks[seat] >= stored.clock.banks[seat] - max(had - clock.control.delay, 0) - 1e-3
        assert clock.banks[1 - seat] == stored.clock.banks[1 - seat]


@pytest.mark.parametrize("downtime", [*DOWNTIMES, pytest.param(failover, marks=pytest.mark.postgres)])
async def test_an_hour_of_downtime_forfeits_nothing_and_the_clock_then_runs_again(machine, downtime):
    await machine.run_for(20)
    await machine.app.store.uptime.beat()
    await downtime(machine, HOUR)
    await machine.app.store.uptime.beat()
    await machine.wait(0)
    assert await machine.bank(0) == pytest.approx(220 + 8 - 20, abs=1e-3)
    await machine.run_for(RETURN_SECONDS + LEASE_SECONDS)
    before = await machine.bank(0)
    await machine.run_for(30)
    assert await machine.bank(0) == pytest.approx(before - 30, abs=1e-3)


@pytest.mark.postgres
async def test_an_outage_lasts_until_the_holder_of_every_shard_is_connected(machine):
    async with App(machine.settings, machine.stopwatch(), computer=machine.computer) as other:
        stores = machine.app.store, other.store
        async with other.store.db.transaction() as session:
            await sharing.divide(session, "discord", 2)
            for shard, store in enumerate(stores):
                await sharing.join_pool(session, "discord", store.uptime.process)
                await sharing.set_holder(session, "discord", shard, store.uptime.process)
        await note_outage(stores[1], "discord", down=True)
        await note_outage(stores[0], "discord", down=False)
        assert await uptime.is_down(other.store.db.reader, "discord")
        await note_outage(stores[1], "discord", down=False)
        assert not await uptime.is_down(other.store.db.reader, "discord")
