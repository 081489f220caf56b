"""Plain SQL on SQLite: its own records in and out. Each module is one table or a few, and takes a `Session`."""

from .database import Database, Session, StorageError, open_database

__all__ = ["Database", "Session", "StorageError", "open_database"]
