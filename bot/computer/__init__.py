"""The computer: opponent and coach, in all four games. See docs/computer.md.

    computer = Computer()
    await computer.start()                          # returns at once; the engines load behind it
    await computer.unavailable(variant)             # a Refusal to show before such a game starts, or None
    await computer.decide(match, seat, level)       # the Event to apply, or None for "roll"
    await computer.hint(match)                      # a Hint
    await computer.review(record, progress)         # a Review; store it with `to_json`
    await computer.close()

The engines run in worker processes. Importing this package loads none of them, nor NumPy.
"""

from .advice import CubeAdvice, Hint
from .client import Computer
from .judge import Chances, Level, Prospects, RankedPlay
from .review import Mistake, Performance, Review
from .supervisor import ComputerFailed

__all__ = [
    "Chances",
    "Computer",
    "ComputerFailed",
    "CubeAdvice",
    "Hint",
    "Level",
    "Mistake",
    "Performance",
    "Prospects",
    "RankedPlay",
    "Review",
]
