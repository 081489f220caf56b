"""Plain SQL, for SQLite and PostgreSQL alike: its own records in and out.

Each feature has a module of functions that take a `Session`. `backends` holds the two databases' machinery.
"""

from .database import Address, Conflict, Database, Server, Session, StorageError, Unconfirmed, parse_address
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
