"""The base of the public server and the local page's: starting, listening and stopping."""

import asyncio
from abc import ABC, abstractmethod

from aiohttp import web

from bot.adapters.listener import CannotListen, Listener
from bot.core.store import Store
from bot.features.match.actions.saving import MATCHES
from bot.messaging.platform import CannotRun

from .boards import Boards


class WebServer(ABC):
    """An `Adapter` that serves boards. Port 0 takes any free port, and `port` is known once `listening` is set."""

    def __init__(self, store: Store, boards: Boards, host: str, port: int) -> None:
        self.host = host
        self.port = port
        self.listening = asyncio.Event()
        self._store = store
        self._boards = boards
        self._closing = asyncio.Event()
        self._running = asyncio.Lock()

    @abstractmethod
    def application(self) -> web.Application: ...

    @abstractmethod
    def listener(self, app: web.Application) -> Listener: ...

    @abstractmethod
    def cannot_listen_text(self, reason: str) -> str:
        """What the host is told when the port cannot be used."""

    @abstractmethod
    def on_listening(self) -> None:
        """Called once the port is open."""

    async def run(self) -> None:
        """Serve until `close` is called. Raises CannotRun if the port cannot be used."""
        app = self.application()
        app.on_shutdown.append(self._close_boards)
        async with self._running:
            try:
                with self._store.events.listening(MATCHES, self._boards.on_change, self._boards.by_match):
                    async with self.listener(app).listening(self.host, self.port) as self.port:
                        self.on_listening()
                        self.listening.set()
                        await self._closing.wait()
            except CannotListen as reason:
                raise CannotRun(self.cannot_listen_text(str(reason))) from None

    async def stop_listening(self) -> None:  # noqa: B027
        """Do nothing, because a page sends an unanswered order again after a restart."""

    async def close(self) -> None:
        """End `run`, and wait until it has ended."""
        self._closing.set()
        async with self._running:
            pass

    async def _close_boards(self, app: web.Application) -> None:
        self._boards.drop_all()
