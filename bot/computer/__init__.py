"""The computer: opponent and coach in every game. `Computer` is the way in. See docs/contributors/computer.md.

The engines run in worker processes. Importing this package loads none of them, nor NumPy.
"""

from .advice import Hint
from .client import Computer, EngineStatus, Readiness
from .engines import Engine, Level
from .process import ComputerFailed
from .prospects import Chances, CubeAdvice, Prospects, RankedPlay
from .review import Mistake, Moment, Performance, Review
from .rollouts import Rollout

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
    "Rollout",
]
