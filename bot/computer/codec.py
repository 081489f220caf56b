"""Plays and prospects as JSON values. Stored reviews depend on this form."""

from typing import Any

from bot.engine import Play, Position, Step

from .prospects import Chances, Prospects, RankedPlay


def dump_play(play: Play) -> list[Any]:
    return [play.steps, *play.result[:2], sorted(play.result.mover_pins), sorted(play.result.opponent_pins)]


def load_play(data: list[Any]) -> Play:
    steps, mover, opponent, mover_pins, opponent_pins = data
    result = Position(tuple(mover), tuple(opponent), frozenset(mover_pins), frozenset(opponent_pins))
    return Play(tuple(Step(*step) for step in steps), result)


def load_prospects(data: list[Any]) -> Prospects:
    equity, chances, match_win = data
    return Prospects(equity, Chances(*chances), match_win)


def dump_ranked(ranked: RankedPlay) -> list[Any]:
    return [dump_play(ranked.play), ranked.prospects]


def load_ranked(data: list[Any]) -> RankedPlay:
    play, prospects = data
    return RankedPlay(load_play(play), load_prospects(prospects))
