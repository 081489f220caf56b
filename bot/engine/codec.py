"""Matches, events, clocks and refusals as JSON values, for the database and for the computer's process.

Stored games depend on this form. A change needs a new FORMAT, and the old one must still be read.
"""

from typing import Any

from .clock import Clock, Decision, TimeControl
from .errors import Refusal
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
from .match import Cube, Ending, Game, Match, Phase, Result
from .plays import Step
from .position import BAR, CHECKERS, Position
from .variants import VARIANTS

FORMAT = 2
_FLAGS = ("money", "ended", "jacoby", "beavers")
"""The fields of a match that format 1 lacks."""

_EVENTS: dict[str, type[Event]] = {
    "opened": Opened,
    "rolled": Rolled,
    "played": Played,
    "doubled": Doubled,
    "beavered": Beavered,
    "took": Took,
    "passed": Passed,
    "offered": Offered,
    "declined": Declined,
    "resigned": Resigned,
    "conceded": Conceded,
    "ended": Ended,
    "misplayed": Misplayed,
    "awarded": Awarded,
}
_KINDS = {event: kind for kind, event in _EVENTS.items()}


def dump_event(event: Event) -> list[Any]:
    """An event as a list: its kind, then its fields in order."""
    if isinstance(event, Misplayed):
        return ["misplayed", event.seat, [*event.result[:2], *map(sorted, event.result[2:])]]
    return [_KINDS[type(event)], *(getattr(event, name) for name in event.__match_args__)]


def load_event(data: list[Any]) -> Event:
    kind, *fields = data
    if kind == "played":
        fields[-1] = _steps(fields[-1])
    elif kind == "misplayed":
        mover, opponent, *pins = fields[-1]
        fields[-1] = Position(tuple(mover), tuple(opponent), *map(frozenset, pins))
    elif kind in ("opened", "rolled"):
        fields[-1] = tuple(fields[-1])
    return _EVENTS[kind](*fields)


def dump_match(match: Match) -> dict[str, Any]:
    game = match.game
    return {
        "format": FORMAT,
        "variant": match.variant.name,
        "length": match.length,
        "score": match.score,
        "number": match.number,
        "turn": match.turn,
        "crawford_played": match.crawford_played,
        "winner": match.winner,
        "unlimited_cube": match.unlimited_cube,
        "flags": [flag for flag in _FLAGS if getattr(match, flag)],
        "sides": game.position[:2],
        "pins": [sorted(game.position.mover_pins), sorted(game.position.opponent_pins)],
        "mover": game.mover,
        "phase": game.phase.value,
        "dice": game.dice,
        "steps": game.steps,
        "cube": game.cube,
        "crawford": game.crawford,
        "offer": game.offer and [game.offer.seat, game.offer.value],
        "offered": sorted(game.offered),
        "result": game.result,
    }


def load_match(data: dict[str, Any]) -> Match:
    """The match that `dump_match` wrote, in any format. Raises ValueError, LookupError or TypeError otherwise."""
    if data["format"] not in (1, FORMAT):
        raise ValueError(f"unknown match format {data['format']!r}")
    mover, opponent = map(tuple, data["sides"])
    if any(len(side) != BAR + 1 or sum(side) != CHECKERS for side in (mover, opponent)):
        raise ValueError("a side does not have 15 checkers")
    result = data["result"]
    game = Game(
        Position(mover, opponent, *map(frozenset, data["pins"])),
        data["mover"],
        Phase(data["phase"]),
        data["dice"] and tuple(data["dice"]),
        _steps(data["steps"]),
        Cube(*data["cube"]),
        data["crawford"],
        data["offer"] and Offered(*data["offer"]),
        frozenset(data["offered"]),
        result and Result(result[0], result[1], result[2], Ending(result[3])),
    )
    return Match(
        VARIANTS[data["variant"]],
        data["length"],
        game,
        tuple(data["score"]),
        data["number"],
        data["turn"],
        data["crawford_played"],
        data["winner"],
        data["unlimited_cube"],
        **{flag: flag in data.get("flags", ()) for flag in _FLAGS},
    )


def dump_clock(clock: Clock) -> list[Any]:
    return [clock.control, clock.banks, clock.game, clock.decision, clock.delay, clock.since]


def load_clock(data: list[Any]) -> Clock:
    control, banks, game, decision, delay, since = data
    return Clock(TimeControl(*control), tuple(banks), game, decision and Decision(*decision), delay, since)


def dump_refusal(refusal: Refusal) -> list[Any]:
    """A refusal as its template and values, so that it can be translated later. Each is a text, number or refusal."""
    values = refusal.values.items()
    return [refusal.template, {name: dump_refusal(v) if isinstance(v, Refusal) else v for name, v in values}]


def load_refusal(data: list[Any]) -> Refusal:
    template, values = data
    return Refusal(template, **{name: load_refusal(v) if isinstance(v, list) else v for name, v in values.items()})


def _steps(data: list[list[Any]]) -> tuple[Step, ...]:
    return tuple(Step(*step) for step in data)
