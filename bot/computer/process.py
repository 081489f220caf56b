"""One engine's worker process: starts it, has it load each game when that is wanted, and replaces it if it fails."""

import asyncio
import logging
import time

from bot.core.children import Child, ChildFailed, ChildKilled, ChildTooSlow
from bot.engine import Refusal, Variant

from .engines import Engine, Job
from .kernel_cache import kernels_are_compiled

log = logging.getLogger(__name__)

_ATTEMPTS = 2
_ANSWER_SECONDS = 30.0
_LOAD_SECONDS = 600.0
"""Compiling for the first time takes a minute or so, and several times that on a small, busy machine."""
_RELOAD_SECONDS = 60.0
_SLOW_SECONDS = 15.0
_STILL_LOADING = "The %s engine is still loading"


class ComputerFailed(Refusal):
    """The engine cannot run here, or failed even after a restart. Nothing was decided, and asking again is safe."""


def cannot_run() -> ComputerFailed:
    return ComputerFailed("The computer's engine for this game cannot run on this machine. People can still play it.")


def could_not_think() -> ComputerFailed:
    return ComputerFailed("The computer could not think just now. Nothing is lost; please try again in a moment.")


class EngineProcess:
    """Runs one job at a time. The process starts with the first, and again with the first after `stop`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.playable: set[Variant] = set()
        """The variants that have loaded, in this process or an earlier one."""
        self.unloadable: dict[Variant, str] = {}
        """Why each variant failed to load when it was last tried."""
        self.is_compiling = False
        self._child: Child | None = None
        self._loaded: set[Variant] = set()
        self._failed_at = 0.0

    @property
    def must_compile(self) -> bool:
        """Whether a new process would have to compile before it could play."""
        return self.engine is Engine.OWN and not kernels_are_compiled()

    def should_load(self, variant: Variant) -> bool:
        """Whether the variant is not loaded, and has not failed to within the last minute."""
        has_just_failed = variant in self.unloadable and time.monotonic() - self._failed_at < _RELOAD_SECONDS
        return variant not in self._loaded and not has_just_failed

    async def run(self, variant: Variant, job: Job | None) -> object:
        """Return the job's result or Refusal, or with no job only load. A worker that fails is replaced once."""
        for _ in range(_ATTEMPTS):
            try:
                if not await self._load(variant):
                    return cannot_run()
                if job is None:
                    return None
                if await self._load(variant) and self._child:  # Again, in case that one compiled and left.
                    return await self._child.ask(job, _ANSWER_SECONDS)
            except Refusal as refusal:
                return refusal
            except ChildFailed as fault:
                log.warning("The %s engine failed in %s: %s", self.engine, variant.name, fault)
                await self.stop()
        return could_not_think()

    async def stop(self) -> None:
        self._loaded.clear()
        if self._child:
            await self._child.stop()
            self._child = None

    async def _load(self, variant: Variant) -> bool:
        """Have the variant loaded, and return whether it can be played. After compiling, the process is stopped."""
        if self._child and not self._child.pid:
            await self.stop()
        if variant in self._loaded:
            return True
        compiles = self.is_compiling = not self._child and self.must_compile
        if compiles:
            log.info("Preparing the computer player. That is done once, and takes up to a few minutes")
        reminder = asyncio.get_running_loop().call_later(_SLOW_SECONDS, log.info, _STILL_LOADING, self.engine)
        try:
            reason = await self._ask_to_load(variant)
        finally:
            reminder.cancel()
            self.is_compiling = False
        if reason:
            log.warning("The %s engine cannot load %s: %s", self.engine, variant.name, reason)
            self.unloadable[variant], self._failed_at = reason, time.monotonic()
            if not self._loaded:
                await self.stop()
            return False
        self._loaded.add(variant)
        self.playable.add(variant)
        self.unloadable.pop(variant, None)
        if compiles and self.must_compile:
            log.warning("The compiled kernels cannot be kept. Set NUMBA_CACHE_DIR to a folder that can be written")
        elif compiles:
            log.info("The computer player is ready")
            await self.stop()  # Compiling leaves it much larger than a fresh one.
        return True

    async def _ask_to_load(self, variant: Variant) -> str | None:
        """Return why the variant does not load, if it does not."""
        try:
            self._child = self._child or await Child.start("bot.computer.worker", self.engine)
            reason: str | None = await self._child.ask(variant, _LOAD_SECONDS)
        except (ChildKilled, ChildTooSlow):
            # That says nothing of whether its engine can run, and a fresh one may do better.
            self.unloadable.pop(variant, None)
            raise
        except (ChildFailed, OSError) as fault:
            await self.stop()
            return str(fault)
        return reason
