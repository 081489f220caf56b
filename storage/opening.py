"""Choosing a database by its address. PostgreSQL's driver is an extra, and is loaded only when it is needed."""

from contextlib import AbstractAsyncContextManager
from importlib.util import find_spec

from .backends.sqlite import open_file
from .database import Address, Database, Server, StorageError


def require_driver() -> None:
    if find_spec("asyncpg") is None:
        raise StorageError("PostgreSQL needs its driver. In nardbot's folder, run: pip install '.[postgresql]'")


def open_database(address: Address) -> AbstractAsyncContextManager[Database]:
    """Create or migrate a database, and connect. PostgreSQL's driver is an extra, loaded only when needed."""
    if not isinstance(address, Server):
        return open_file(address)
    require_driver()
    from storage.backends.postgres import open_server

    return open_server(address)
