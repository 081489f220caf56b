"""A PostgreSQL server as either end of a copy."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from storage.backends.connections import connected
from storage.backends.postgres import migrate, schema_version
from storage.database import Server, StorageError, migrations

from .ends import BATCH, HAS_DATA, IN_USE, NOT_EMPTY, Batches, Row, Shape, tables


class _Server:
    def __init__(self, connection: "asyncpg.Connection[asyncpg.Record]") -> None:
        self._db = connection

    async def rows(self, table: Shape) -> Batches:
        cursor = await self._db.cursor(table.select)
        while batch := await cursor.fetch(BATCH):
            yield [tuple(row) for row in batch]

    async def last_id(self, table: Shape) -> int:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, 'id')::regclass)"
        return int(await self._db.fetchval(sql, table.name) or 0)

    async def insert(self, table: Shape, batch: list[Row]) -> None:
        await self._db.copy_records_to_table(table.name, records=batch, columns=table.columns)

    async def set_last_id(self, table: Shape, last: int) -> None:
        if last:
            await self._db.execute("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", table.name, last)

    async def require_idle(self) -> None:
        if await self._db.fetchval("SELECT 1 FROM processes WHERE alive_until > $1", time.time()):
            raise StorageError(IN_USE)


@asynccontextmanager
async def source(server: Server, live: bool) -> AsyncIterator[_Server]:
    """Open a server to copy from, as it stood at one moment."""
    async with connected(server) as connection, connection.transaction(isolation="repeatable_read", readonly=True):
        version = await schema_version(connection)
        if version != len(migrations()):
            raise StorageError("start this release on it once, to migrate it" if version else "it holds no tables")
        if not live:
            await _Server(connection).require_idle()
        yield _Server(connection)


@asynccontextmanager
async def target(server: Server) -> AsyncIterator[_Server]:
    async with connected(server) as connection, connection.transaction():
        await migrate(connection)
        await _Server(connection).require_idle()
        if await connection.fetchval(HAS_DATA):
            raise StorageError(NOT_EMPTY)
        names = ", ".join(table.name for table in tables())
        await connection.execute(f"TRUNCATE {names} CASCADE")
        yield _Server(connection)
        await connection.execute(f"ANALYZE {names}")


async def check(server: Server) -> dict[str, int] | None:
    """Count the matches by status, or return None if the tables are still to be made."""
    async with connected(server) as connection:
        if await connection.fetchval("SELECT pg_is_in_recovery()"):
            raise StorageError("it is a read-only standby")
        if await schema_version(connection):
            counts = await connection.fetch("SELECT status, count(*) FROM matches GROUP BY status")
            return {row["status"]: row["count"] for row in counts}
        if not await connection.fetchval("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
            raise StorageError("its user may not create tables there")
        return None
