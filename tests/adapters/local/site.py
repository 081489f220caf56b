"""The whole bot behind its local page, with loaded dice and a simple computer."""

import asyncio

from tests.patience import PATIENCE
from tests.world import World


class Site:
    def __init__(self, database):
        self.world = World(database)
        # Seat 0 wins the opening throw with 3-1. The next rolls are 6-5 and 4-2.
        self.world.dice.script = [(3, 1), (6, 5), (4, 2)]
        self.port = 0

    async def __aenter__(self):
        await self.world.__aenter__()
        self.adapter = self.world.app.local_adapter(self.port)
        self._running = asyncio.create_task(self.adapter.run())
        await asyncio.wait_for(self.adapter.listening.wait(), PATIENCE)
        self.origin, self.key = self.adapter.url.split("/?key=")
        self.port = int(self.origin.rpartition(":")[2])
        return self

    async def __aexit__(self, *error):
        await self.adapter.stop_listening()
        await self.adapter.close()
        await self._running
        await self.world.__aexit__(*error)

    async def restart(self):
        await self.__aexit__()
        await self.__aenter__()

    async def game(self):
        return (await self.world.stored()).match.game
