"""The computer as the rest of the bot sees it. Nothing here thinks, so nothing here holds up the event loop."""

import asyncio
from collections.abc import Callable
from typing import Any

from bot.engine import Event, Match, Play, Record, Refusal, Variant
from bot.engine.codec import dump_event, dump_match, load_event

from . import wire
from .advice import HINTED_PLAYS, Hint
from .analysis import Tally
from .engines import ENGINES, engine_of
from .judge import Level
from .review import Review
from .supervisor import Supervisor, Urgency, cannot_run


class Computer:
    """Opponent and coach. Each engine has a worker process, so that one's compiling or crash never delays the other.

    Turns go before hints, and hints before reviews. A worker that dies, or is silent for `patience` seconds, is
    restarted and asked again; if that fails too, the call raises ComputerFailed. Any call may be cancelled.
    """

    def __init__(self, patience: float = 30.0) -> None:
        self._workers = {engine: Supervisor(engine, patience) for engine in ENGINES}

    @property
    def pids(self) -> list[int]:
        """The workers that are running."""
        return [worker.pid for worker in self._workers.values() if worker.pid]

    async def start(self) -> None:
        """Begin loading every engine, and return at once. Without this, each loads when it is first needed."""
        for engine, worker in self._workers.items():
            worker.load(ENGINES[engine][0])

    async def close(self) -> None:
        """Stop the workers. Calls that are still waiting raise ComputerFailed."""
        await asyncio.gather(*(worker.close() for worker in self._workers.values()))

    async def unavailable(self, variant: Variant, wait: float = 1.5) -> Refusal | None:
        """Why the computer cannot play this game here, if it cannot.

        An engine that is still loading after `wait` seconds counts as available, and its first turn waits for it.
        """
        return cannot_run() if await self._workers[engine_of(variant)].cannot_load(variant, wait) else None

    async def decide(self, match: Match, seat: int, level: Level) -> Event | None:
        """What the computer does in this seat, or None to roll.

        The opponent's offer to resign comes first, whoever's turn it is: the answer is the opponent's Resigned, or
        Declined. Otherwise it is Took or Passed, Doubled or None, or Played. In a bear-off that is lost for certain
        it may be its own Resigned, at a value of 1 when no other is possible. It makes no offers.
        """
        event = await self._ask(Urgency.TURN, match, task="decide", seat=seat, level=level)
        return load_event(event) if event else None

    async def choose(self, match: Match, level: Level) -> Play:
        """The play that this level makes with the dice on the board."""
        return wire.load_play(await self._ask(Urgency.TURN, match, task="choose", level=level))

    async def hint(self, match: Match, count: int = HINTED_PLAYS) -> Hint:
        """The best `count` plays of the whole roll, or before it the cube action. Raises Illegal in a finished game."""
        return wire.load_hint(await self._ask(Urgency.HINT, match, task="hint", count=count))

    async def review(self, record: Record, progress: Callable[[int, int], object] | None = None) -> Review:
        """Judge every decision and roll. `progress(done, total)` is a plain function, called after each event."""
        tally = Tally(record)
        for index, event in enumerate(record.events):
            finding = await self._ask(Urgency.REVIEW, tally.match, task="examine", event=dump_event(event))
            tally.add(index, wire.load_finding(finding))
            if progress:
                progress(index + 1, len(record.events))
        return tally.review()

    def _ask(self, urgency: Urgency, match: Match, **job: object) -> asyncio.Future[Any]:
        worker = self._workers[engine_of(match.variant)]
        return worker.submit(urgency, match.variant, {"match": dump_match(match), **job})
