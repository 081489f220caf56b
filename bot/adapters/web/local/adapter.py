"""Starts and stops the local page's server."""

import asyncio
import os

from aiohttp import web

from bot.chat.ports import CannotRun, Listener

from .platform import LocalPlatform
from .rooms import PLATFORM
from .server import Server
from .visits import Visits

HOST = "127.0.0.1"


class LocalAdapter:
    """Serves the page on loopback. Port 0 takes any free port; `url` is known once `listening` is set."""

    name = PLATFORM

    def __init__(self, conversation: Listener, port: int) -> None:
        self.url = ""
        self.listening = asyncio.Event()
        self._conversation = conversation
        self._port = port
        self._platform = LocalPlatform()
        self._visits = Visits(conversation, self._platform)
        self._closing = asyncio.Event()
        self._running = asyncio.Lock()

    async def run(self) -> None:
        app = Server(self._platform, self._visits).application()
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        async with self._running:
            await runner.setup()
            try:
                await self._listen(runner)
                self._conversation.connect(self._platform)
                print(f"Play at {self.url}", flush=True)
                self.listening.set()
                await self._closing.wait()
            finally:
                await runner.cleanup()

    async def _listen(self, runner: web.AppRunner) -> None:
        try:
            await web.TCPSite(runner, HOST, self._port).start()
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            raise CannotRun(
                f"The local page cannot use port {self._port}: {reason}. Choose another with `nardbot local --port N`."
            ) from None
        self.url = f"http://{HOST}:{runner.addresses[0][1]}/"

    async def stop_listening(self) -> None:
        await self._visits.close()

    async def close(self) -> None:
        self._closing.set()
        async with self._running:
            pass
