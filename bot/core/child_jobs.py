"""Long stretches of Python, such as reading a match file, each in a process of its own.

A thread would hold the interpreter's lock, which a picture gives up and must win back a hundred times.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from bot.engine import Refusal

from .children import Child, ChildTooSlow, serve
from .tasks import PlayerQueues

log = logging.getLogger(__name__)

AT_ONCE = 4
LONGEST_SECONDS = 60
_Result = TypeVar("_Result")


class ChildJobs:
    """Runs a few jobs at once, and only one of each player's."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._queues = PlayerQueues()

    async def run(self, player: str, call: Callable[..., _Result], *arguments: object) -> _Result:
        """Return the result of a module's function, or raise its refusal. Cancelling this ends the process."""
        async with self._queues.turn(player), self._slots:
            try:
                return cast(_Result, await _in_child(call, arguments))
            except ChildTooSlow as slow:
                log.warning("%s was stopped: %s", call.__name__, slow)
                raise Refusal("That took too long, so I stopped it.") from None


async def _in_child(call: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    child = await Child.start(__name__)
    try:
        return await child.ask((call, arguments), LONGEST_SECONDS)
    finally:
        await child.stop()


if __name__ == "__main__":
    serve(lambda job: job[0](*job[1]))
