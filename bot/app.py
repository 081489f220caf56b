"""The one place that builds the bot's parts, and stops them in the right order."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Self

from aiohttp.typedefs import Handler

import bot.core.cleanup
import bot.features.all  # noqa: F401
from bot.adapters.monitor import monitored
from bot.adapters.receiving import Sharing
from bot.computer import Computer
from bot.config import WEBHOOK_PATH, Settings
from bot.core import metrics
from bot.core import sharing as core_sharing
from bot.core.child_jobs import ChildJobs
from bot.core.clocks import Stopwatch
from bot.core.store import DiceSource, Store
from bot.core.tasks import in_background
from bot.core.uptime import Uptime
from bot.core.web_address import WebAddress
from bot.features.account.commands import OfferedLanguages
from bot.features.coach.commands.studies import StudyButtons
from bot.features.match.actions import turns, views
from bot.features.match.actions.saving import MATCHES
from bot.features.match.commands.open_board import WebBoard
from bot.features.match.model import fair_dice
from bot.features.match.screens.board import warm_up
from bot.messaging.outbox import Outbox
from bot.messaging.platform import Adapter, CannotRun, Platforms, RequestHandler
from bot.messaging.rate_limits import ChatLock, LocalBotLimit, SharedBotLimit
from bot.messaging.router import Router
from bot.messaging.sync import MessageSync
from storage import StorageError, open_database, secret

log = logging.getLogger(__name__)

_IN_FLIGHT_SECONDS = 4
_CLOSING_SECONDS = 3


class App:
    """The running bot, as an async context manager. Tests put in their own time, dice or computer."""

    def __init__(
        self,
        settings: Settings,
        stopwatch: Stopwatch | None = None,
        dice: DiceSource = fair_dice.roll,
        computer: Computer | None = None,
    ) -> None:
        self.settings = settings
        self.computer = computer or Computer(backgammon_engine=settings.backgammon_engine)
        self._stopwatch = stopwatch or Stopwatch()
        self._dice = dice
        self._child_jobs = ChildJobs()
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            db = await stack.enter_async_context(open_database(self.settings.database))
            await secret.attach(db, self.settings.secret_source)
            uptime = Uptime(db, self._stopwatch)
            await uptime.beat()
            self.store = store = Store(db, uptime, self._dice, auto_review=self.settings.auto_review)
            self.platforms = Platforms(
                WebAddress(self.settings.lasting_address, is_lasting=not self.settings.uses_tunnel)
            )
            self.outbox = self._new_outbox()
            self.platforms.greet = self.outbox.greet
            metrics.OUTBOX.set_function(lambda: self.outbox.waiting)
            sync = MessageSync(store, self.platforms, self.outbox)
            web = WebBoard(self.platforms.web)
            services: dict[type, object] = {
                Computer: self.computer,
                ChildJobs: self._child_jobs,
                OfferedLanguages: OfferedLanguages(),
                WebBoard: web,
                StudyButtons: StudyButtons(web, self.platforms),
            }
            self.router = Router(store, self.platforms, self.outbox, sync, services)

            stack.push_async_callback(self._leave)
            stack.push_async_callback(self.computer.close)
            stack.push_async_callback(self.outbox.close)
            stack.push_async_callback(sync.close)
            stack.push_async_callback(store.jobs.close)
            for loop in (uptime.run(), store.jobs.run(), store.events.relay()):
                await stack.enter_async_context(in_background(loop))
            stack.enter_context(store.events.listening(MATCHES, partial(turns.prepare, self.computer)))
            if self.settings.uses_tunnel:
                await stack.enter_async_context(in_background(views.follow_web_address(store, self.platforms.web)))
            if self.settings.metrics_listen:
                await stack.enter_async_context(monitored(store, *self.settings.metrics_listen))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def _new_outbox(self) -> Outbox:
        store, rate = self.store, self.settings.telegram_per_second
        if not store.db.shared:
            return Outbox(self.platforms, {"telegram": LocalBotLimit(rate)}, spent=store.uptime.follows_another)
        return Outbox(self.platforms, {"telegram": SharedBotLimit(store, "telegram", rate)}, partial(ChatLock, store))

    def platform_adapters(self, handler: RequestHandler | None = None) -> list[Adapter]:
        """Return an adapter for each token, which calls the router or this `handler`. Only its library is imported."""
        settings, sharing, handler = self.settings, Sharing(self.store), handler or self.router
        adapters: list[Adapter] = []
        posts: dict[str, Handler] = {}
        if settings.discord_token:
            from bot.adapters.discord import DiscordAdapter

            token = settings.discord_token.get_secret_value()
            adapters.append(DiscordAdapter(handler, token, sharing, settings.discord_shards, settings.proxy))
        if settings.telegram_token:
            from bot.adapters.telegram import TelegramAdapter

            rates = settings.telegram_group_rate, settings.telegram_private_rate
            token = settings.telegram_token.get_secret_value()
            telegram = TelegramAdapter(
                handler, token, *rates, sharing, settings.webhook, settings.proxy, self.platforms.web
            )
            adapters.append(telegram)
            if telegram.webhook:
                posts[WEBHOOK_PATH] = telegram.webhook.receive
        if settings.web_url:
            adapters.append(self.web_adapter(posts))
        return adapters

    def web_adapter(self, posts: Mapping[str, Handler] | None = None) -> Adapter:
        from bot.adapters.web.adapter import WebAdapter

        return WebAdapter(
            self.router, self.store, self.computer, self._child_jobs, self.platforms, self.settings, posts or {}
        )

    def local_adapter(self, port: int) -> Adapter:
        from bot.adapters.web.local import LocalAdapter

        return LocalAdapter(self.router, self.store, self.computer, self._child_jobs, self.platforms, port)

    async def serve(self, adapters: Sequence[Adapter]) -> None:
        """Run the adapters until this is cancelled, and then finish what is in flight.

        One that stops for good leaves the others running. When the last one does, its CannotRun is raised. The web
        board is no use without a chat, and without it every board would have a dead button, so it stops with them.
        """
        await self.computer.start()
        await warm_up()
        await self._note_unconnected_platforms()
        running = {asyncio.create_task(adapter.run()): adapter for adapter in adapters}
        try:
            await self.store.uptime.begin_serving()
            while running:
                stopped, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in stopped:
                    adapter, error = running.pop(task), task.exception()
                    await adapter.close()
                    if error and (adapter.name == "web" or all(other.name == "web" for other in running.values())):
                        raise error
                    if error:
                        log.error("%s", error, exc_info=None if isinstance(error, CannotRun) else error)
        finally:
            self.store.uptime.stop_serving()
            with suppress(TimeoutError):
                async with asyncio.timeout(_IN_FLIGHT_SECONDS):
                    await asyncio.gather(*(adapter.stop_listening() for adapter in running.values()))
            await self._flush()
            await asyncio.gather(*(adapter.close() for adapter in running.values()), return_exceptions=True)
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _note_unconnected_platforms(self) -> None:
        """Count each platform as down until its adapter connects. With shards, assigning them does that."""
        for platform in () if self.store.db.shared else {"discord", "telegram"} - self.platforms.keys():
            await core_sharing.note_outage(self.store, platform, down=True)

    async def _flush(self) -> None:
        """Give what is queued a few seconds. A board that is left behind catches up after the restart."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                while not self.outbox.idle:
                    await asyncio.sleep(0.02)

    async def _leave(self) -> None:
        with suppress(StorageError):
            await self.store.uptime.leave()
