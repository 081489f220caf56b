"""The process in which one engine runs: `python -m bot.computer.worker ENGINE`."""

import sys
import warnings
from typing import TYPE_CHECKING

from bot.core.children import describe, serve
from bot.core.memory import release_memory
from bot.engine import Variant
from bot.engine.plays import play_tree

from .engines import Engine, Job, load_judge

if TYPE_CHECKING:  # It needs NumPy, whose absence is one of the failures to report.
    from bot.computer.judge import Judge


class _Worker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._judges: dict[Variant, Judge] = {}

    def answer(self, job: Job | Variant) -> object:
        """Run a job. Given a variant, load its judge instead."""
        if isinstance(job, Variant):
            return self._load(job)
        try:
            return job.function(self._judges[job.match.variant], job.match, *job.arguments)
        finally:
            play_tree.cache_clear()  # The next job is another turn, and the cache would grow to 50 MB.

    def _load(self, variant: Variant) -> str | None:
        """Load a variant's judge. Returns why that failed, if it did."""
        try:
            self._judges[variant] = load_judge(variant, self._engine)
        except Exception as error:
            return describe(error)
        release_memory()  # Working out the bear-off tables takes several times the memory that they keep.
        return None


if __name__ == "__main__":
    # BLAS can raise this flag on sound numbers. A real NaN is caught by `Stakes.equities`.
    warnings.filterwarnings("ignore", "invalid value encountered in matmul")
    serve(_Worker(Engine(sys.argv[1])).answer)
