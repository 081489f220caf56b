"""Connections to PostgreSQL: opening them, naming their errors, and noticing when they go silent."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import asyncpg

from storage.database import Conflict, Disconnected, Server, StorageError

if TYPE_CHECKING:
    Direct = asyncpg.Connection[asyncpg.Record]
    Pooled = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
    Connection = Direct | Pooled
    Pool = asyncpg.Pool[asyncpg.Record]

log = logging.getLogger(__name__)

POOL_SIZE = 6
QUERY_SECONDS = 30
"""For a statement that the server is known to be working on."""
CONNECT_SECONDS = 5
_TICK_SECONDS = 0.25
_SUSPECT_TICKS = 4
"""A wait is counted in ticks, so that a stall of this process is not blamed on the server."""

_SILENT = "the server does not answer"
_LOST = (OSError, asyncpg.InterfaceError, asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError)
# Not start-up parameters, which PgBouncer refuses. The timeout frees the locks of a process that freezes.
_SET_UP = (
    "SELECT pg_backend_pid(), set_config('idle_in_transaction_session_timeout', '5s', false),"
    " set_config('jit', 'off', false)"
)
_WORKING = (
    "SELECT pid FROM pg_stat_activity WHERE pid = ANY($1)"
    " AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client'"
)


@contextmanager
def our_errors() -> Iterator[None]:
    """Raise the driver's errors as StorageError and its subclasses."""
    try:
        yield
    except (asyncpg.TransactionRollbackError, asyncpg.UniqueViolationError, asyncpg.ForeignKeyViolationError) as error:
        # A row that was looked for a moment ago has come or gone.
        raise Conflict(_reason(error)) from error
    except (asyncpg.DataError, asyncpg.ClientConfigurationError) as error:
        raise StorageError(_reason(error)) from error
    except (*_LOST, asyncpg.IdleInTransactionSessionTimeoutError) as error:
        raise Disconnected(_reason(error)) from error
    except (asyncpg.PostgresError, asyncpg.InternalClientError) as error:
        raise StorageError(_reason(error)) from error


def _reason(error: Exception) -> str:
    return str(error).partition("\n")[0] or _SILENT


@asynccontextmanager
async def _brief_connection(server: Server, **options: Any) -> AsyncIterator["Direct"]:
    connection = await _connect(server, **options)
    try:
        yield connection
    finally:
        connection.terminate()


async def _connect(server: Server, **options: Any) -> "Direct":
    """Open a connection. The bot, `doctor` and `copy` all come here, so a server that takes one takes the others."""
    try:
        connection: Direct = await asyncpg.connect(
            server.url, timeout=CONNECT_SECONDS, server_settings={"application_name": "nardbot"}, **options
        )
    except ValueError:
        # The library's own words may quote the password.
        raise StorageError("the address is malformed; write a password's special characters as %XX") from None
    return connection


@asynccontextmanager
async def connected(server: Server) -> AsyncIterator["Direct"]:
    """Give one connection, for starting up or for a host's command. Its errors name the database."""
    try:
        with our_errors():
            await _require_session_mode(server)
            async with _brief_connection(server) as connection:
                yield connection
    except StorageError as error:
        if str(error).endswith("."):  # It is another database's, and says so.
            raise
        raise StorageError(f"Cannot use the database {server}: {error}.") from None


async def _require_session_mode(server: Server) -> None:
    """Refuse a pooler that passes one server connection among its clients: it loses LISTEN and prepared statements."""
    ask = "SELECT pg_backend_pid()"
    async with (
        _brief_connection(server, statement_cache_size=0, command_timeout=CONNECT_SECONDS) as first,
        _brief_connection(server, statement_cache_size=0, command_timeout=CONNECT_SECONDS) as second,
    ):
        backend = await first.fetchval(ask)
        async with second.transaction():
            if await second.fetchval(ask) == backend or await first.fetchval(ask) != backend:
                raise StorageError("its pooler is not in session mode; set pool_mode = session")


@dataclass(eq=False, slots=True)
class _Link:
    """An open connection, and the statement that it waits on."""

    connection: "Direct"
    backend: int
    """The server's process. Behind a pooler, the one that the connection itself names is made up."""
    statement: object | None = None
    ticks: int = 0


class Connections:
    """A running bot's connections, under a watch that tells a silent one from a slow one.

    When a statement has waited a second, a new connection asks the server whether it is working on it. If not, the old
    connections are closed. If the new one gets no answer either, all is refused at once until one does.
    """

    def __init__(self, server: Server) -> None:
        self._server = server
        self._links: dict[int, _Link] = {}
        self._unreachable = False

    @asynccontextmanager
    async def pools(self, count: int) -> AsyncIterator[list["Pool"]]:
        """Give so many pools, and keep watch while they are in use."""
        async with AsyncExitStack() as stack:
            stack.callback(asyncio.create_task(self._keep_watch()).cancel)
            pools = []
            for _ in range(count):
                pools.append(await asyncpg.create_pool(min_size=0, max_size=POOL_SIZE, connect=self.open, reset=_keep))
                stack.callback(pools[-1].terminate)
            yield pools

    async def open(self, *_: object, **__: object) -> "Direct":
        """Open a connection with the bot's settings. A pool's own arguments are ignored."""
        if self._unreachable:
            raise StorageError(_SILENT)
        try:
            async with asyncio.timeout(CONNECT_SECONDS), AsyncExitStack() as unfinished:
                connection = await _connect(
                    self._server,
                    command_timeout=QUERY_SECONDS,
                    statement_cache_size=512,
                    max_cached_statement_lifetime=0,
                )
                unfinished.callback(connection.terminate)
                backend = await connection.fetchval(_SET_UP)
                unfinished.pop_all()
        except TimeoutError:
            self._lose_server()
            raise StorageError(_SILENT) from None
        self._links[connection.get_server_pid()] = _Link(connection, backend)
        return connection

    @contextmanager
    def watching(self, connection: "Connection") -> Iterator[None]:
        """Watch one wait for the server's reply, and raise its errors as ours."""
        with our_errors():
            link = self._links.get(connection.get_server_pid())
            if link is None:
                raise Disconnected("the connection is closed")
            link.statement, link.ticks = (statement := object()), 0
            try:
                yield
            finally:
                if link.statement is statement:
                    link.statement = None

    async def _keep_watch(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self._links = {key: link for key, link in self._links.items() if not link.connection.is_closed()}
            waiting = {link: link.statement for link in self._links.values() if link.statement}
            for link in waiting:
                link.ticks += 1
            suspects = {link: statement for link, statement in waiting.items() if link.ticks >= _SUSPECT_TICKS}
            if suspects or self._unreachable:
                await self._examine(suspects)

    async def _examine(self, suspects: dict[_Link, object]) -> None:
        """Close the connections whose statements the server is not working on, and with them the idle ones."""
        try:
            working: set[int] | None = await self._working([link.backend for link in suspects])
        except StorageError as error:
            if not isinstance(error.__cause__, OSError):
                # The server is there but has no room for the question, so the statements get their full time.
                self._regain_server()
                await asyncio.sleep(_SUSPECT_TICKS * _TICK_SECONDS)
                return
            working = None
        if working is not None:
            self._regain_server()
        # A reply may be on its way.
        await asyncio.sleep(_TICK_SECONDS)
        for link in suspects:
            link.ticks = 0
        silent = [link for link, asked in suspects.items() if link.statement is asked]
        if working is None:
            if silent:
                self._lose_server()
        elif silent := [link for link in silent if link.backend not in working]:
            log.warning("a connection to the database went silent, and is being replaced")
            # What cut off one has often cut off all, and each would cost its next user the same wait.
            for link in {*silent, *(link for link in self._links.values() if not link.statement)}:
                link.connection.terminate()

    async def _working(self, backends: list[int]) -> set[int]:
        with our_errors():
            async with asyncio.timeout(CONNECT_SECONDS), _brief_connection(self._server) as connection:
                return {pid for (pid,) in await connection.fetch(_WORKING, backends)}

    def _regain_server(self) -> None:
        if self._unreachable:
            log.info("the database answers again")
        self._unreachable = False

    def _lose_server(self) -> None:
        if not self._unreachable:
            log.warning("the database does not answer, so requests are refused until it does")
        self._unreachable = True
        for link in self._links.values():
            link.connection.terminate()


async def _keep(connection: "Direct") -> None:
    """Leave a connection as it is. No session leaves any state behind, so the round trip to reset it is spared."""
