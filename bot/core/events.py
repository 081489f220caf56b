"""Telling listeners what a transaction has changed, in this process and in the others."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from storage import Database, Session, StorageError

from .uptime import Uptime

log = logging.getLogger(__name__)

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Topic(Generic[_Value]):
    """A kind of stored value whose changes can be listened to. The feature that owns the value defines it."""

    name: str
    load: Callable[[Session, int], Awaitable[_Value | None]]
    """Reads a value by its id, after another process has changed it."""


class Changes:
    """The values that one transaction has saved."""

    def __init__(self) -> None:
        self._values: dict[Topic[Any], dict[int, Any]] = defaultdict(dict)

    def __getitem__(self, topic: Topic[_Value]) -> dict[int, _Value]:
        """Return a topic's newest values by id, to read or add to."""
        return self._values[topic]

    def __iter__(self) -> Iterator[Topic[Any]]:
        return iter(self._values)


class _Listener(NamedTuple):
    topic: Topic[Any]
    call: Callable[[Any], None]
    watched: Collection[int]


class EventBus:
    """Passes committed changes to listeners. A crash can lose one, so what must follow a change is a job instead."""

    def __init__(self, db: Database, uptime: Uptime) -> None:
        self._db = db
        self._uptime = uptime
        self._listeners: list[_Listener] = []
        self._to_load: set[tuple[Topic[Any], int]] = set()
        self._wake = asyncio.Event()

    @contextmanager
    def listening(
        self, topic: Topic[_Value], call: Callable[[_Value], None], watched: Collection[int] = ()
    ) -> Iterator[None]:
        """Call a function with each changed value until the block ends. It must neither wait nor raise.

        Of other processes' changes it gets only those whose ids are in `watched` at the time.
        """
        self._listeners.append(listener := _Listener(topic, call, watched))
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def announce(self, session: Session, changes: Changes) -> None:
        """Have the other processes told of these changes, if their transaction commits."""
        for topic in changes if self._db.shared else ():
            session.announce(" ".join(map(str, (self._uptime.process, topic.name, *changes[topic]))))

    def publish(self, changes: Changes) -> None:
        """Call this process's listeners."""
        for topic, call, _ in self._listeners:
            for value in changes[topic].values():
                call(value)

    async def relay(self) -> None:
        """Publish the changes that other processes announce, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._db.listen(self._on_announcement))
            while await self._wake.wait():
                self._wake.clear()
                while self._to_load:
                    await self._load_and_publish(*self._to_load.pop())

    def _on_announcement(self, announcement: str | None) -> None:
        """Note which watched values have changed. None means that any may have."""
        if announcement is None:
            self._to_load.update((topic, key) for topic, _, watched in self._listeners for key in watched)
        else:
            process, name, *keys = announcement.split()
            for topic, _, watched in self._listeners:
                if topic.name == name and process != self._uptime.process:
                    self._to_load.update((topic, key) for key in map(int, keys) if key in watched)
        self._wake.set()

    async def _load_and_publish(self, topic: Topic[Any], key: int) -> None:
        try:
            if (value := await topic.load(self._db.reader, key)) is not None:
                changes = Changes()
                changes[topic][key] = value
                self.publish(changes)
        except StorageError as error:
            log.warning("the change to %s %d must wait: %s", topic.name, key, error)
            self._to_load.add((topic, key))
            await asyncio.sleep(0.5)
