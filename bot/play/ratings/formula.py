"""The FIBS rating formula."""

import math

START = 1500.0
COMPUTER_RATINGS = {"easy": 1200.0, "medium": 1600.0, "hard": 2000.0}
"""Fixed by convention. Each level has a table of its own, so these only set its scale."""


def rating_change(rating: float, experience: int, opponent: float, length: int, *, won: bool) -> float:
    """What a match of this length does to a player's rating. `experience` is from before it."""
    root = math.sqrt(length)
    chance = 1 / (10 ** ((opponent - rating) * root / 2000) + 1)
    weight = max(1, 5 - (experience + length) / 100)
    return 4 * weight * root * (won - chance)
