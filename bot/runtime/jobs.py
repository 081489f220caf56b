"""Long stretches of Python, such as reading a match file, each in a process of its own.

A thread would hold the interpreter's lock, which a picture gives up and must win back a hundred times.
"""

import asyncio
import copyreg
import pickle
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from bot.engine import Refusal, Variant, parse_variant

from .children import start_child, step_back

_AT_ONCE = 2
_MOST_WAITING = 3
"""For one player."""
_Result = TypeVar("_Result")

# A variant is known by its identity, so it travels by name.
copyreg.pickle(Variant, lambda variant: (parse_variant, (variant.name,)))


class ChildJobs:
    """A player's jobs run one after another, so that nobody can take all the places."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[str] = Counter()

    async def run(self, player: str, call: Callable[..., _Result], *arguments: object) -> _Result:
        """The result of a module's function, or its refusal."""
        if self._waiting[player] >= _MOST_WAITING:
            raise Refusal("That is too fast. Wait a moment, then try again.")
        self._waiting[player] += 1
        try:
            async with self._turns.setdefault(player, asyncio.Lock()), self._places:
                result = await _in_child(call, arguments)
        finally:
            self._waiting -= Counter([player])
        if isinstance(result, Exception):
            raise result
        return cast(_Result, result)


async def _in_child(call: Callable[..., object], arguments: tuple[object, ...]) -> Any:
    job = pickle.dumps((call, arguments))
    child = await start_child(__name__)
    try:
        answer, _ = await child.communicate(job)
    except BaseException:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
        raise
    if child.returncode:
        raise RuntimeError(f"{call.__name__} ended with status {child.returncode}")
    return pickle.loads(answer)


def _serve() -> None:
    call, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = call(*arguments)
    except Refusal as refusal:
        result = refusal
    except Exception as error:
        # Returned and not printed, so that the bot logs it as one line.
        result = RuntimeError(f"{call.__name__} failed: {error!r}")
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    step_back()
    _serve()
