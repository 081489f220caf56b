"""The health check and the metrics, on an address of their own that the public never gets."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.core import health
from bot.core.store import StorageError, Store
from bot.messaging.platform import CannotRun

from .listener import CannotListen, Listener

_MOST_CONNECTIONS = 16


def application(store: Store) -> web.Application:
    async def check(request: web.Request) -> web.Response:
        """Answer 503 only where a restart or another process would help, so not for a platform's outage."""
        if await health.is_healthy(store):
            return web.Response(text="ok\n")
        return web.Response(status=503, text="the database does not answer\n")

    async def metrics(request: web.Request) -> web.Response:
        with suppress(StorageError):
            await health.update_gauges(store)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/health", check), web.get("/metrics", metrics)])
    return app


@asynccontextmanager
async def monitored(store: Store, host: str, port: int) -> AsyncIterator[None]:
    """Serve `/health` and `/metrics` until the block ends."""
    try:
        async with Listener("The monitor", application(store), _MOST_CONNECTIONS).listening(host, port):
            yield
    except CannotListen as reason:
        raise CannotRun(f"NARDBOT_METRICS_LISTEN cannot use {host}:{port}: {reason}.") from None
