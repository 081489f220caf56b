"""The one place that builds the bot's parts, and stops them in the right order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Self

from bot.chat.conversation import Conversation
from bot.chat.ports import Adapter, CannotRun
from bot.computer import Computer
from bot.config import Settings
from bot.play import fair_dice
from bot.play.clock import Clock
from bot.play.club import Club
from bot.play.keeper import Keeper
from bot.play.table import DiceSource
from storage import StorageError, open_database

log = logging.getLogger(__name__)

_IN_FLIGHT_SECONDS = 4


class App:
    """The running bot, as an async context manager. Tests put in their own clock, dice or computer."""

    def __init__(
        self,
        settings: Settings,
        clock: Callable[[], float] = time.time,
        dice: DiceSource = fair_dice.roll,
        computer: Computer | None = None,
    ) -> None:
        self.settings = settings
        self.computer = computer or Computer()
        self._clock = Clock(clock)
        self._dice = dice
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            db = await stack.enter_async_context(open_database(self.settings.database))
            await self._clock.resume(db)
            self.club = Club(db, self._clock, self._dice)
            self.keeper = Keeper(self.club, self.computer)
            self.conversation = Conversation(self.club, self.computer, self.keeper)
            self.club.on_change = self.conversation.services.boards.changed

            stack.push_async_callback(self._last_beat)
            stack.push_async_callback(self.computer.close)
            stack.push_async_callback(self.conversation.close)
            stack.push_async_callback(self.keeper.close)
            for work in (self.keeper.run(), self.conversation.services.reviews.run()):
                await stack.enter_async_context(_running(work))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def platform_adapters(self) -> list[Adapter]:
        """One for each token. A library is imported only if its platform is in use."""
        settings = self.settings
        adapters: list[Adapter] = []
        if settings.discord_token:
            from bot.adapters.discord import DiscordAdapter

            adapters.append(DiscordAdapter(self.conversation, settings.discord_token.get_secret_value()))
        if settings.telegram_token:
            from bot.adapters.telegram import TelegramAdapter

            rates = settings.telegram_group_rate, settings.telegram_private_rate
            adapters.append(TelegramAdapter(self.conversation, settings.telegram_token.get_secret_value(), *rates))
        return adapters

    def local_adapter(self, port: int) -> Adapter:
        from bot.adapters.local import LocalAdapter

        return LocalAdapter(self.conversation, port)

    async def serve(self, adapters: Sequence[Adapter]) -> None:
        """Run the adapters until this is cancelled, and then finish what is in flight.

        One that stops for good leaves the others running. When the last one does, its CannotRun is raised.
        """
        await self.computer.start()
        await self.conversation.warm_up()
        running = {asyncio.create_task(adapter.run()): adapter for adapter in adapters}
        try:
            while running:
                stopped, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in stopped:
                    adapter, error = running.pop(task), task.exception()
                    await adapter.close()
                    if error and not running:
                        raise error
                    if error:
                        log.error("%s", error, exc_info=None if isinstance(error, CannotRun) else error)
        finally:
            with suppress(TimeoutError):
                async with asyncio.timeout(_IN_FLIGHT_SECONDS):
                    await asyncio.gather(*(adapter.stop_listening() for adapter in running.values()))
            await self.conversation.flush()
            await asyncio.gather(*(adapter.close() for adapter in running.values()), return_exceptions=True)
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _last_beat(self) -> None:
        with suppress(StorageError):
            await self._clock.beat(self.club.db)


@asynccontextmanager
async def _running(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
