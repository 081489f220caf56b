"""The process in which one engine thinks: `python -m bot.computer.worker ENGINE`.

It reads one JSON job a line and writes one answer a line. Its first line says which variants it could not load.
"""

import json
import os
import sys
import threading
import warnings
from contextlib import suppress
from queue import SimpleQueue
from random import Random
from typing import Any

from bot.engine import Refusal, Variant
from bot.engine.codec import dump_event, load_event, load_match
from bot.runtime.children import step_back

from . import advice, wire
from .analysis import examine
from .engines import ENGINES, load_judge
from .judge import Judge, Level


def serve(engine: str) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    # Whatever a library prints must not be taken for an answer.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # BLAS can raise this flag on sound numbers. An answer that really holds a NaN fails below, as it is encoded.
    warnings.filterwarnings("ignore", "invalid value encountered in matmul")
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    judges: dict[Variant, Judge] = {}
    failures = {}
    for variant in ENGINES[engine]:
        try:
            judges[variant] = load_judge(variant)
        except Exception as error:
            failures[variant.name] = _describe(error)
    print(json.dumps(failures), file=answers)
    rng = Random()
    while True:
        try:
            # An engine may answer in NumPy's numbers.
            answer = json.dumps({"result": _work(judges, json.loads(jobs.get()), rng)}, default=float, allow_nan=False)
        except Refusal as refusal:
            answer = json.dumps({"refusal": refusal.template, "values": refusal.values}, default=str)
        except Exception as error:
            answer = json.dumps({"failure": _describe(error)})
        print(answer, file=answers)


def _work(judges: dict[Variant, Judge], job: dict[str, Any], rng: Random) -> object:
    match = load_match(job["match"])
    judge = judges[match.variant]
    match job["task"]:
        case "decide":
            event = advice.decide(judge, match, job["seat"], Level(job["level"]), rng)
            return event and dump_event(event)
        case "choose":
            advice.require_playable(match)
            return wire.dump_play(judge.choose(match, Level(job["level"]), rng))
        case "hint":
            return wire.dump_hint(advice.hint(judge, match, job["count"]))
        case _:
            return wire.dump_finding(examine(judge, match, load_event(job["event"])))


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The input ends when the parent does, however that happens, and then so does this process."""
    for line in sys.stdin.buffer:
        jobs.put(line)
    os._exit(0)


def _describe(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


if __name__ == "__main__":
    step_back()
    with suppress(BrokenPipeError):
        serve(sys.argv[1])
    os._exit(0)
