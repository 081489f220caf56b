"""The computer as the rest of the bot sees it. Nothing here thinks, so nothing here holds up the event loop."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from enum import StrEnum
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from bot.engine import Event, Match, Play, Record, Refusal, Variant
from bot.engine.codec import dump_event, dump_match, load_event
from bot.runtime.queues import PlayerQueues

from . import wire
from .advice import HINTED_PLAYS, Hint
from .analysis import Tally
from .codec import load_play
from .engines import GAMES, Engine, engines_for
from .levels import Level
from .review import Review
from .supervisor import ComputerFailed, Supervisor, Urgency, cannot_run


class Readiness(StrEnum):
    READY = "ready"
    LOADING = "loading"
    UNAVAILABLE = "unavailable"


class EngineStatus(NamedTuple):
    """Whether the computer can play a game here, and with what."""

    readiness: Readiness
    engine: Engine
    reason: str | None = None
    """For the host, in English: why no engine can run, or why a preferred one does not."""


class Computer:
    """Opponent and coach. Each engine has a worker process, so that one's compiling or crash never delays the other.

    Turns go before hints, and hints before reviews. A worker that dies, or is silent for `patience` seconds, is
    restarted and asked again; if that fails too, the call raises ComputerFailed. Any call may be cancelled.
    Backgammon is bgsage's where that can load, unless `backgammon_engine` is "own".
    """

    def __init__(self, patience: float = 30.0, backgammon_engine: Literal["auto", "own"] = "auto") -> None:
        if backgammon_engine not in ("auto", "own"):
            raise ValueError(f"The backgammon engine is auto or own, not {backgammon_engine!r}.")
        self._sage_is_missing = backgammon_engine == "auto" and not find_spec("bgsage")
        engines = [Engine.OWN] if backgammon_engine == "own" or self._sage_is_missing else Engine
        self._workers = {engine: Supervisor(engine, patience) for engine in engines}
        self._askers = PlayerQueues()

    @property
    def pids(self) -> list[int]:
        """The workers that are running."""
        return [worker.pid for worker in self._workers.values() if worker.pid]

    async def start(self) -> None:
        """Begin loading every engine, and return at once. Without this, each loads when it is first needed."""
        for engine, worker in self._workers.items():
            worker.load(GAMES[engine][0])

    async def close(self) -> None:
        """Stop the workers. Calls that are still waiting raise ComputerFailed."""
        await asyncio.gather(*(worker.close() for worker in self._workers.values()))

    async def unavailable(self, variant: Variant, wait: float = 1.5) -> Refusal | None:
        """Why the computer cannot play this game here, if it cannot.

        An engine that is still loading after `wait` seconds counts as available, and its first turn waits for it.
        """
        return cannot_run() if (await self.status(variant, wait)).readiness is Readiness.UNAVAILABLE else None

    async def status(self, variant: Variant, wait: float = 1.5) -> EngineStatus:
        """How the game's engine stands, after waiting up to `wait` seconds for each that has to load."""
        reasons = ["bgsage: it is not installed"] if self._sage_is_missing and variant in GAMES[Engine.SAGE] else []
        for engine in (engines := self._engines(variant)):
            worker = self._workers[engine]
            if engine in self._usable(variant):
                await worker.await_loading(variant, wait)
            if not (reason := worker.why_unloadable(variant)):
                readiness = Readiness.READY if worker.has_loaded else Readiness.LOADING
                return EngineStatus(readiness, engine, "; ".join(reasons) or None)
            reasons.append(f"{'bgsage' if engine is Engine.SAGE else 'our networks'}: {reason}")
        return EngineStatus(Readiness.UNAVAILABLE, engines[-1], "; ".join(reasons))

    async def decide(self, match: Match, seat: int, level: Level) -> Event | None:
        """What the computer does in this seat, or None to roll.

        The opponent's offer to resign comes first, whoever's turn it is: the answer is the opponent's Resigned, or
        Declined. Otherwise it is Took, Beavered or Passed, Doubled or None, or Played. In a bear-off that is lost
        for certain it may be its own Resigned, at a value of 1 when no other is possible. It makes no offers.
        """
        event = await self._ask(Urgency.TURN, match, task="decide", seat=seat, level=level)
        return load_event(event) if event else None

    async def choose(self, match: Match, level: Level) -> Play:
        """The play that this level makes with the dice on the board."""
        return load_play(await self._ask(Urgency.TURN, match, task="choose", level=level))

    async def hint(self, match: Match, count: int = HINTED_PLAYS, asker: str = "") -> Hint:
        """The best `count` plays of the whole roll, or before it the cube action. Raises Illegal in a finished game.

        Named askers take turns, and one who already waits for three gets a Refusal.
        """
        async with self._askers.turn(asker) if asker else nullcontext():
            return wire.load_hint(await self._ask(Urgency.HINT, match, task="hint", count=count))

    async def review(self, record: Record, progress: Callable[[int, int], object] | None = None) -> Review:
        """Judge every decision and roll. `progress(done, total)` is a plain function, called after each event.

        Reviews take turns, an event at a time.
        """
        variant = record.start.variant
        await self._ask(Urgency.REVIEW, record.start)
        tally = Tally(record, engine := self._usable(variant)[0])
        for index, event in enumerate(record.events):
            job = {"match": dump_match(tally.match), "task": "examine", "event": dump_event(event)}
            tally.add(index, wire.load_finding(await self._workers[engine].submit(Urgency.REVIEW, variant, job)))
            if progress:
                progress(index + 1, len(record.events))
        return tally.review()

    async def _ask(self, urgency: Urgency, match: Match, **job: object) -> Any:
        """The answer of the first engine that loads. With no job, this only loads it."""
        variant, job = match.variant, job and {"match": dump_match(match), **job}
        *preferred, last = (self._workers[engine] for engine in self._usable(variant))
        for worker in preferred:
            try:
                return await worker.submit(urgency, variant, job)
            except ComputerFailed:
                if not worker.why_unloadable(variant):
                    raise
        return await last.submit(urgency, variant, job)

    def _engines(self, variant: Variant) -> list[Engine]:
        return [engine for engine in engines_for(variant) if engine in self._workers]

    def _usable(self, variant: Variant) -> list[Engine]:
        """An engine that failed to load is not tried again while another may do."""
        engines = self._engines(variant)
        return [engine for engine in engines if not self._workers[engine].why_unloadable(variant)] or engines
