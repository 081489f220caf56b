"""The computer's three levels. Each variant holds their settings for our own networks."""

from enum import StrEnum

from bot.engine.variant import LevelSettings


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


CUBE_NOISE = {Level.MEDIUM: 0.05, Level.EASY: 0.12}
"""The standard deviation of what the weaker levels add to the equity before a cube decision."""

SAGE_STYLE = LevelSettings(((6, 0.08), (3, 0.03)), noise=(0.06, 0.165), full_spread=0.3)
