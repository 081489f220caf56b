"""The process in which one engine thinks: `python -m bot.computer.worker ENGINE`.

An empty job asks it to load its engine, and to say which variants it could not load.
"""

import json
import sys
import warnings
from random import Random
from typing import TYPE_CHECKING, Any

from bot.engine import Variant
from bot.engine.codec import dump_event, load_event, load_match
from bot.engine.plays import play_tree
from bot.runtime.children import describe, serve

from . import advice, wire
from .analysis import examine
from .codec import dump_play
from .engines import GAMES, Engine, load_judge
from .levels import Level

if TYPE_CHECKING:  # It needs NumPy, whose absence is one of the failures to report.
    from .judge import Judge


class _Worker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._judges: dict[Variant, Judge] = {}
        self._rng = Random()

    def answer(self, job: dict[str, Any]) -> object:
        if not job:
            return self._load()
        try:
            # Through JSON, which makes NumPy's numbers plain and refuses a NaN.
            return json.loads(json.dumps(_work(self._judges, job, self._rng), default=float, allow_nan=False))
        finally:
            play_tree.cache_clear()  # The next job is another turn, and the kept ones would come to 50 MB.

    def _load(self) -> dict[str, str]:
        failures = {}
        for variant in GAMES[self._engine]:
            try:
                self._judges[variant] = load_judge(variant, self._engine)
            except Exception as error:
                failures[variant.name] = describe(error)
        return failures


def _work(judges: dict[Variant, "Judge"], job: dict[str, Any], rng: Random) -> object:
    match = load_match(job["match"])
    judge = judges[match.variant]
    match job["task"]:
        case "decide":
            event = advice.decide(judge, match, job["seat"], Level(job["level"]), rng)
            return event and dump_event(event)
        case "choose":
            advice.require_playable(match)
            return dump_play(judge.choose(match, Level(job["level"]), rng))
        case "hint":
            return wire.dump_hint(advice.hint(judge, match, job["count"]))
        case _:
            return wire.dump_finding(examine(judge, match, load_event(job["event"])))


if __name__ == "__main__":
    # BLAS can raise this flag on sound numbers. An answer that really holds a NaN fails as it is encoded.
    warnings.filterwarnings("ignore", "invalid value encountered in matmul")
    serve(_Worker(Engine(sys.argv[1])).answer)
