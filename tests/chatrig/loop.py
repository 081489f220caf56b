"""An event loop on a thread of its own, so that a test can be a plain sequence of blocking calls."""

import asyncio
import threading

from tests.patience import PATIENCE


class LoopThread:
    def __enter__(self):
        started = threading.Event()

        async def main():
            self.loop, self._finished = asyncio.get_running_loop(), asyncio.Event()
            started.set()
            await self._finished.wait()

        self.thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
        self.thread.start()
        started.wait()
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self._finished.set)
        self.thread.join(30)

    def start(self, coroutine):
        """Returns a concurrent future."""
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)

    def run(self, coroutine, timeout=PATIENCE):
        return self.start(coroutine).result(timeout)
