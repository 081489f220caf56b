"""An event loop that skips its waits, so that minutes of an allowance pass exactly, and in no time."""

import asyncio
import math
import selectors
from unittest import mock

import aiosqlite


class _Skipping(selectors.DefaultSelector):
    now = 1000.0
    in_threads = 0

    def select(self, timeout=None):
        if self.in_threads or timeout is None:
            return super().select(None if timeout is None else min(timeout, 0.01))
        self.now += timeout
        return super().select(0)

    def back(self, _=None):
        self.in_threads -= 1


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, skipping):
        super().__init__(skipping)
        self.skipping = skipping

    def time(self):
        return self.skipping.now

    def call_at(self, when, *call, **named):
        """A wait too short for a float still moves the clock, or a rate limiter would wait for it for ever."""
        return super().call_at(math.nextafter(when, math.inf) if when == self.time() else when, *call, **named)

    def run_in_executor(self, *call):
        self.skipping.in_threads += 1
        future = super().run_in_executor(*call)
        future.add_done_callback(self.skipping.back)
        return future


def run_hurried(coroutine):
    """Its clock stands still while anything is being worked out, on the loop or in a thread."""
    skipping, execute = _Skipping(), aiosqlite.Connection._execute

    async def counted(*call, **named):
        skipping.in_threads += 1
        try:
            return await execute(*call, **named)
        finally:
            skipping.back()

    with (
        mock.patch.object(aiosqlite.Connection, "_execute", counted),
        asyncio.Runner(loop_factory=lambda: _Loop(skipping)) as runner,
    ):
        return runner.run(coroutine)
