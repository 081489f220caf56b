"""A few milliseconds of work off the event loop, such as drawing a picture."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

# More threads would only take the interpreter's lock from each other.
_POOL = ThreadPoolExecutor(2, "pictures")


async def in_thread(call: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_POOL, call, *arguments)
