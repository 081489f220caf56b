"""The process in which one engine thinks: `python -m bot.computer.worker ENGINE`.

It reads one JSON job a line and writes one answer a line. Its first line says which variants it could not load.
"""

import json
import os
import sys
import warnings
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any

from bot.engine import Refusal, Variant
from bot.engine.codec import dump_event, load_event, load_match
from bot.engine.plays import play_tree
from bot.runtime.children import step_back

from . import advice, wire
from .analysis import examine
from .codec import dump_play
from .engines import GAMES, Engine, load_judge
from .levels import Level

if TYPE_CHECKING:  # It needs NumPy, whose absence is one of the failures to report.
    from .judge import Judge


def serve(engine: Engine) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    # Whatever a library prints must not be taken for an answer.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # BLAS can raise this flag on sound numbers. An answer that really holds a NaN fails below, as it is encoded.
    warnings.filterwarnings("ignore", "invalid value encountered in matmul")
    judges: dict[Variant, Judge] = {}
    failures = {}
    for variant in GAMES[engine]:
        try:
            judges[variant] = load_judge(variant, engine)
        except Exception as error:
            failures[variant.name] = _describe(error)
    print(json.dumps(failures), file=answers)
    rng = Random()
    # The input ends when the parent does, however that happens. No other thread may wait on it: on Windows that
    # would deadlock the loading of NumPy's libraries.
    for job in sys.stdin.buffer:
        try:
            # An engine may answer in NumPy's numbers.
            answer = json.dumps({"result": _work(judges, json.loads(job), rng)}, default=float, allow_nan=False)
        except Refusal as refusal:
            answer = json.dumps({"refusal": refusal.template, "values": refusal.values}, default=str)
        except Exception as error:
            answer = json.dumps({"failure": _describe(error)})
        print(answer, file=answers)
        play_tree.cache_clear()  # The next job is another turn, and the kept ones would come to 50 MB.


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


def _describe(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return f"the package {error.name} is not installed, and may have no build for this machine"
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


if __name__ == "__main__":
    step_back()
    with suppress(BrokenPipeError):
        serve(Engine(sys.argv[1]))
    os._exit(0)
