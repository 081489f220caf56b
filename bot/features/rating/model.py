"""The FIBS rating formula, and what a result adds to a player's totals."""

import math
from typing import NamedTuple

from bot.engine import Ending, Match, Result
from bot.features.match.actions.queries import games_of
from bot.features.match.model.stored import StoredMatch
from storage import Session

START = 1500.0
COMPUTER_RATINGS = {"easy": 1200.0, "medium": 1600.0, "hard": 2000.0}
"""The levels' fixed ratings. Each level has a table of its own, so these only set its scale."""


def rating_change(rating: float, experience: int, opponent: float, length: int, *, won: bool) -> float:
    """The change of a player's rating by a match of this length. `experience` is from before the match."""
    root = math.sqrt(length)
    chance = 1 / (10 ** ((opponent - rating) * root / 2000) + 1)
    weight = max(1, 5 - (experience + length) / 100)
    return 4 * weight * root * (won - chance)


def has_barely_begun(stored: StoredMatch) -> bool:
    """Whether a player has yet to choose a play, and neither a double was answered nor an earlier game decided.

    Each game of a money session is judged alone.
    """
    match, game = stored.match, stored.match.game
    has_earlier_game = not match.money and (match.number > 1 or stored.between_games)
    was_passed = game.result is not None and game.result.ending is Ending.PASSED
    cube_was_used = was_passed or game.cube.owner is not None
    has_moves = stored.reported or all(seat.has_moved for seat in stored.seats)
    return not (has_earlier_game or cube_was_used or has_moves)


class Tally(NamedTuple):
    """What one result adds to its players' totals."""

    length: int
    """What the formula takes for the match's length. It adds to each player's experience."""
    points: tuple[int, int]
    """By seat, and no more than the match was played to."""
    gammons: tuple[int, int]
    reported: bool


async def tally_of(db: Session, stored: StoredMatch, game_number: int) -> Tally:
    """Count a whole match, or with a `game_number` that game of a money session."""
    match, games = stored.match, await games_of(db, stored)
    ends = [game.match.game.result for game in games if game_number in (0, game.match.number)]
    won = [[end for end in ends if end and end.winner == seat] for seat in (0, 1)]
    points = [sum(end.points for end in each) for each in won] if game_number else list(match.score)
    # Matches of schema 1, which have no `steps_version`, were credited points beyond the length too.
    if match.length and stored.steps_version:
        points = [min(each, match.length) for each in points]
    first, second = (sum(_is_gammon(match, end) for end in each) for each in won)
    undrawn = sum(end is None or end.winner is not None for end in ends)
    length = undrawn if match.scoring.rated_by_games else max(match.length, 1)
    return Tally(length, (points[0], points[1]), (first, second), stored.reported)


def _is_gammon(match: Match, result: Result) -> bool:
    return result.value in match.scoring.names and result.ending in (Ending.BORNE_OFF, Ending.RESIGNED)
