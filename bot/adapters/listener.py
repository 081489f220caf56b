"""An HTTP port whose connections, requests, deadlines and log are bounded, whatever routes it serves.

Behind a proxy all peers have one address, so nothing here goes by address. A connection is anonymous until its handler
calls `trust`. Anonymous ones give way to newcomers, so that no number of them keeps anybody out.
"""

import asyncio
import logging
import math
import os
import sys
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from bot.core import memory

log = logging.getLogger(__name__)

READ_SECONDS = 10
IDLE_SECONDS = 75
"""The time to take an answer and begin another request. It is longer than proxies keep a spare connection."""
MOST_ANONYMOUS = 500
MOST_ANONYMOUS_BYTES = 16 * 1024
"""The limit on one request. Reading then pauses so that a handler can still trust it; more ends the connection."""
MOST_ANONYMOUS_SOCKET_BYTES = 2048
"""The limit on a WebSocket. It is lower, since every six bytes may be a frame to parse."""
REPORT_SECONDS = 60

_SPARED_FILES = 1024
_BACKLOG = 512
"""The length of the system's queue. A newcomer that finds no place is tried again by its own system."""
_FLOOD = 250
"""So many turned away are worth a warning, and a full collection: a closed connection is a cycle of references."""
_COLLECTION_REST = 8
"""After such a collection the next waits this many times as long as it took."""
# A tap needs many rounds of the event loop, so a flood may add only this much to each round.
_ACCEPTS_A_ROUND = 8
_REQUESTS_A_ROUND = 32
_BYTES_A_ROUND = 4096


class CannotListen(Exception):
    """The address cannot be used. The text is the system's reason."""


def connections_allowed(wanted: int) -> int:
    """How many of the wanted connections fit in the limit on open files, once that is raised as far as it may be.

    The chats and the database are left half of the limit, or 1,024 files if that is less.
    """
    if sys.platform == "win32":
        return wanted
    import resource

    needed = wanted + _SPARED_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < needed:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return wanted if limit < 0 else min(wanted, max(limit // 2, limit - _SPARED_FILES))


def trust(request: web.Request) -> bool:
    """Keep a signed-in caller's connection until this request ends. False if there is no room for that."""
    return _connection(request).trust()


def count(request: web.Request, what: str) -> None:
    """Add to the log's next count of what was turned away. `what` is a plural, such as "malformed requests"."""
    _connection(request).listener.count(what)


@asynccontextmanager
async def while_connected(request: web.Request) -> AsyncIterator[None]:
    """Cancel the work inside, and raise ConnectionResetError, if the caller hangs up.

    Handlers are not cancelled as a whole: a change that is cut off in its commit would be stored and never announced.
    """
    connection = _connection(request)
    if not connection.is_open:
        raise ConnectionResetError
    try:
        async with asyncio.timeout(None) as scope:
            connection.scopes.add(scope)
            try:
                yield
            finally:
                connection.scopes.discard(scope)
    except TimeoutError:
        if scope.expired():
            raise ConnectionResetError from None
        raise


@web.middleware
async def trust_everyone(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Trust every caller. It goes after the middlewares that refuse outsiders."""
    trust(request)
    return await handler(request)


def _connection(request: web.Request) -> "_Connection":
    return cast(_Connection, request.protocol)


class Listener:
    """Serves an application on at most `most` connections. `name` says which in the log."""

    def __init__(self, name: str, app: web.Application, most: int) -> None:
        self.most_trusted = most - min(MOST_ANONYMOUS, most // 3)
        self.trusted: dict[_Connection, None] = {}
        self.reading: dict[_Connection, None] = {}
        """Anonymous connections that have yet to send a whole request, oldest first."""
        self.served: dict[_Connection, None] = {}
        """The other anonymous ones, such as sockets that have yet to sign in."""
        self.buffer = memoryview(bytearray(_BYTES_A_ROUND))
        self._name = name
        self._app = app
        self._most = most
        self._in_hand = 0
        self._starting = asyncio.Semaphore(_REQUESTS_A_ROUND)
        self._counts: Counter[str] = Counter()
        self._next_collection = 0.0
        self._next_report: asyncio.TimerHandle | None = None
        app.middlewares.insert(0, self._handle)

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[int]:
        """Serve until the block ends. Gives the port, which for 0 is any free one."""
        runner = web.AppRunner(self._app, shutdown_timeout=2)
        await runner.setup()
        try:
            server = await self._bind(cast(web.Server, runner.server), host, port)
            try:
                yield server.sockets[0].getsockname()[1]
            finally:
                server.close()
        finally:
            await runner.cleanup()
            for connection in [*self.reading, *self.served, *self.trusted]:
                connection.drop()
            self._report()

    def make_room(self) -> None:
        """Drop the oldest of the commoner kind of anonymous connection, while there are too many."""
        while len(self.reading) + len(self.served) > min(MOST_ANONYMOUS, self._most - len(self.trusted)):
            commoner = self.reading if len(self.reading) >= len(self.served) else self.served
            next(iter(commoner)).drop("connections that gave way to newer ones")

    def count(self, what: str) -> None:
        """Count one thing that was turned away, and during a flood free the closed connections."""
        loop = asyncio.get_running_loop()
        self._counts[what] += 1
        self._next_report = self._next_report or loop.call_later(REPORT_SECONDS, self._report)
        if self._counts.total() % _FLOOD == 0 and (began := loop.time()) >= self._next_collection:
            memory.release_memory()
            self._next_collection = began + _COLLECTION_REST * (loop.time() - began)

    def _report(self) -> None:
        if self._next_report:
            self._next_report.cancel()
            self._next_report = None
            counts = "; ".join(f"{what}: {number}" for what, number in self._counts.most_common())
            flooded = self._counts.total() >= _FLOOD
            level = logging.WARNING if flooded else logging.INFO
            log.log(level, "%s turned away, within the last minute, %s", self._name, counts)
            if flooded:
                memory.release_memory()
            self._counts.clear()

    async def _bind(self, handlers: web.Server, host: str, port: int) -> asyncio.Server:
        loop = asyncio.get_running_loop()
        try:
            server = await loop.create_server(lambda: _Connection(self, handlers), host, port, backlog=_ACCEPTS_A_ROUND)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or str(error)
            raise CannotListen(reason) from None
        # asyncio has one number both for the system's queue and for how many it takes from it at once.
        for bound in server.sockets:
            with bound.dup() as socket:
                socket.listen(_BACKLOG)
        return server

    @web.middleware
    async def _handle(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        connection = _connection(request)
        connection.begin(request)
        self._in_hand += 1
        try:
            # A connection has one request at a time, so the rest are those whose callers have gone.
            if self._in_hand > 2 * self._most:
                self.count("requests for which there was no room")
                raise web.HTTPServiceUnavailable(text="Please try again in a moment.")
            async with self._starting:
                await asyncio.sleep(0)
            if not connection.is_open:
                raise ConnectionResetError
            return await handler(request)
        finally:
            self._in_hand -= 1
            connection.end()


class _Connection(web.RequestHandler, asyncio.BufferedProtocol):
    """aiohttp's own protocol, with a deadline and a place in one of its listener's groups."""

    def __init__(self, listener: Listener, handlers: web.Server) -> None:
        super().__init__(handlers, loop=asyncio.get_running_loop(), auto_decompress=False)
        self.listener = listener
        self.scopes: set[asyncio.Timeout] = set()
        self._open: asyncio.Transport | None = None
        """Unlike `transport`, it is kept while a closing connection still has an answer to write."""
        self._group = listener.reading
        self._deadline: asyncio.TimerHandle | None = None
        self._in_request = False
        self._is_idle = False
        self._has_whole_request = False
        self._bytes_left: float = MOST_ANONYMOUS_BYTES

    @property
    def is_open(self) -> bool:
        return self._open is not None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._open = cast(asyncio.Transport, transport)
        self._move(self.listener.reading)
        self._expect_request()
        self.listener.make_room()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._forget()
        while self.scopes:
            self.scopes.pop().reschedule(0)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self.listener.buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._bytes_left <= 0:
            self.drop("requests that were too large")
            return
        if self._is_idle:
            self._expect_request()
        self._bytes_left -= nbytes
        self.data_received(bytes(self.listener.buffer[:nbytes]))
        if self._upgraded and self._group is not self.listener.trusted:
            self._bytes_left = min(self._bytes_left, MOST_ANONYMOUS_SOCKET_BYTES)
        if self._open and self._bytes_left <= 0:
            self._open.pause_reading()

    def log_access(self, *_: object) -> None:
        """Do nothing: there is no access log."""

    def log_exception(self, *args: Any, exc_info: BaseException | None = None, **_: Any) -> None:
        """Count what is the peer's doing, and log a fault of ours without the peer's address."""
        if isinstance(exc_info, HttpProcessingError | web.RequestPayloadError):
            self.listener.count("malformed requests")
        elif isinstance(exc_info, ConnectionError):
            self.listener.count("requests whose callers had gone")
        else:
            log.error("a web request failed", exc_info=exc_info)

    def begin(self, request: web.Request) -> None:
        """Note that a request's headers have arrived."""
        if self._is_idle:
            # No browser or proxy does that, and it would let one connection order many answers that it never reads.
            self.drop("requests sent before the last was answered")
        self._in_request, self._has_whole_request = True, False
        request.content.on_eof(self._has_arrived)

    def end(self) -> None:
        """Make the connection anonymous and idle again, once its request has been handled."""
        self._in_request, self._is_idle = False, True
        if self._has_whole_request:
            self._bytes_left = MOST_ANONYMOUS_BYTES
        self._move(self.listener.reading)
        self._set_deadline(IDLE_SECONDS)
        self.listener.make_room()

    def trust(self) -> bool:
        """Lift the limits on anonymous connections if there is room, and return whether they are lifted."""
        trusted = self.listener.trusted
        if self._open and self._group is not trusted and len(trusted) < self.listener.most_trusted:
            self._move(trusted)
            if self._bytes_left <= 0:
                self._open.resume_reading()
            self._bytes_left = math.inf
        return self._group is trusted

    def drop(self, counted_as: str = "") -> None:
        """Close at once, since a peer that has stalled would never take what is left to write."""
        if self._open:
            self._open.abort()
        if counted_as:
            self.listener.count(counted_as)
        self._forget()

    def _expect_request(self) -> None:
        self._is_idle = False
        self._set_deadline(READ_SECONDS, "requests that did not arrive in time")

    def _has_arrived(self) -> None:
        """Stop the read deadline, now that the whole body has come."""
        self._has_whole_request = True
        if self._in_request:
            self._set_deadline(None)
            if self._group is self.listener.reading:
                self._move(self.listener.served)
        else:  # It was answered unread.
            self._bytes_left = MOST_ANONYMOUS_BYTES

    def _move(self, group: dict["_Connection", None]) -> None:
        if self._open:
            self._group.pop(self, None)
            self._group = group
            group[self] = None

    def _set_deadline(self, seconds: float | None, counted_as: str = "") -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
        if self._open and seconds is not None:
            self._deadline = asyncio.get_running_loop().call_later(seconds, self.drop, counted_as)

    def _forget(self) -> None:
        self._open = None
        self._group.pop(self, None)
        self._set_deadline(None)


def local_address(host: str, port: int) -> str:
    """Return the address by which this machine reaches one of its own servers."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
