"""Reviews a match one event at a time, so that a live turn never waits long behind it."""

from typing import TYPE_CHECKING, NamedTuple

from bot.engine import (
    BACKGAMMON,
    ROLLS,
    Beavered,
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
from bot.engine.referee import next_single_game, with_game

from .advice import cube_decision, cube_is_live
from .engines import Engine
from .prospects import CubeAdvice, Prospects, RankedPlay
from .review import BLUNDER, ERROR, Mistake, Moment, Performance, Review

if TYPE_CHECKING:
    from .judge import Judge

KEPT_MISTAKES = 30
"""For each player."""
KEPT_CANDIDATES = 4
# These are not decisions: plays that are all this close, and a no-double that is this clear or this far behind.
_NO_CHOICE, _OBVIOUS, _HOPELESS = 0.001, 0.2, -0.9


class Finding(NamedTuple):
    """What one event showed. The decision and the luck are those of the seat that acted."""

    after: Match
    loss: float | None = None
    """The equity lost, or None if this was no decision."""
    best: Event | None = None
    luck: float = 0.0
    chances: float | None = None
    """Seat 0's winning chances, where the event adds a point to the curve."""
    candidates: tuple[RankedPlay, ...] = ()
    """This and the rest are as in `Mistake`."""
    played: RankedPlay | None = None
    cube: CubeAdvice | None = None


def examine(judge: "Judge", match: Match, event: Event) -> Finding:
    """Judge an event in the state before it."""
    after = apply(next_single_game(match) if isinstance(event, Opened) else match, event)
    finding = Finding(after)
    match event:
        case Opened() if after.game.phase is not Phase.OPENING:
            finding = _examine_opening(judge, after)
        case Rolled():
            if cube_is_live(match):
                finding = _examine_cube(judge, match, event, after)
            finding = finding._replace(luck=judge.luck(after))
        case Doubled() | Beavered() | Took() | Passed():
            finding = _examine_cube(judge, match, event, after)
        case Played():
            finding = _examine_play(judge, match, event, after)
        case _ if (match.game.phase, after.game.phase) == (Phase.MOVE, Phase.ROLL):  # A slip in a transcription.
            finding = Finding(after, chances=_for_first_seat(after, judge.prospects(after)))
    if after.game.phase is Phase.OVER and after.game != match.game:
        return finding._replace(chances=_after_game(judge, after))
    return finding


def _for_first_seat(match: Match, prospects: Prospects) -> float:
    """Seat 0's winning chances, from the mover's prospects. A draw of a single game counts as half."""
    drawn = 0.0 if match.length else prospects.chances.draw
    return prospects.match_win + drawn / 2 if match.game.mover == 0 else 1 - prospects.match_win - drawn / 2


def _before_throw(judge: "Judge", match: Match) -> float:
    """Seat 0's chances at the start of a game, which either seat may begin."""
    starts = [with_game(match, mover=seat, phase=Phase.ROLL, dice=None) for seat in (0, 1)]
    return sum(_for_first_seat(start, judge.prospects(start)) for start in starts) / 2


def _after_game(judge: "Judge", match: Match) -> float:
    """Seat 0's chances once a game is over."""
    if match.length and not match.is_over:
        return _before_throw(judge, apply(match, Opened((1, 1))))
    winner = match.game.result.winner if match.money and match.game.result else match.winner
    return 0.5 if winner is None else float(winner == 0)


def _examine_opening(judge: "Judge", after: Match) -> Finding:
    luck = 0.0
    if after.game.phase is Phase.MOVE:
        # An opening roll is never a double, so it is measured against the 15 others.
        others = [judge.luck(with_game(after, dice=dice)) for dice in ROLLS if dice[0] != dice[1]]
        luck = judge.luck(after) - sum(others) / len(others)
    return Finding(after, luck=luck, chances=_before_throw(judge, after))


def _examine_play(judge: "Judge", match: Match, event: Played, after: Match) -> Finding:
    result = after.game.position.flipped()
    search = judge.search(match, Play(event.steps, result))
    ranked = search.ranked()
    best = ranked[0]
    made = next(candidate for candidate in ranked if candidate.play.result == result)
    chances = _for_first_seat(match, made.prospects)
    if best.prospects.equity - min(candidate.prospects.equity for candidate in ranked) < _NO_CHOICE:
        return Finding(after, chances=chances)
    loss = max(best.prospects.equity - made.prospects.equity, 0.0)
    finding = Finding(after, loss, Played(event.seat, best.play.steps), chances=chances)
    if loss <= ERROR:
        return finding
    return finding._replace(candidates=tuple(search.ranked(KEPT_CANDIDATES)[:KEPT_CANDIDATES]), played=made)


def _examine_cube(judge: "Judge", match: Match, event: Event, after: Match) -> Finding:
    decision = cube_decision(match, judge.cube(after if isinstance(event, Doubled) else match))
    cube, best = decision.advice, decision.best
    loss = decision.equities[best] - decision.equities[None if isinstance(event, Rolled) else event]
    hopeless = cube.no_double < _HOPELESS and loss <= ERROR
    if isinstance(event, Rolled) and (hopeless or cube.no_double - cube.doubled >= _OBVIOUS):
        return Finding(after)
    return Finding(after, loss, best, cube=cube)


class ReviewBuilder:
    """Gathers the findings of a record's events, in order, into its review."""

    def __init__(self, record: Record, engine: Engine) -> None:
        from bot.formats import move_numbers  # A worker needs only `examine`, and starts sooner without the formats.

        self.match = record.start
        """The state before the next event."""
        self._record = record
        self._engine = engine
        self._moves = move_numbers(record)
        self._players = [Performance(), Performance()]
        self._moments: list[Moment] = []
        self._mistakes: tuple[list[Mistake], list[Mistake]] = [], []

    def add(self, index: int, finding: Finding) -> None:
        """Count the finding on the record's event at `index`."""
        event, before, self.match = self._record.events[index], self.match, finding.after
        seat = finding.after.game.mover if isinstance(event, Opened) else event.seat
        place = index, finding.after.number, self._moves[index]
        totals = Performance(luck=finding.luck)
        if (loss := finding.loss) is not None:
            counts = (1, loss, 0, 0.0) if isinstance(event, Played) else (0, 0.0, 1, loss)
            totals = Performance(*counts, int(loss > ERROR), int(loss > BLUNDER), finding.luck)
            if loss > ERROR:
                made = None if isinstance(event, Rolled) else event
                figures = finding.candidates, finding.played, finding.cube
                mistakes = self._mistakes[seat]
                mistakes.append(Mistake(*place, before, made, finding.best, loss, *figures))
                mistakes[:] = _worst_first(mistakes)[:KEPT_MISTAKES]
        self._players[seat] = Performance._make(map(sum, zip(self._players[seat], totals, strict=True)))
        chances = finding.chances and round(min(max(finding.chances, 0.0), 1.0), 4)
        if chances is not None or loss is not None or finding.luck:
            self._moments.append(Moment(*place, seat, chances, loss, finding.best, round(finding.luck, 4)))

    def review(self) -> Review:
        curve: dict[int, list[float]] = {}
        for moment in self._moments:
            if moment.chances is not None:
                curve.setdefault(moment.game, []).append(moment.chances)
        return Review(
            (self._players[0], self._players[1]),
            tuple(map(tuple, curve.values())),
            tuple(_worst_first(self._mistakes[0] + self._mistakes[1])),
            has_pr=self.match.variant is BACKGAMMON,
            finished=self.match.is_over,
            engine=self._engine,
            moments=tuple(self._moments),
            last=self.match,
        )


def _worst_first(mistakes: list[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: (-mistake.loss, mistake.index))
