"""Work off the event loop, and work that nobody awaits."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")


class Background:
    def __init__(self) -> None:
        self._boards = ThreadPoolExecutor(2, "boards")
        self._tasks: set[asyncio.Task[object]] = set()

    async def quick(self, call: Callable[..., _Result], *arguments: object) -> _Result:
        """Run a few milliseconds of drawing in a thread."""
        return await asyncio.get_running_loop().run_in_executor(self._boards, call, *arguments)

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    @property
    def idle(self) -> bool:
        return not self._tasks

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._boards.shutdown(wait=False, cancel_futures=True)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a background task failed", exc_info=error)
