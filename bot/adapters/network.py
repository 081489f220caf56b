"""Outgoing connections: through the host's proxy if there is one, and with certificates on every Python."""

import ssl
from functools import cache
from typing import Any

import aiohttp
import certifi
from aiohttp.connector import Connection
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError, ProxyType
from yarl import URL

from bot.messaging.platform import CannotRun


class BadToken(CannotRun):
    """A platform has refused its token."""


class Unreachable(CannotRun):
    """A check could not be made, because the platform gave no usable answer."""


class ProxyFailed(aiohttp.ClientOSError):
    """The proxy could not be reached, or would not pass a connection on."""


class _Proxied(ProxyConnector):
    """Raises a proxy's failures as network errors, which the platforms' libraries ride out."""

    async def connect(self, *args: Any, **kwargs: Any) -> Connection:
        try:
            return await super().connect(*args, **kwargs)
        except (ProxyConnectionError, ProxyError, ProxyTimeoutError) as error:
            raise ProxyFailed(f"the proxy failed: {error}") from None


@cache
def certificates() -> ssl.SSLContext:
    """Trust the system's authorities and Mozilla's, since python.org's Python for macOS comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def connector(proxy: URL | None = None) -> aiohttp.TCPConnector:
    """Return a connector with no limit on connections. A proxy looks names up itself, as a block may be in DNS."""
    if proxy is None:
        return aiohttp.TCPConnector(limit=0, ssl=certificates())
    assert proxy.host and proxy.port
    return _Proxied(
        proxy.host,
        proxy.port,
        ProxyType.HTTP if proxy.scheme.startswith("http") else ProxyType.SOCKS5,
        proxy.user,
        proxy.password,
        proxy_ssl=certificates() if proxy.scheme == "https" else None,
        limit=0,
        ssl=certificates(),
    )


def reason_of(error: BaseException) -> str:
    """Say why a request failed. Any other error's text may quote the whole address, and with it a token."""
    is_safe = isinstance(error, ProxyFailed | aiohttp.ClientConnectorError | ssl.SSLError)
    return str(error) if is_safe else type(error).__name__
