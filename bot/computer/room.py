"""Keeps one engine in memory for as long as one will do, on a machine that has room for both."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from .engines import Engine
from .supervisor import IDLE_SECONDS, Supervisor

IN_PLAY_SECONDS = 30
"""An engine is in play for this long after it was last wanted."""
_LONGEST_WAIT_SECONDS = 900


class Room:
    """Has an engine leave when the other is wanted, unless it is at work or players want them turn about.

    It does nothing for engines that share a supervisor, since that holds only one anyway.
    """

    def __init__(self, supervisors: Mapping[Engine, Supervisor]) -> None:
        self._supervisors = supervisors
        self._rivals = {a: b for a in supervisors for b in supervisors if supervisors[a] is not supervisors[b]}
        self._wanted_at = dict.fromkeys(Engine, -math.inf)
        self._working = Counter[Engine]()
        self._both_until = -math.inf

    def want(self, engine: Engine) -> None:
        """Note that a player needs this engine now."""
        now = time.monotonic()
        if self._wanted_at[engine] > now - IN_PLAY_SECONDS and self._is_rival_later(engine, IN_PLAY_SECONDS):
            self._both_until = now + IDLE_SECONDS
        self._wanted_at[engine] = now
        self._dismiss_rival(engine)

    @contextmanager
    def working(self, engine: Engine) -> Iterator[None]:
        """Keep an engine for long work that somebody waits for."""
        self._dismiss_rival(engine)
        self._working[engine] += 1
        try:
            yield
        finally:
            self._working[engine] -= 1

    def due_time(self, engine: Engine) -> float:
        """Return until when unasked work that begins now gives way. Beside another's game, that is not at all."""
        return time.monotonic() + (0 if self._is_rival_later(engine, IN_PLAY_SECONDS) else _LONGEST_WAIT_SECONDS)

    def admit_unasked(self, engine: Engine, due_time: float) -> bool:
        """Return whether unasked work may go on. Once it is due, both engines are held for it."""
        if not self._is_rival_later(engine, IDLE_SECONDS):
            return True
        if (now := time.monotonic()) >= due_time:
            self._both_until = now + IDLE_SECONDS
        return now < self._both_until

    def _is_rival_later(self, engine: Engine, seconds: float) -> bool:
        """Whether the other engine has been wanted since this one, and within so many seconds."""
        since = max(self._wanted_at[engine], time.monotonic() - seconds)
        return engine in self._rivals and self._wanted_at[self._rivals[engine]] > since

    def _dismiss_rival(self, engine: Engine) -> None:
        rival = self._rivals.get(engine)
        if rival and not self._working[rival] and time.monotonic() >= self._both_until:
            self._supervisors[rival].dismiss()
