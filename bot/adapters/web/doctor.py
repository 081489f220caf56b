"""Checks that the web board's public address leads to this machine, whether or not the bot is running."""

import secrets
from contextlib import AsyncExitStack

import aiohttp
from aiohttp import web

from bot.adapters.listener import CannotListen, Listener, local_address
from bot.adapters.network import connector
from bot.config import Settings
from bot.messaging.platform import CannotRun

from .adapter import HEALTH
from .tunnel import NOT_INSTALLED, find_program

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_MOST_CONNECTIONS = 128


async def check_web(settings: Settings) -> list[str]:
    """Try the address and its WebSockets, and return lines for the host.

    Raises CannotRun if players could not reach a board. With the bot stopped, this listens in its place for a moment,
    so that the proxy or tunnel can still be tried.
    """
    if settings.uses_tunnel and not find_program():
        raise CannotRun(NOT_INSTALLED)
    address, (host, port) = settings.web_url, settings.web_listen
    assert address
    async with aiohttp.ClientSession(connector=connector(), timeout=_TIMEOUT) as client, AsyncExitStack() as stack:
        try:
            expected = await _serve_probe(stack, host, port)
        except CannotListen as reason:
            expected = HEALTH
            if await _fetch_health(client, f"{local_address(host, port)}/health") != HEALTH:
                raise CannotRun(f"Cannot listen on {host}:{port}: {reason}. Change NARDBOT_WEB_LISTEN.") from None
        if settings.uses_tunnel:
            return [f"The bot will get its address from {find_program()}, and a new one at each start."]
        if (answer := await _fetch_health(client, f"{address}health")) != expected:
            raise CannotRun(f"{address} does not lead to {host}:{port}: {answer}. See docs/hosts/web-board.md.")
        try:
            await (await client.ws_connect(f"{address}socket")).close()
        except (aiohttp.ClientError, TimeoutError):
            raise CannotRun(f"{address} does not pass WebSockets on. See docs/hosts/web-board.md.") from None
    lines = [f"{address} leads to {host}:{port}, and passes WebSockets on."]
    if address.startswith("http:"):
        lines.append("Only this computer can open that address, and Telegram opens only https.")
    return lines


async def _serve_probe(stack: AsyncExitStack, host: str, port: int) -> str:
    """Listen in the bot's place until the stack closes, and return the random marker that /health gives."""
    marker, app = secrets.token_hex(8), web.Application()

    async def health(request: web.Request) -> web.Response:
        return web.Response(text=marker)

    async def socket(request: web.Request) -> web.WebSocketResponse:
        await (answer := web.WebSocketResponse()).prepare(request)
        await answer.receive()
        return answer

    app.add_routes([web.get("/health", health), web.get("/socket", socket)])
    await stack.enter_async_context(Listener("The doctor", app, _MOST_CONNECTIONS).listening(host, port))
    return marker


async def _fetch_health(client: aiohttp.ClientSession, address: str) -> str:
    """What the address says, or in its place what went wrong."""
    try:
        async with client.get(address, allow_redirects=False) as response:
            text = (await response.content.read(64)).decode(errors="replace")
            ours = response.status == 200 and (text == HEALTH or (text.isalnum() and len(text) == 16))
            return text if ours else f"something else answers there, with status {response.status}"
    except TimeoutError:
        return "nothing answers"
    except aiohttp.ClientError as error:
        return str(error)
