"""The computer: opponent and coach, in every game. See docs/computer.md.

    computer = Computer()
    await computer.start()                          # returns at once; the engines load behind it
    await computer.unavailable(variant)             # a Refusal to show before such a game starts, or None
    await computer.status(variant)                  # ready, loading or unavailable; with which engine, and why
    await computer.decide(match, seat, level)       # the Event to apply, or None for "roll"
    await computer.hint(match, asker=name)          # a Hint
    await computer.review(record, progress)         # a Review; store it with `to_json`
    await computer.close()

The engines run in worker processes. Importing this package loads none of them, nor NumPy.
"""

from .advice import Hint
from .client import Computer, EngineStatus, Readiness
from .engines import Engine
from .levels import Level
from .prospects import Chances, CubeAdvice, Prospects, RankedPlay
from .review import Mistake, Moment, Performance, Review
from .supervisor import ComputerFailed

__all__ = [
    "Chances",
    "Computer",
    "ComputerFailed",
    "CubeAdvice",
    "Engine",
    "EngineStatus",
    "Hint",
    "Level",
    "Mistake",
    "Moment",
    "Performance",
    "Prospects",
    "RankedPlay",
    "Readiness",
    "Review",
]
