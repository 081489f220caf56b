"""The rules of the games. Pure: frozen values, and no input, output or randomness. Time is passed in."""

from .errors import Ambiguous, Illegal, Refusal, Unreadable
from .events import (
    Awarded,
    Beavered,
    Conceded,
    Declined,
    Doubled,
    Ended,
    Event,
    Misplayed,
    Offered,
    Opened,
    Passed,
    Played,
    Resigned,
    Rolled,
    Took,
)
from .match import SINGLE_GAME, Cube, Ending, Game, Match, Phase, Result
from .notation import format_play, format_position, parse_dice, parse_play, parse_position
from .plays import Play, PlayTree, Step, legal_plays
from .position import BAR, CHECKERS, OFF, ROLLS, Dice, Position
from .record import Record
from .referee import apply, replay
from .variant import Variant
from .variants import BACKGAMMON, LONG_NARDY, NARD, NARDSHIR, SPORT_NARDY, TAVLA, VARIANTS

__all__ = [
    "BACKGAMMON",
    "BAR",
    "CHECKERS",
    "LONG_NARDY",
    "NARD",
    "NARDSHIR",
    "OFF",
    "ROLLS",
    "SINGLE_GAME",
    "SPORT_NARDY",
    "TAVLA",
    "VARIANTS",
    "Ambiguous",
    "Awarded",
    "Beavered",
    "Conceded",
    "Cube",
    "Declined",
    "Dice",
    "Doubled",
    "Ended",
    "Ending",
    "Event",
    "Game",
    "Illegal",
    "Match",
    "Misplayed",
    "Offered",
    "Opened",
    "Passed",
    "Phase",
    "Play",
    "PlayTree",
    "Played",
    "Position",
    "Record",
    "Refusal",
    "Resigned",
    "Result",
    "Rolled",
    "Step",
    "Took",
    "Unreadable",
    "Variant",
    "apply",
    "format_play",
    "format_position",
    "legal_plays",
    "parse_dice",
    "parse_play",
    "parse_position",
    "replay",
]
