"""What a transaction changed, told to whoever is listening once it is stored."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from .jobs import Job


class Commit(NamedTuple):
    cause: str | None
    """The platform's id of the request behind it, if there was one."""
    matches: Mapping[int, Any]
    """As they now stand."""
    leased: Mapping[Job, int]
    """The work that it made due and leased to this process, with each job's mark."""


class EventBus:
    """Only a wake-up: whatever must follow a change is stored with it as due work."""

    def __init__(self) -> None:
        self._listeners: list[tuple[Callable[[Commit], None], Collection[int]]] = []

    @contextmanager
    def listening(self, listener: Callable[[Commit], None], watched: Collection[int] = ()) -> Iterator[None]:
        """The listener is called as each transaction ends, so it must neither wait nor raise.

        Of other processes' changes it hears those to the matches that are in `watched` at the time.
        """
        self._listeners.append(entry := (listener, watched))
        try:
            yield
        finally:
            self._listeners.remove(entry)

    def watched(self, among: Collection[int] | None) -> set[int]:
        """Those of these matches, or of all, that someone here is watching."""
        return {
            match
            for _, watched in self._listeners
            for match in (watched if among is None else among)
            if match in watched
        }

    def publish(self, bulletin: Commit) -> None:
        for listener, _ in self._listeners:
            listener(bulletin)
