"""The wins that are celebrated: a mars or its like, and a match."""

from typing import NamedTuple

from bot.engine import SINGLE_GAME, Ending, Match


class Feat(NamedTuple):
    """What sets a win apart."""

    stars: int
    """How many times the stake was won, or 0 for a plain game."""
    cup: bool
    """Whether it won a match."""
    name: str | None
    """The catalogue key of the win's name, such as mars."""


def feat_of(match: Match, *, is_lesson: bool = False) -> Feat | None:
    """Return what is to be celebrated in the game that has just ended.

    A match that was cut short is not, unless it was conceded to its leader.
    """
    result = match.game.result
    if result is None or result.winner is None:
        return None
    was_ahead = match.shown_score[result.winner] > match.shown_score[1 - result.winner]
    if match.cut_short and not (match.cut_short is Ending.CONCEDED and was_ahead):
        return None
    name = match.scoring.names.get(result.value) if result.ending in (Ending.BORNE_OFF, Ending.RESIGNED) else None
    cup = match.is_over and match.length != SINGLE_GAME and not (match.money or is_lesson)
    return Feat(result.value if name else 0, cup, name) if name or cup else None
