"""What a match adds to a player's standing besides rating. Entering a result and taking it back both count it here."""

from typing import NamedTuple

from bot.engine import Ending, Match, Result
from storage import Session

from ..matches.finding import games_of
from ..matches.stored import StoredMatch


class Tally(NamedTuple):
    length: int
    """What the formula takes for the match's length. It adds to each player's experience."""
    points: tuple[int, int]
    """By seat, and no more than the match was played to."""
    gammons: tuple[int, int]


async def tally_of(db: Session, stored: StoredMatch, game_number: int) -> Tally:
    """Count a whole match, or with a `game_number` that game of a money session."""
    match, games = stored.match, await games_of(db, stored)
    ends = [game.match.game.result for game in games if game_number in (0, game.match.number)]
    won = [[end for end in ends if end and end.winner == seat] for seat in (0, 1)]
    points = [sum(end.points for end in each) for each in won] if game_number else list(match.score)
    # The first release credited points beyond the length too. Only its matches have no `steps_version`.
    if match.length and stored.steps_version:
        points = [min(each, match.length) for each in points]
    first, second = (sum(_is_gammon(match, end) for end in each) for each in won)
    undrawn = sum(end is None or end.winner is not None for end in ends)
    length = undrawn if match.scoring.rated_by_games else max(match.length, 1)
    return Tally(length, (points[0], points[1]), (first, second))


def _is_gammon(match: Match, result: Result) -> bool:
    return result.value in match.scoring.names and result.ending in (Ending.BORNE_OFF, Ending.RESIGNED)
