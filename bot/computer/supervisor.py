"""Queues one engine's jobs by priority, and restarts its worker process when that dies or hangs."""

import asyncio
import logging
import time
from enum import IntEnum
from itertools import count
from typing import Any

from bot.core.children import Child, ChildFailed, ChildKilled, ChildTooSlow
from bot.engine import Refusal, Variant

from .advice import decide
from .engines import GAMES, Engine, Job

log = logging.getLogger(__name__)

_ATTEMPTS = 2
_ANSWER_SECONDS = 30.0
_LOAD_SECONDS = 600.0
"""Compiling for the first time takes a minute or so, and several times that on a small, busy machine."""
_RELOAD_SECONDS = 60.0
_ROLL_SECONDS = 0.1


class ComputerFailed(Refusal):
    """The engine cannot run here, or failed even after a restart. Nothing was decided, and asking again is safe."""


class Priority(IntEnum):
    """The order in which waiting jobs are run."""

    TURN = 0
    HINT = 1
    REVIEW = 2


class Supervisor:
    """Owns the worker of one engine. The process starts with the first job."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._queue: asyncio.PriorityQueue[tuple[Priority, int, Variant, Job | None, asyncio.Future[Any]]]
        self._queue = asyncio.PriorityQueue()
        self._order = count()
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        self._child: Child | None = None
        self._unloadable: dict[Variant, str] = {}
        self._loaded_at: float | None = None

    @property
    def has_loaded(self) -> bool:
        """Whether the latest worker got as far as saying what it can play."""
        return self._loaded_at is not None

    def why_unloadable(self, variant: Variant) -> str | None:
        """Why the latest worker could not load the variant, if it could not."""
        return self._unloadable.get(variant)

    def submit(self, priority: Priority, variant: Variant, job: Job | None) -> asyncio.Future[Any]:
        """Queue a job, or with None only the loading. Returns its future result; cancelling that withdraws the job."""
        if self._closed:
            raise _failed()
        self._task = self._task or asyncio.create_task(self._serve(), name=f"computer-{self._engine}")
        answer = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((priority, next(self._order), variant, job, answer))
        return answer

    def load(self, variant: Variant) -> asyncio.Future[Any]:
        """Start loading. Nobody has to wait for the outcome."""
        answer = self.submit(Priority.TURN, variant, None)
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        return answer

    async def await_loading(self, variant: Variant, wait: float) -> None:
        """Wait until it is known whether the variant's engine loads. A failure is tried again after a minute."""
        failed = variant in self._unloadable
        if self._loaded_at is None or (failed and time.monotonic() - self._loaded_at > _RELOAD_SECONDS):
            await asyncio.wait([self.load(variant)], timeout=wait)

    async def close(self) -> None:
        """Stop the worker, and fail the jobs that are waiting."""
        self._closed = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        while not self._queue.empty():
            _settle(self._queue.get_nowait()[-1], _failed())
        await self._stop()

    async def _serve(self) -> None:
        while True:
            _, _, variant, job, answer = await self._queue.get()
            outcome: object = _failed()
            try:
                if not answer.done():
                    outcome = await self._attempt(variant, job)
            except Exception:
                # If this loop ended, every later job would wait for ever.
                log.exception("A job for the %s engine went wrong", variant.name)
                await self._stop()
            finally:
                _settle(answer, outcome)
            if job and job.function is decide and outcome is None:
                await self._await_the_roll()

    async def _await_the_roll(self) -> None:
        """Hold reviews back for a moment after "no double", because the same turn's play is asked for next."""
        deadline = time.monotonic() + _ROLL_SECONDS
        while not self._queue.empty() and time.monotonic() < deadline:
            self._queue.put_nowait(first := self._queue.get_nowait())
            if first[0] is not Priority.REVIEW:
                return
            await asyncio.sleep(0.005)

    async def _attempt(self, variant: Variant, job: Job | None) -> object:
        """The job's result or Refusal. A worker that fails is replaced, and asked once more."""
        for attempt in range(_ATTEMPTS):
            try:
                if attempt or not (self._child and self._child.pid):
                    await self._restart()
                if variant in self._unloadable:
                    raise ChildFailed(f"it cannot be loaded: {self._unloadable[variant]}")
                assert self._child
                return await self._child.ask(job, _ANSWER_SECONDS) if job else None
            except Refusal as refusal:
                return refusal
            except ChildFailed as fault:
                log.warning("The %s engine failed in %s: %s", self._engine, variant.name, fault)
        if variant not in self._unloadable or len(self._unloadable) == len(GAMES[self._engine]):
            await self._stop()
        return cannot_run() if variant in self._unloadable else _failed()

    async def _restart(self) -> None:
        await self._stop()
        try:
            self._child = await Child.start("bot.computer.worker", self._engine)
            self._unloadable = await self._child.ask(None, _LOAD_SECONDS)
        except (ChildKilled, ChildTooSlow):
            # That says nothing of whether its engine can run, and a fresh one may do better.
            self._unloadable, self._loaded_at = {}, None
            raise
        except (ChildFailed, OSError) as fault:
            self._unloadable = dict.fromkeys(GAMES[self._engine], str(fault))
        self._loaded_at = time.monotonic()

    async def _stop(self) -> None:
        if self._child:
            await self._child.stop()
            self._child = None


def cannot_run() -> ComputerFailed:
    return ComputerFailed("The computer's engine for this game cannot run on this machine. People can still play it.")


def _failed() -> ComputerFailed:
    return ComputerFailed("The computer could not think just now. Nothing is lost; please try again in a moment.")


def _settle(answer: asyncio.Future[Any], outcome: object) -> None:
    if answer.done():
        return
    if isinstance(outcome, Refusal):
        answer.set_exception(outcome)
    else:
        answer.set_result(outcome)
