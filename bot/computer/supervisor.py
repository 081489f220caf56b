"""One worker process and its queue: urgent jobs first, and a fresh process when it dies or hangs."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from enum import IntEnum
from itertools import count
from typing import Any

from bot.engine import Illegal, Refusal, Variant
from bot.runtime.children import start_child

from .engines import GAMES, Engine

log = logging.getLogger(__name__)

_ATTEMPTS = 2
_LOAD_SECONDS = 600.0
"""Compiling for the first time takes a minute or so, and several times that on a small, busy machine."""
_RELOAD_SECONDS = 60.0
_ROLL_SECONDS = 0.1
_STOPPED_FROM_OUTSIDE = (-9, -15)
"""The statuses of a process that was killed, which say nothing about whether its engine can run."""


class ComputerFailed(Refusal):
    """The engine cannot run here, or failed even after a restart. Nothing was decided, and asking again is safe."""


class Urgency(IntEnum):
    TURN = 0
    HINT = 1
    REVIEW = 2


class _Fault(Exception):
    """Why a worker is of no use."""


class _Interrupted(_Fault):
    """The worker was killed, or starved of time. A fresh one may do better."""


Job = dict[str, Any]
"""A request for the worker. An empty one asks only that the engine be loaded."""


class Supervisor:
    """Owns the worker of one engine. The process starts with the first job."""

    def __init__(self, engine: Engine, patience: float) -> None:
        self._engine = engine
        self._patience = patience
        self._queue: asyncio.PriorityQueue[tuple[Urgency, int, Variant, Job, asyncio.Future[Any]]]
        self._queue = asyncio.PriorityQueue()
        self._order = count()
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        self._process: asyncio.subprocess.Process | None = None
        self._unloadable: dict[str, str] = {}
        self._loaded_at: float | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.returncode is None else None

    @property
    def has_loaded(self) -> bool:
        """Whether the latest worker got as far as saying what it can play."""
        return self._loaded_at is not None

    def why_unloadable(self, variant: Variant) -> str | None:
        return self._unloadable.get(variant.name)

    def submit(self, urgency: Urgency, variant: Variant, job: Job) -> asyncio.Future[Any]:
        """The job's result, or a Refusal, once its turn has come. Cancelling it withdraws the job."""
        if self._closed:
            raise _failed()
        self._task = self._task or asyncio.create_task(self._serve(), name=f"computer-{self._engine}")
        answer = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((urgency, next(self._order), variant, job, answer))
        return answer

    def load(self, variant: Variant) -> asyncio.Future[Any]:
        """Start loading. Nobody has to wait for the outcome."""
        answer = self.submit(Urgency.TURN, variant, {})
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        return answer

    async def await_loading(self, variant: Variant, wait: float) -> None:
        """Wait until it is known whether the variant's engine loads. A failure is tried again after a minute."""
        failed = variant.name in self._unloadable
        if self._loaded_at is None or (failed and time.monotonic() - self._loaded_at > _RELOAD_SECONDS):
            await asyncio.wait([self.load(variant)], timeout=wait)

    async def close(self) -> None:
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
            if job.get("task") == "decide" and outcome is None:
                await self._await_the_roll()

    async def _await_the_roll(self) -> None:
        """After "no double" the same turn's play is asked for at once, and a review should not slip in between."""
        deadline = time.monotonic() + _ROLL_SECONDS
        while not self._queue.empty() and time.monotonic() < deadline:
            self._queue.put_nowait(first := self._queue.get_nowait())
            if first[0] is not Urgency.REVIEW:
                return
            await asyncio.sleep(0.005)

    async def _attempt(self, variant: Variant, job: Job) -> object:
        for attempt in range(_ATTEMPTS):
            try:
                if attempt or self.pid is None:
                    await self._restart()
                if variant.name in self._unloadable:
                    raise _Fault(f"it cannot be loaded: {self._unloadable[variant.name]}")
                if not job:
                    return None
                reply = await self._ask(job)
                return Illegal(reply["refusal"], **reply["values"]) if "refusal" in reply else reply["result"]
            except _Fault as fault:
                log.warning("The %s engine failed in %s: %s", self._engine, variant.name, fault)
        if variant.name not in self._unloadable or len(self._unloadable) == len(GAMES[self._engine]):
            await self._stop()
        return cannot_run() if variant.name in self._unloadable else _failed()

    async def _restart(self) -> None:
        await self._stop()
        try:
            self._process = await start_child("bot.computer.worker", self._engine)
            self._unloadable = await self._read(_LOAD_SECONDS)
        except _Interrupted:
            self._unloadable, self._loaded_at = {}, None
            raise
        except (_Fault, OSError) as fault:
            self._unloadable = {variant.name: str(fault) for variant in GAMES[self._engine]}
        self._loaded_at = time.monotonic()

    async def _ask(self, job: Job) -> dict[str, Any]:
        assert self._process and self._process.stdin
        self._process.stdin.write(json.dumps(job).encode() + b"\n")
        reply = await self._read(self._patience)
        if "failure" in reply:
            raise _Fault(reply["failure"])
        return reply

    async def _read(self, seconds: float) -> dict[str, Any]:
        assert self._process and self._process.stdout
        try:
            async with asyncio.timeout(seconds):
                line = await self._process.stdout.readline()
                if not line.endswith(b"\n"):
                    status = await self._process.wait()
                    fault = _Interrupted if status in _STOPPED_FROM_OUTSIDE else _Fault
                    raise fault(f"its process ended with status {status}")
            reply: dict[str, Any] = json.loads(line)
        except TimeoutError:
            raise _Interrupted(f"it gave no answer in {seconds:g} seconds") from None
        except (ValueError, OSError) as error:
            raise _Fault(f"its answer was unreadable: {error}") from None
        return reply

    async def _stop(self) -> None:
        if process := self._process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")
            if process.stdin:
                process.stdin.close()
            self._process = None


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
