"""What the rest of the bot may ask of a database, whichever it is."""

import asyncio
import hashlib
import hmac
import random
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import unquote

_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^:/]*:(.*)@|[?&](?:ssl)?password=([^&]*)")

_TRIES = 30
_RECONNECT_SECONDS = 1.2
"""Short enough for a tap to be refused before its platform is told that it was taken."""
_Result = TypeVar("_Result")

Row = TypeVar("Row", bound=NamedTuple)


@dataclass(frozen=True)
class Server:
    """A `postgresql://` address. Printing it leaves the password out."""

    url: str = field(repr=False)

    @property
    def passwords(self) -> list[str]:
        found = [text for parts in _PASSWORD.findall(self.url) for text in parts if text]
        return [*found, *map(unquote, found)]

    def __str__(self) -> str:
        return _PASSWORD.sub(lambda part: part[0].replace(part[1] or part[2] or "\0", "***"), self.url)


Address = Path | Server


def parse_address(text: str) -> Address:
    """Read a file's path or a server's address. Raises ValueError, whose message never quotes an address."""
    if scheme := _SCHEME.match(text):
        if scheme[1].lower() not in ("postgresql", "postgres"):
            raise ValueError("it must be a file's path, or an address that begins with postgresql://")
        return Server(text)
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"there is no home folder for {Path(text).parts[0]}") from None


@dataclass(frozen=True)
class Secret:
    """The host's secret. It makes keyed hashes, which stand for ids that must be recognised but not stored."""

    text: str = field(default="", repr=False)
    """Empty until the host's has been read, and then nothing can be keyed."""

    def key_for(self, purpose: str) -> str:
        """A key that reveals neither the secret nor the key for another purpose."""
        if not self.text:
            raise RuntimeError("the database has not been given its secret")
        return hmac.digest(self.text.encode(), purpose.encode(), "sha256")[:16].hex()

    def pseudonym(self, name: str) -> str:
        """The keyed hash of an id. Without the secret, no guess can be tested."""
        # Schema 8 stored this inner hash by itself. Keying it, and not the id, lets those rows be keyed too.
        return self.keyed(hashlib.blake2s(name.encode(), digest_size=12).hexdigest())

    def keyed(self, digest: str) -> str:
        """The pseudonym that takes the place of an unkeyed hash."""
        return self.key_for(f"pseudonym:{digest}")

    @property
    def fingerprint(self) -> str:
        return self.key_for("fingerprint")


class StorageError(Exception):
    """The database could not do what was asked. The message is one line."""


class Conflict(StorageError):
    """Another transaction got there first. Starting again from the newer state may succeed."""


class Disconnected(Conflict):
    """The connection to the server is lost. A new one may be had in a moment."""


class CommitLost(Disconnected):
    """The connection was lost between a commit and its reply."""


class Unconfirmed(StorageError):
    """The changes may or may not have been stored: a commit's reply was lost, and so was every further try."""


class Session(ABC):
    """Runs SQL with `?` for each value."""

    secret = Secret()
    """Makes pseudonyms. The reader has it, and so has each session of `Database.transact`."""

    @abstractmethod
    async def fetch(self, sql: str, *values: object) -> list[Any]: ...

    async def look_up(self, sql: str, *values: object) -> list[Any]:
        """Fetch a row or two by their key, which SQLite does without leaving the event loop."""
        return await self.fetch(sql, *values)

    @abstractmethod
    async def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return the number of rows that it changed."""

    @abstractmethod
    async def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    async def lock(self, *names: str) -> None:
        """Until this transaction ends, keep out every other that locks one of these names.

        It guards a rule that spans rows, or concerns a row that may not exist yet. Take it before reading them.
        """

    @abstractmethod
    def announce(self, message: str) -> None:
        """Tell every listening process a short ASCII message, if and when this transaction is stored."""


class Database(ABC):
    """A SQLite file or a PostgreSQL server.

    Transactions may run side by side, and each sees what others commit meanwhile. So a write that rests on a read needs
    a version, a constraint or `Session.lock`.
    """

    reader: Session
    """Outside any transaction: it sees only what is stored."""
    shared: bool
    """Whether other processes may be serving it too."""
    secret = Secret()
    """Set by `secret.attach`, before anything that needs a pseudonym."""

    @abstractmethod
    def transaction(self, *, durable: bool = True) -> AbstractAsyncContextManager[Session]:
        """Store all of the block's changes, or none. Unless `durable`, a power cut may yet undo them."""

    @abstractmethod
    async def listen(self, on_message: Callable[[str | None], None]) -> None:
        """Pass on announcements until this is cancelled. None says that some may have been missed."""

    async def caught_up(self) -> None:  # noqa: B027
        """Wait until no durable transaction is waiting for its turn. Where they run side by side, none is."""

    async def transact(self, work: Callable[[Session], Awaitable[_Result]], *, durable: bool = True) -> _Result:
        """Run `work` in a transaction, and again from the start after a conflict."""
        until, tries, in_doubt = time.monotonic() + _RECONNECT_SECONDS, 0, False
        while True:
            try:
                async with self.transaction(durable=durable) as session:
                    session.secret = self.secret
                    return await work(session)
            except StorageError as error:
                lost, tries = isinstance(error, Disconnected), tries + 1
                in_doubt |= isinstance(error, CommitLost)
                is_late = lost and tries > 1 and time.monotonic() > until
                if not isinstance(error, Conflict) or tries == _TRIES or is_late:
                    if in_doubt:
                        raise Unconfirmed(str(error)) from error
                    raise
                await asyncio.sleep(0.2 if lost and tries > 1 else random.uniform(0, tries * 0.002))


def migrations() -> list[str]:
    """The schema's scripts in order. A database's version is how many it has had."""
    scripts = sorted((resources.files(__package__) / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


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
