"""Running tests on PostgreSQL. `pytest --postgres` starts a server, and gives each test's database a schema there."""

import asyncio
import hashlib
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

from storage import Server, copying
from storage.copying.ends import Shape, tables
from storage.database import migrations
from storage.secret import SecretSource

VARIABLE = "NARDBOT_TEST_POSTGRES"
"""Holds the server's address while there is one."""
_RUN = uuid4().hex
_made = {}


def run(coroutine):
    """From a test that may or may not have an event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def _fetch(url, sql, *values):
    import asyncpg

    from storage.backends.postgres import _numbered

    connection = await asyncpg.connect(url)
    try:
        return await connection.fetch(_numbered(sql), *values)
    finally:
        await connection.close()


async def copy_unmigrated(path, server):
    """Copy a file's rows at its own version of the schema, so that it is the server that migrates them."""
    from storage.backends import postgres
    from storage.backends.connections import connected

    with closing(sqlite3.connect(path)) as file:
        [(version,)] = file.execute("PRAGMA user_version")
        async with connected(server) as connection:
            with patch.object(postgres, "migrations", return_value=migrations()[:version]):
                await postgres.migrate(connection)
            for table, columns in columns_in(file).items():
                flags = frozenset(place for place, kind in enumerate(columns.values()) if kind == "BOOLEAN")
                shape = Shape(table, tuple(columns), flags, gives_ids=False)
                rows = shape.alike(file.execute(shape.select))
                await connection.execute(f"DELETE FROM {table}")  # A script may have added rows of its own.
                await connection.copy_records_to_table(table, records=rows, columns=shape.columns)
            for table, last in file.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
                await connection.execute("SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", table, last)


def columns_in(file):
    """A SQLite connection's tables, oldest first, each with its columns' names and types."""
    names = file.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    return {name: dict(file.execute("SELECT name, type FROM pragma_table_info(?)", (name,))) for (name,) in names}


def database_for(path, copy=copying.copy):
    """The path itself, or with a server the schema that stands for it. A file that is there already is copied in."""
    url = os.environ.get(VARIABLE)
    if url is None or isinstance(path, Server):
        return path
    path = Path(path)
    if path not in _made:
        schema = "test_" + hashlib.sha1(f"{_RUN}{path}".encode()).hexdigest()[:16]
        run(_fetch(url, f"CREATE SCHEMA {schema}"))
        _made[path] = Server(f"{url}?search_path={schema}")
        if path.exists():
            run(copy(path, _made[path]))
    return _made[path]


def secret_file(database):
    """Beside the database's file, or the one that its schema stands for."""
    path = next((path for path, server in _made.items() if server == database), database)
    return Path(path).with_name("nardbot.secret")


def was_seen(database):
    """Returns a function that says whether the bot had stored a platform's event by now."""
    secret = SecretSource(secret_file(database)).read()
    stored = {event for (event,) in query(database, "SELECT event FROM seen")}
    return lambda event: secret.pseudonym(event) in stored


def setting(database):
    """What NARDBOT_DATABASE is set to."""
    return database.url if isinstance(database, Server) else str(database)


def query(database, sql, *values):
    """Rows by name or place, read from outside. A file is opened read-only, so that the bot recovers its own log."""
    if isinstance(database, Server):
        return run(_fetch(database.url, sql, *values))
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute(sql, values).fetchall()


def everything(database):
    """All that is stored, as text."""

    return "\n".join(repr(tuple(row)) for table in tables() for row in query(database, table.select))
