"""The SQL that every table needs, derived from its record's fields. Values are always bound, never written in."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from .database import Session

Row = TypeVar("Row", bound=NamedTuple)


class Table(Generic[Row]):
    """A table whose columns are the fields of a named tuple."""

    def __init__(self, table: str, record: type[Row]) -> None:
        self._table = table
        self._fields = record._fields
        self._make: Callable[[Any], Row] = record._make
        self._select = f"SELECT {', '.join(f'{table}.{field}' for field in self._fields)} FROM {table}"

    async def all(self, db: Session, clause: str, *values: object) -> list[Row]:
        return [self._make(row) for row in await db.fetch(f"{self._select} {clause}", *values)]

    async def keyed(self, db: Session, column: str, key: object) -> list[Row]:
        """The few rows with this value in an indexed column."""
        return [self._make(row) for row in await db.look_up(f"{self._select} WHERE {column} = ?", key)]

    async def get(self, db: Session, row_id: object) -> Row | None:
        return next(iter(await self.keyed(db, "id", row_id)), None)

    async def first(self, db: Session, clause: str, *values: object) -> Row | None:
        return next(iter(await self.all(db, f"{clause} LIMIT 1", *values)), None)

    async def add(self, db: Session, row: Row) -> Row:
        """Insert a row whose first field is an id that the database gives, and return it with that id."""
        [(given,)] = await db.look_up(f"{self._insert(self._fields[1:])} RETURNING id", *row[1:])
        return self._make((given, *row[1:]))

    async def put(self, db: Session, row: Row, *only: str, key: str = "id") -> None:
        """Insert a row, or overwrite the one with its key: `only` these fields of it, if any are named."""
        overwrite = ", ".join(f"{field} = excluded.{field}" for field in only or self._fields)
        await db.run(f"{self._insert(self._fields)} ON CONFLICT ({key}) DO UPDATE SET {overwrite}", *row)

    async def change(self, db: Session, old: Row, new: Row, *same: str) -> bool:
        """Write only the fields that differ, provided that the stored id and `same` fields are still those of `old`."""
        changes = {field: now for field, was, now in zip(self._fields, old, new, strict=True) if was != now}
        if not changes:
            return True
        conditions = {field: getattr(old, field) for field in ("id", *same)}
        assignments = ", ".join(f"{field} = ?" for field in changes)
        where = " AND ".join(f"{field} = ?" for field in conditions)
        sql = f"UPDATE {self._table} SET {assignments} WHERE {where}"
        return await db.run(sql, *changes.values(), *conditions.values()) == 1

    def _insert(self, fields: tuple[str, ...]) -> str:
        return f"INSERT INTO {self._table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
