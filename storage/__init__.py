"""Plain SQL, for SQLite and PostgreSQL alike: its own records in and out.

Each module is one table or a few, and takes a `Session`.
"""

from .address import Address, Server, parse_address
from .database import Conflict, Database, Session, StorageError, Unconfirmed
from .opening import open_database

__all__ = [
    "Address",
    "Conflict",
    "Database",
    "Server",
    "Session",
    "StorageError",
    "Unconfirmed",
    "open_database",
    "parse_address",
]
