"""bgsage's networks as an `Evaluator` for backgammon. The bot's own process never imports this."""

from collections.abc import Sequence
from typing import Any

import bgbot_cpp
import bgsage
import numpy as np

from bot.engine import BAR, CHECKERS, OFF, ROLLS, Match, Position, Variant
from bot.engine.variant import LevelSettings

from .judge import Judge
from .score import Array, MatchTable, Owner, Stakes

_LEVELS = LevelSettings(((6, 0.08), (3, 0.03)), noise=(0.06, 0.165), full_spread=0.3)
_LONGEST_TABLE = 25
_OWNERS = {Owner.MIDDLE: "centered", Owner.MINE: "player", Owner.THEIRS: "opponent"}
# Only scattered checkers give a roll more plays than this, and then its luck is judged on a sample of them.
_MOST_PLAYS = 400

SagePosition = list[int]
"""The opponent's bar, the points with the mover positive, and the mover's bar."""


def for_sage(position: Position) -> SagePosition:
    """The position as bgsage takes it."""
    mover, opponent = position.mover, position.opponent
    return [opponent[BAR], *(mover[point] - opponent[BAR - point] for point in range(1, BAR)), mover[BAR]]


def as_endings(rows: Sequence[Sequence[float]]) -> Array:
    """The chance of each ending, from rows of bgsage's five chances, in which a win includes its gammons."""
    win, gammon, triple, lost_gammon, lost_triple = np.reshape(rows, (-1, 5)).T
    wins = win - gammon, gammon - triple, triple
    losses = 1 - win - lost_gammon, lost_gammon - lost_triple, lost_triple
    return np.maximum(np.column_stack([np.zeros(len(rows)), *wins, *losses]), 0)


def _arguments(stakes: Stakes) -> dict[str, Any]:
    """The stakes as bgsage's keyword arguments."""
    return {
        "cube_value": stakes.cube,
        "cube_owner": _OWNERS[stakes.owner],
        "away1": stakes.away,
        "away2": stakes.their_away,
        "is_crawford": stakes.crawford and stakes.away > 0,
        "jacoby": stakes.plain_until_doubled,
    }


def _match_table() -> MatchTable:
    """bgsage's match equity table, which its own search uses. `is_crawford` means from the Crawford game on."""
    table = MatchTable.blank((1, 2, 3), _LONGEST_TABLE)
    for away in range(1, _LONGEST_TABLE + 1):
        for their_away in range(1, _LONGEST_TABLE + 1):
            table.chances[away, their_away] = bgbot_cpp.get_met(away, their_away)
            table.after_crawford[away, their_away] = bgbot_cpp.get_met(away, their_away, is_crawford=True)
    return table


class SageEvaluator:
    """The `Evaluator` for bgsage, which counts the network alone as 1-ply, and averages over the rolls itself."""

    budget = 130_000

    def __init__(self) -> None:
        self.table = _match_table()
        self._analyzers = [bgsage.BgBotAnalyzer(eval_level=f"{ply}ply", parallel_threads=1) for ply in (1, 2, 3)]

    def outlook(self, results: Sequence[Position], stakes: Stakes, depth: int) -> Array:
        return self._chances([for_sage(result) for result in results], stakes, depth)

    def every_roll(self, position: Position, stakes: Stakes) -> Array:
        start, payoff = for_sage(position), stakes._replace(plain_until_doubled=False).payoff()
        best = []
        for dice in ROLLS:
            results = bgsage.possible_moves(start, *dice) or [start]
            chances = self._chances(results[:: 1 + len(results) // _MOST_PLAYS], stakes, 0)
            best.append(chances[(chances @ payoff).argmax()])
        return np.array(best)

    def rollout_gains(self, result: Position, stakes: Stakes, sample: int) -> Array:
        return np.zeros(1)

    def search_cube(self, position: Position, stakes: Stakes, depth: int) -> tuple[float, float]:
        found = self._analyzers[depth].cube_action(for_sage(position), **_arguments(stakes), beaver=False)
        return found.equity_nd, found.equity_dt

    def count_plays(self, position: Position) -> int:
        start = for_sage(position)
        return sum(max(len(bgsage.possible_moves(start, *dice)), 1) for dice in ROLLS)

    def tolerance(self, position: Position) -> float:
        return 1e-5

    def rolls_left(self, position: Position) -> float:
        return (CHECKERS - position.mover[OFF]) / 2

    def _chances(self, results: list[SagePosition], stakes: Stakes, depth: int) -> Array:
        analyze, arguments = self._analyzers[depth].post_move_analytics, _arguments(stakes)
        rows = []
        for result in results:
            if value := bgsage.check_game_over(result):
                rows.append([1.0, value > 1, value > 2, 0, 0])
            else:
                rows.append(analyze(result, **arguments).probs.to_list())
        return as_endings(rows)


def load_judge(variant: Variant) -> Judge:
    """Load bgsage's judge and try it once, so that a processor which cannot run it fails here and not in a turn."""
    judge = Judge(SageEvaluator(), _LEVELS)
    judge.prospects(Match.new(variant))
    return judge
