"""The events that an adapter has in hand, and those that it has already had."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)

_REMEMBERED = 2048


class Inbox:
    def __init__(self) -> None:
        self.in_hand: set[asyncio.Task[None]] = set()
        self._seen: OrderedDict[str, None] = OrderedDict()

    def is_repeat(self, event: str) -> bool:
        """A repeat must get no answer at all, which would take the place of the first.

        What changes a match is also checked in its transaction, which holds across restarts.
        """
        if event in self._seen:
            return True
        self._seen[event] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return False

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self.in_hand.add(task)
        task.add_done_callback(self._finished)
        return task

    async def finish(self) -> None:
        """Wait for the events in hand."""
        if self.in_hand:
            await asyncio.wait(self.in_hand)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self.in_hand.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("An event failed", exc_info=error)
