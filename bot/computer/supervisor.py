"""Queues the engines' jobs by priority, and lets an engine's process go when it is idle or another needs its room."""

import asyncio
import logging
import time
from contextlib import suppress
from enum import IntEnum
from itertools import count
from typing import Any, NamedTuple

from bot.engine import Refusal, Variant

from .advice import decide
from .engines import Engine, Job
from .process import EngineProcess, could_not_think

log = logging.getLogger(__name__)

IDLE_SECONDS = 180.0
_ROLL_SECONDS = 0.1
_ROLL_SECONDS_BEFORE_A_SWAP = 2.0


class Priority(IntEnum):
    """The order in which waiting jobs are run."""

    TURN = 0
    HINT = 1
    REVIEW = 2
    ROLLOUT = 3


class _Waiting(NamedTuple):
    priority: Priority
    order: int
    process: EngineProcess
    variant: Variant
    job: Job | None
    answer: asyncio.Future[Any]


class Supervisor:
    """Runs jobs one at a time. Of the engines that it is given jobs for, only the latest is in memory."""

    def __init__(self) -> None:
        self.held: EngineProcess | None = None
        self.last_turns: dict[Engine, float] = {}
        """When each engine was last asked for a turn, by `time.monotonic`."""
        self._queue = asyncio.PriorityQueue[_Waiting]()
        self._order = count()
        self._loads: dict[tuple[EngineProcess, Variant], asyncio.Future[Any]] = {}
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        self._is_dismissed = False
        self._idling: asyncio.Timeout | None = None

    def submit(
        self, priority: Priority, process: EngineProcess, variant: Variant, job: Job | None
    ) -> asyncio.Future[Any]:
        """Queue a job, or with None only the loading. Returns its future result; cancelling that withdraws the job."""
        if self._closed:
            raise could_not_think()
        self._task = self._task or asyncio.create_task(self._serve(), name="computer")
        self._is_dismissed = False
        if priority is Priority.TURN and job:
            self.last_turns[process.engine] = time.monotonic()
        answer = asyncio.get_running_loop().create_future()
        self._queue.put_nowait(_Waiting(priority, next(self._order), process, variant, job, answer))
        return answer

    def load(self, process: EngineProcess, variant: Variant) -> asyncio.Future[Any]:
        """Start loading, unless that has begun. Nobody has to wait for the outcome."""
        answer = self._loads.get((process, variant))
        if answer is None or answer.done():
            answer = self._loads[process, variant] = self.submit(Priority.TURN, process, variant, None)
            answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        return answer

    def dismiss(self) -> None:
        """Have the engine leave as soon as it has no job, unless it is given a new one first."""
        self._is_dismissed = True
        if self._idling and not self._idling.expired():
            self._idling.reschedule(0)

    async def close(self) -> None:
        """Stop the worker, and fail the jobs that are waiting."""
        self._closed = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        while not self._queue.empty():
            _settle(self._queue.get_nowait().answer, could_not_think())
        await self._hold(None)

    async def _serve(self) -> None:
        while True:
            _, _, process, variant, job, answer = await self._next()
            outcome: object = could_not_think()
            try:
                if not answer.done():
                    await self._hold(process)
                    outcome = await process.run(variant, job)
            except Exception:
                # If this loop ended, every later job would wait for ever.
                log.exception("A job for the %s engine went wrong", variant.name)
                await process.stop()
            finally:
                _settle(answer, outcome)
            if job and job.function is decide and outcome is None:
                await self._await_the_roll()

    async def _next(self) -> _Waiting:
        """Wait for a job. An idle engine leaves meanwhile, unless it could come back only by compiling."""
        with suppress(TimeoutError):
            try:
                async with asyncio.timeout(0 if self._is_dismissed else IDLE_SECONDS) as self._idling:
                    return await self._queue.get()
            finally:
                self._idling = None
        if self.held and self._queue.empty() and not self.held.must_compile:
            await self._hold(None)
        return await self._queue.get()

    async def _hold(self, process: EngineProcess | None) -> None:
        if self.held and self.held is not process:
            await self.held.stop()
        self.held = process

    async def _await_the_roll(self) -> None:
        """Hold long work back for a moment after "no double", because the same turn's play is asked for next."""
        began = time.monotonic()
        while not self._queue.empty():
            self._queue.put_nowait(first := self._queue.get_nowait())
            patience = _ROLL_SECONDS if first.process is self.held else _ROLL_SECONDS_BEFORE_A_SWAP
            if first.priority < Priority.REVIEW or time.monotonic() > began + patience:
                return
            await asyncio.sleep(0.005)


def _settle(answer: asyncio.Future[Any], outcome: object) -> None:
    if answer.done():
        return
    if isinstance(outcome, Refusal):
        answer.set_exception(outcome)
    else:
        answer.set_result(outcome)
