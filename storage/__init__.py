"""Plain SQL: its own records in and out. Each module is one table or a few, and takes a `Session`."""

from .database import Conflict, Database, Session, StorageError
from .sqlite import open_database

__all__ = ["Conflict", "Database", "Session", "StorageError", "open_database"]
