"""How much memory the bot may use, and giving back what it has finished with."""

import ctypes
import gc
import math
import os
import sys
from contextlib import suppress
from pathlib import Path

_GROUPS = Path("/sys/fs/cgroup")
_M_ARENA_MAX = -8


def memory_limit() -> float:
    """Return the bytes that the machine has, or that its container or service allows. Infinite except on Linux."""
    if sys.platform != "linux":
        return math.inf
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    files = [_GROUPS / "memory.max", _GROUPS / "memory/memory.limit_in_bytes"]
    with suppress(OSError):
        files.append(_GROUPS / Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip() / "memory.max")
    for file in files:
        with suppress(OSError, ValueError):  # With no limit, it holds a word.
            limits.append(int(file.read_text()))
    return min(limits)


def share_one_heap() -> None:
    """Have all threads allocate from one heap. With one each, glibc keeps what one has freed from the others."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Collect all garbage, and give what is free back to the system, which glibc seldom does unasked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
