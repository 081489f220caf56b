"""What a transaction changed, told to whoever is listening once it is stored."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from .matches.stored import Status, StoredMatch
from .work import Job


class Change(NamedTuple):
    """One step of a match."""

    old: StoredMatch | None
    """None for a match that has just been created."""
    new: StoredMatch

    @property
    def ends(self) -> bool:
        """Whether this is the step that finished or cancelled it. Each match has exactly one."""
        return self.new.has_ended and not (self.old and self.old.has_ended)

    @property
    def decides(self) -> bool:
        """Whether this step gave a result to rate: the match's, or in a money session a game's."""
        if self.new.match.money:
            return self.new.match.game.result is not None and bool(self.old and not self.old.match.game.result)
        return self.ends and self.new.status is Status.FINISHED


class Bulletin(NamedTuple):
    cause: str | None
    """The platform's id of the request behind it, if there was one."""
    matches: Mapping[int, StoredMatch]
    """As they now stand."""
    leased: Mapping[Job, int]
    """The work that it made due and leased to this process, with each job's mark."""


class News:
    """Only a wake-up: whatever must follow a change is stored with it as due work."""

    def __init__(self) -> None:
        self._listeners: list[tuple[Callable[[Bulletin], None], Collection[int]]] = []

    @contextmanager
    def listening(self, listener: Callable[[Bulletin], None], watched: Collection[int] = ()) -> Iterator[None]:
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

    def publish(self, bulletin: Bulletin) -> None:
        for listener, _ in self._listeners:
            listener(bulletin)
