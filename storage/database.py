"""What the rest of the bot may ask of a database, whichever it is."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from importlib import resources
from typing import Any, TypeVar

from .pseudonyms import Secret

_TRIES = 30
_RECONNECT_SECONDS = 1.2
"""Short enough for a tap to be refused before its platform is told that it was taken."""
_Result = TypeVar("_Result")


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
