"""Child processes for heavy work: they leave the processor to the chats first, and end when the bot does.

The parent holds a `Child`, whose module calls `serve`. Requests and answers are pickles, each after its length.
"""

import asyncio
import copyreg
import ctypes
import os
import pickle
import signal
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, Self

from bot.engine import VARIANTS, Refusal, Variant

_LENGTH = struct.Struct("!I")
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_SECRETS = ("_TOKEN", "_DATABASE", "_SECRET", "_PROXY", "PGPASSWORD")
_LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
_NICENESS = 5
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_PR_SET_PDEATHSIG = 1
_KILLED = (-9, -15)


def _variant(name: str) -> Variant:
    return VARIANTS[name]


# A variant is known by its identity, so it travels by name.
copyreg.pickle(Variant, lambda variant: (_variant, (variant.name,)))


class ChildFailed(Exception):
    """A child gave no answer, and should now be stopped."""


class ChildKilled(ChildFailed):
    """A child was ended from outside, which says nothing of its work."""


class ChildTooSlow(ChildFailed):
    """A child's time ran out."""


class Child:
    """The parent's end of one child process."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @classmethod
    async def start(cls, module: str, *arguments: str) -> Self:
        """Run one of our modules. It is given none of the bot's tokens or passwords."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module, *arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment_without_secrets() | dict.fromkeys(_ONE_THREAD, "1"),
            creationflags=_LOW_PRIORITY,
        )
        return cls(process)

    @property
    def pid(self) -> int | None:
        """Its process id, or None once it has ended."""
        return self._process.pid if self._process.returncode is None else None

    async def ask(self, request: object, seconds: float) -> Any:
        """Send a request and return its answer. Raises its Refusal, or ChildFailed."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(_framed(request))
        try:
            async with asyncio.timeout(seconds):
                try:
                    (length,) = _LENGTH.unpack(await self._process.stdout.readexactly(_LENGTH.size))
                    answer = pickle.loads(await self._process.stdout.readexactly(length))
                except asyncio.IncompleteReadError:
                    status = await self._process.wait()
                    failure = ChildKilled if status in _KILLED else ChildFailed
                    raise failure(f"its process ended with status {status}") from None
        except TimeoutError:
            raise ChildTooSlow(f"it gave no answer in {seconds:g} seconds") from None
        except (pickle.UnpicklingError, OSError) as error:
            raise ChildFailed(f"its answer was unreadable: {error}") from None
        if isinstance(answer, Refusal):
            raise answer
        if isinstance(answer, RuntimeError):
            raise ChildFailed(*answer.args)
        return answer

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate(b"")
        if self._process.stdin:
            self._process.stdin.close()


def serve(answer: Callable[[Any], object]) -> NoReturn:
    """In a child: answer the parent's requests until the parent ends."""
    _lower_priority()
    end_with_parent()
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a library prints must not be taken for an answer.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # No other thread may wait on the input: on Windows that would deadlock the loading of NumPy's libraries.
    with suppress(BrokenPipeError):
        while header := requests.read(_LENGTH.size):
            request = requests.read(*_LENGTH.unpack(header))
            try:
                reply = _framed(answer(pickle.loads(request)))
            except Refusal as refusal:
                reply = _framed(refusal)
            except Exception as error:
                # Returned and not printed, so that the bot logs it as one line.
                reply = _framed(RuntimeError(describe(error)))
            answers.write(reply)
            answers.flush()
    os._exit(0)


def describe(error: Exception) -> str:
    """Return one line about a child's error, for the host."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"the package {error.name} is not installed, and may have no build for this machine"
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def environment_without_secrets() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.endswith(_SECRETS)}


def end_with_parent() -> None:
    """In a child on Linux: be killed when the parent ends, since one that is stuck would never notice."""
    if _LIBC:
        _LIBC.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return _LENGTH.pack(len(data)) + data


def _lower_priority() -> None:
    """Leave the processor to the chats first, and Ctrl-C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(_NICENESS)
