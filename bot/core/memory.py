"""Frees memory after a flood of connections, each of which leaves a cycle of references."""

import ctypes
import gc
import sys


def release_memory() -> None:
    """Collect all garbage, and give what is free back to the system, which glibc seldom does unasked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
