"""Tasks that nobody awaits. The event loop would neither keep them alive nor report their failures in time."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")


class Tasks:
    def __init__(self, kind: str) -> None:
        """`kind` names one of them in the log."""
        self.in_hand: set[asyncio.Task[Any]] = set()
        self._kind = kind

    def start(self, work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        task = asyncio.create_task(work)
        self.in_hand.add(task)
        task.add_done_callback(self._finished)
        return task

    async def finish(self) -> None:
        """Wait for those in hand."""
        if self.in_hand:
            await asyncio.wait(self.in_hand)

    def cancel(self) -> None:
        for task in self.in_hand:
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self.in_hand.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s failed", self._kind, exc_info=error)
