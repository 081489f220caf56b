"""Keeps the garbage collector out of the players' way."""

import ctypes
import gc
import sys
import time
from collections.abc import Callable

_EAGER = (10_000, 1, 1)
"""Few collections of young objects, or nearly every tap would start one. Then the old ones' turn must come sooner."""
_RESTING = (*_EAGER[:2], 1_000_000)
_REST = 600
"""A full collection stops all play: for half a second, with 1,000 busy matches. It rests this many times as long."""


class Pacer:
    """A callback of the collector's, which spaces its full collections by what they cost."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began = self._rested_at = 0.0

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        now = self._clock()
        if phase == "start":
            self._began = now
            return
        if info["generation"] == len(_EAGER) - 1:
            self._rested_at = now + _REST * (now - self._began)
        gc.set_threshold(*(_RESTING if now < self._rested_at else _EAGER))


def release_memory() -> None:
    """Collect all garbage, and give what is free back to the system, which glibc seldom does unasked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def pace() -> None:
    """Call it once the libraries are loaded. They last as long as the process, so they are never searched."""
    gc.freeze()
    gc.set_threshold(*_EAGER)
    gc.callbacks.append(Pacer())
