"""The answers of a worker as JSON values. Both ends are one version of the code, and none of this is stored."""

from typing import Any

from bot.engine import Play, Position, Step
from bot.engine.codec import dump_event, dump_match, load_event, load_match

from .advice import CubeAdvice, Hint
from .analysis import Finding
from .judge import Chances, Prospects, RankedPlay


def dump_play(play: Play) -> list[Any]:
    return [play.steps, *play.result[:2], sorted(play.result.mover_pins), sorted(play.result.opponent_pins)]


def load_play(data: list[Any]) -> Play:
    steps, mover, opponent, mover_pins, opponent_pins = data
    result = Position(tuple(mover), tuple(opponent), frozenset(mover_pins), frozenset(opponent_pins))
    return Play(tuple(Step(*step) for step in steps), result)


def dump_hint(hint: Hint) -> list[Any]:
    plays = [[dump_play(play), prospects] for play, prospects in hint.plays]
    return [hint.best and dump_event(hint.best), hint.prospects, plays, hint.cube]


def load_hint(data: list[Any]) -> Hint:
    best, prospects, plays, cube = data
    ranked = tuple(RankedPlay(load_play(play), _prospects(after)) for play, after in plays)
    return Hint(best and load_event(best), _prospects(prospects), ranked, cube and CubeAdvice(*cube))


def dump_finding(finding: Finding) -> list[Any]:
    after, loss, best, luck, chances = finding
    return [dump_match(after), loss, best and dump_event(best), luck, chances]


def load_finding(data: list[Any]) -> Finding:
    after, loss, best, luck, chances = data
    return Finding(load_match(after), loss, best and load_event(best), luck, chances)


def _prospects(data: list[Any]) -> Prospects:
    equity, chances, match_win = data
    return Prospects(equity, Chances(*chances), match_win)
