"""Reviewing a match one event at a time, so that a live turn never waits long behind it."""

from typing import NamedTuple, cast

from bot.engine import (
    BACKGAMMON,
    ROLLS,
    Doubled,
    Event,
    Match,
    Opened,
    Passed,
    Phase,
    Play,
    Played,
    Record,
    Rolled,
    Took,
    apply,
)
from bot.engine.record import resumed
from bot.engine.referee import with_game
from bot.formats import move_numbers

from .advice import CubeJudge, cube_action, cube_is_live
from .judge import Judge, Prospects
from .review import BLUNDER, ERROR, Mistake, Performance, Review

KEPT_MISTAKES = 30
_NO_CHOICE = 0.001
_OBVIOUS = 0.2


class Finding(NamedTuple):
    """What one event showed. The decision and the luck are those of the seat that acted."""

    after: Match
    loss: float | None = None
    """The equity lost, or None if this was no decision."""
    best: Event | None = None
    luck: float = 0.0
    chances: float | None = None
    """Seat 0's, where the event adds a point to the curve."""


def examine(judge: Judge, match: Match, event: Event) -> Finding:
    """Judge an event in the state before it."""
    after = apply(resumed(match) if isinstance(event, Opened) else match, event)
    finding = Finding(after)
    match event:
        case Opened() if after.game.phase is not Phase.OPENING:
            finding = _opening(judge, after)
        case Rolled():
            if cube_is_live(match):
                finding = _cube(cast(CubeJudge, judge), match, event, after)
            finding = finding._replace(luck=judge.luck(after))
        case Doubled() | Took() | Passed():
            finding = _cube(cast(CubeJudge, judge), match, event, after)
        case Played():
            finding = _play(judge, match, event, after)
    if after.game.phase is Phase.OVER:
        return finding._replace(chances=_after_game(judge, after))
    return finding


def _for_first_seat(match: Match, prospects: Prospects) -> float:
    drawn = 0.0 if match.length else prospects.chances.draw
    return prospects.match_win + drawn / 2 if match.game.mover == 0 else 1 - prospects.match_win - drawn / 2


def _before_throw(judge: Judge, match: Match) -> float:
    """Seat 0's chances at the start of a game, which either seat may begin."""
    starts = [with_game(match, mover=seat, phase=Phase.ROLL, dice=None) for seat in (0, 1)]
    return sum(_for_first_seat(start, judge.prospects(start)) for start in starts) / 2


def _after_game(judge: Judge, match: Match) -> float:
    if match.is_over:
        return 0.5 if match.winner is None else float(match.winner == 0)
    return _before_throw(judge, apply(match, Opened((1, 1))))


def _opening(judge: Judge, after: Match) -> Finding:
    luck = 0.0
    if after.game.phase is Phase.MOVE:
        # An opening roll is never a double, so it is measured against the 15 others.
        others = [judge.luck(with_game(after, dice=dice)) for dice in ROLLS if dice[0] != dice[1]]
        luck = judge.luck(after) - sum(others) / len(others)
    return Finding(after, luck=luck, chances=_before_throw(judge, after))


def _play(judge: Judge, match: Match, event: Played, after: Match) -> Finding:
    result = after.game.position.flipped()
    ranked = judge.rank(match, Play(event.steps, result))
    best = ranked[0]
    made = next(candidate for candidate in ranked if candidate.play.result == result)
    chances = _for_first_seat(match, made.prospects)
    if best.prospects.equity - min(candidate.prospects.equity for candidate in ranked) < _NO_CHOICE:
        return Finding(after, chances=chances)
    loss = max(best.prospects.equity - made.prospects.equity, 0.0)
    return Finding(after, loss, Played(event.seat, best.play.steps), chances=chances)


def _cube(judge: CubeJudge, match: Match, event: Event, after: Match) -> Finding:
    cube = judge.cube(match)
    match event:
        case Doubled():
            loss = cube.no_double - cube.doubled
        case Took():
            loss = cube.double_take - cube.double_pass
        case Passed():
            loss = cube.double_pass - cube.double_take
        case _:
            loss = cube.doubled - cube.no_double
            if loss <= -_OBVIOUS:
                return Finding(after)
    return Finding(after, max(loss, 0.0), cube_action(match, cube))


class Tally:
    """Gathers the findings of a record's events, in order, into its review."""

    def __init__(self, record: Record) -> None:
        self.match = record.start
        """The state before the next event."""
        self._record = record
        self._moves = move_numbers(record)
        self._players = [Performance(), Performance()]
        self._chances: dict[int, list[float]] = {}
        self._mistakes: list[Mistake] = []

    def add(self, index: int, finding: Finding) -> None:
        event, before, self.match = self._record.events[index], self.match, finding.after
        seat = finding.after.game.mover if isinstance(event, Opened) else event.seat
        totals = Performance(luck=finding.luck)
        if (loss := finding.loss) is not None:
            counts = (1, loss, 0, 0.0) if isinstance(event, Played) else (0, 0.0, 1, loss)
            totals = Performance(*counts, int(loss > ERROR), int(loss > BLUNDER), finding.luck)
            if loss > ERROR:
                made = None if isinstance(event, Rolled) else event
                self._mistakes.append(
                    Mistake(index, before.number, self._moves[index], before, made, finding.best, loss)
                )
                self._mistakes.sort(key=lambda mistake: -mistake.loss)
                del self._mistakes[KEPT_MISTAKES:]
        self._players[seat] = Performance._make(map(sum, zip(self._players[seat], totals, strict=True)))
        if finding.chances is not None:
            self._chances.setdefault(finding.after.number, []).append(round(min(max(finding.chances, 0.0), 1.0), 4))

    def review(self) -> Review:
        return Review(
            (self._players[0], self._players[1]),
            tuple(map(tuple, self._chances.values())),
            tuple(self._mistakes),
            has_pr=self.match.variant is BACKGAMMON,
            finished=self.match.is_over,
        )
