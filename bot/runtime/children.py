"""Child processes for heavy work: they leave the processor to the chats first, and end when the bot does."""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress

_LONGEST_LINE = 1 << 22
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_SECRETS = ("_TOKEN", "_DATABASE", "PGPASSWORD")
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
_NICENESS = 5
_PR_SET_PDEATHSIG = 1


async def start_child(module: str, *arguments: str) -> asyncio.subprocess.Process:
    """Run one of our modules, with pipes for its input and output. It should begin with `step_back`."""
    # A child has no use for the bot's tokens, or its database's password.
    environment = {name: value for name, value in os.environ.items() if not name.endswith(_SECRETS)}
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment | dict.fromkeys(_ONE_THREAD, "1"),
        limit=_LONGEST_LINE,
        creationflags=_LOW_PRIORITY,
    )


def step_back() -> None:
    """In a child: leave the processor to the chats first, and Ctrl-C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(_NICENESS)
    if sys.platform == "linux":
        # A child that is stuck in native code would never notice that its pipes have closed.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
