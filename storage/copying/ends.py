"""What the two ends of a copy share: the schema's tables, and rows in one form."""

import sqlite3
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import closing
from functools import cache
from graphlib import TopologicalSorter
from typing import Any, NamedTuple, Protocol

from ..database import migrations

BATCH = 5000
HAS_DATA = "SELECT 1 FROM players UNION ALL SELECT 1 FROM matches UNION ALL SELECT 1 FROM chats LIMIT 1"
IN_USE = "a bot is running on it; stop that first"
NOT_EMPTY = "it is not empty"

Row = tuple[Any, ...]
Batches = AsyncIterator[list[Row]]


class Shape(NamedTuple):
    name: str
    columns: tuple[str, ...]
    flags: frozenset[int]
    """Which columns are booleans, which SQLite holds as numbers."""
    gives_ids: bool

    @property
    def select(self) -> str:
        return f"SELECT {', '.join(self.columns)} FROM {self.name}"

    def alike(self, rows: Iterable[Sequence[Any]]) -> list[Row]:
        flags = self.flags
        return [tuple(bool(v) if n in flags and v is not None else v for n, v in enumerate(row)) for row in rows]


class Source(Protocol):
    def rows(self, table: Shape) -> Batches: ...

    async def last_id(self, table: Shape) -> int: ...


class Target(Source, Protocol):
    async def insert(self, table: Shape, batch: list[Row]) -> None: ...

    async def set_last_id(self, table: Shape, last: int) -> None: ...


@cache
def tables() -> list[Shape]:
    """Return the tables to copy, each after those that it refers to. Running processes' own are left out."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(migrations()))
        scripts = dict(
            db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        )
        keys = {
            name: dict(db.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', (name,)))
            for name in scripts
        }
        shapes = []
        for name in TopologicalSorter({name: set(keys[name].values()) - {name} for name in scripts}).static_order():
            columns = db.execute('SELECT name, type, "notnull" OR pk FROM pragma_table_info(?)', (name,)).fetchall()
            leased = {column: needed for column, _, needed in columns if keys[name].get(column) == "processes"}
            if name != "processes" and not any(leased.values()):
                kinds = {column: kind for column, kind, _ in columns if column not in leased}
                flags = frozenset(place for place, kind in enumerate(kinds.values()) if kind == "BOOLEAN")
                shapes.append(Shape(name, tuple(kinds), flags, "AUTOINCREMENT" in scripts[name]))
        return shapes
