"""The words beside position text: its game, its dice, and the cube and the score where they matter."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.engine import (
    Cube,
    Game,
    Illegal,
    Match,
    Phase,
    Position,
    Variant,
    format_position,
)
from bot.engine.match import check_length
from bot.i18n.words import find_variant

from .setting import set_up

_ROLL = re.compile(r"[0-9](?:[-, ]|, | - )?[0-9]")
_SETTING = re.compile(
    r"match=(?P<length>[0-9]{1,3})|score=(?P<score>[0-9]{1,3}-[0-9]{1,3})"
    r"|(?P<cube>(?:my|their)-cube=(?:2|4|8|16|32|64))|(?P<crawford>crawford)|(?P<doubled>doubled)"
)
_LONGEST_NAME = 3


class Words(NamedTuple):
    games: set[Variant]
    rolls: list[str]
    settings: dict[str, str]
    rest: str
    """Whatever is none of these."""


def sort_words(text: str) -> Words:
    games, rolls, rest = set(), [], []
    settings: dict[str, str] = {}
    words = text.split()
    while words:
        for width in range(min(_LONGEST_NAME, len(words)), 0, -1):
            phrase = " ".join(words[:width]).rstrip(",")
            if variant := find_variant(phrase.rstrip(":")):
                games.add(variant)
                break
            if _ROLL.fullmatch(phrase):
                rolls.append(phrase)
                break
        else:
            if setting := _SETTING.fullmatch(phrase.lower()):
                settings |= {name: value for name, value in setting.groupdict().items() if value}
            else:
                rest.append(words[0])
        del words[:width]
    return Words(games, rolls, settings, " ".join(rest))


def match_at(variant: Variant, position: Position, settings: Mapping[str, str]) -> Match:
    """Seat 0 is to roll, or has doubled."""
    length = int(settings.get("length", 0))
    if length:
        check_length(variant, length)
    if not variant.has_cube and settings.keys() & {"cube", "crawford", "doubled"}:
        raise Illegal("This game is played without the cube.")
    owner, _, value = settings.get("cube", "").partition("-cube=")
    cube = Cube(int(value), int(owner == "their")) if value else Cube()
    phase = Phase.DOUBLED if "doubled" in settings else Phase.ROLL
    mine, theirs = map(int, settings.get("score", "0-0").split("-"))
    return set_up(variant, Game(position, 0, phase, cube=cube, crawford="crawford" in settings), length, (mine, theirs))


def write_with_words(match: Match) -> str:
    game = match.game
    words = [match.variant.name, format_position(game.position)]
    if game.dice:
        words.append("{}-{}".format(*game.dice))
    if match.length:
        words += [f"match={match.length}", f"score={match.score[game.mover]}-{match.score[1 - game.mover]}"]
    if game.cube.owner is not None:
        words.append(f"{'my' if game.cube.owner == game.mover else 'their'}-cube={game.cube.value}")
    return " ".join(words + ["crawford"] * game.crawford + ["doubled"] * (game.phase is Phase.DOUBLED))
