"""Work off the event loop, and work that nobody awaits."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from .tasks import Tasks

_Result = TypeVar("_Result")


class Background:
    def __init__(self) -> None:
        self._boards = ThreadPoolExecutor(2, "boards")
        self._tasks = Tasks("a background task")

    async def quick(self, call: Callable[..., _Result], *arguments: object) -> _Result:
        """Run a few milliseconds of drawing in a thread."""
        return await asyncio.get_running_loop().run_in_executor(self._boards, call, *arguments)

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self._tasks.start(work)

    @property
    def idle(self) -> bool:
        return not self._tasks.in_hand

    async def close(self) -> None:
        self._tasks.cancel()
        await self._tasks.finish()
        self._boards.shutdown(wait=False, cancel_futures=True)
