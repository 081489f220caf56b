"""The chances of each ending of a game, and the search for the best play by them.

Chances are always for the side that has just played. They are a vector: the draw, then a win at each of the game's
stakes, then a loss at each. A result between two stakes is shared between them, which keeps its average exact.
A payoff vector of the same shape says what each ending is worth, so one network serves every match score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot import engine
from bot.computer.selfplay.bearoff import MAX_ROLLS, BearOff, bear_off_tables, home_index
from bot.computer.selfplay.board import (
    BY_QUADRANT,
    CHECKERS,
    DOUBLE_IF_NONE_OFF,
    HOME,
    OFF,
    ONE_POINT,
    OTHER,
    PIN,
    Board,
    Rules,
    points_lost,
    rearmost,
)
from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.jit import inner, kernel
from bot.computer.selfplay.lanes import Floats, aligned_zeros
from bot.computer.selfplay.moves import PlayList, heads_are_pinned, is_deadlocked, list_plays, new_play_list
from bot.computer.selfplay.network import Activity, Network, forget, forward, new_activity

DRAW = 0
STAKES = {ONE_POINT: (1,), DOUBLE_IF_NONE_OFF: (1, 2), BY_QUADRANT: (1, 4, 9, 15, 24, 38, 60)}
ROLLS = np.array(engine.ROLLS)
ROLL_CHANCES = np.array([(1 if high == low else 2) / 36 for high, low in ROLLS], np.float32)


class Evaluator(NamedTuple):
    """A game's rules, network and tables, with the room that kernels work in. For one thread at a time."""

    rules: Rules
    stakes: Floats
    network: Network
    tables: BearOff
    plays: PlayList
    inputs: Floats
    activity: Activity
    chances: Floats


def new_evaluator(rules: Rules, network: Network) -> Evaluator:
    stakes = np.array(STAKES[rules.scoring], np.float32)
    return Evaluator(
        rules,
        stakes,
        network,
        bear_off_tables(rules.double_steps),
        new_play_list(),
        aligned_zeros(INPUTS),
        new_activity(network.first.shape[1]),
        np.zeros(1 + 2 * len(stakes), np.float32),
    )


@inner
def opposite(ending: int, endings: int) -> int:
    """The same ending as the other side sees it."""
    wins = endings // 2
    return DRAW if ending == DRAW else ending + wins if ending <= wins else ending - wins


@inner
def _add_result(stakes: Floats, won: bool, points: float, chance: float, chances: Floats) -> None:
    first = 1 if won else 1 + len(stakes)
    above = 0
    while above < len(stakes) - 1 and stakes[above] < points:
        above += 1
    below = max(above - 1, 0)
    share = 1.0 if above == 0 else min((points - stakes[below]) / (stakes[above] - stakes[below]), 1.0)
    chances[first + above] += chance * share
    chances[first + below] += chance * (1 - share)


@kernel
def _add_bear_off(rules: Rules, stakes: Floats, tables: BearOff, board: Board, chances: Floats) -> None:
    """Add the results of a race in which both sides are all at home and the opponent rolls first."""
    for won in (True, False):
        winner, loser = home_index(board, 0 if won else OTHER), home_index(board, OTHER if won else 0)
        for rolls in range(1, MAX_ROLLS):
            losers_rolls = rolls if won else rolls - 1
            behind = tables.unfinished[loser, losers_rolls]
            chance = (tables.unfinished[winner, rolls - 1] - tables.unfinished[winner, rolls]) * behind
            if chance < 1e-9:
                continue
            points = 1.0
            if rules.scoring == BY_QUADRANT:
                points = tables.checkers_left[loser, losers_rolls] / behind
            elif rules.scoring == DOUBLE_IF_NONE_OFF:
                points += tables.none_off[loser, losers_rolls] / behind
            _add_result(stakes, won, points, chance, chances)


@inner
def is_settled(board: Board) -> bool:
    """Whether the chances are known without the network: the game is over, or both sides are bearing off."""
    over = board[OFF] == CHECKERS or board[OTHER + OFF] == CHECKERS or heads_are_pinned(board)
    return bool(over or (rearmost(board, 0) <= HOME and rearmost(board, OTHER) <= HOME))


@inner
def is_drawn_by_deadlock(evaluator: Evaluator, board: Board, chances: Floats) -> bool:
    """Whether neither side can ever move again. If so, `chances` become a certain draw."""
    if evaluator.rules.contact != PIN or not is_deadlocked(evaluator.rules, board, evaluator.plays):
        return False
    for ending in range(len(chances)):
        chances[ending] = ending == DRAW
    return True


@inner
def _evaluate(evaluator: Evaluator, board: Board, chances: Floats) -> None:
    rules = evaluator.rules
    if not is_settled(board):
        encode(rules, board, evaluator.inputs)
        forward(evaluator.network, evaluator.inputs, evaluator.activity, chances)
        if rules.scoring == DOUBLE_IF_NONE_OFF:
            # A side with a checker off cannot lose double, whatever small chance the network leaves.
            for single, loser in ((1, OTHER), (3, 0)):
                if board[loser + OFF] > 0:
                    chances[single] += chances[single + 1]
                    chances[single + 1] = 0
        return
    for ending in range(len(chances)):
        chances[ending] = 0
    won = board[OFF] == CHECKERS
    if won or board[OTHER + OFF] == CHECKERS:
        _add_result(evaluator.stakes, won, float(points_lost(rules, board, OTHER if won else 0)), 1.0, chances)
    elif heads_are_pinned(board):
        chances[DRAW] = 1
    else:
        _add_bear_off(rules, evaluator.stakes, evaluator.tables, board, chances)


@kernel
def evaluate(evaluator: Evaluator, boards: Board, chances: Floats, settled: NDArray[np.bool_]) -> None:
    """Write the chances of each of `boards`, without looking ahead, and whether looking ahead could add nothing."""
    forget(evaluator.activity)
    for row in range(len(boards)):
        _evaluate(evaluator, boards[row], chances[row])
        settled[row] = is_settled(boards[row])
        # Too slow to ask of every reply in a search, where the network's own sense of a deadlock has to do.
        if not settled[row] and is_drawn_by_deadlock(evaluator, boards[row], chances[row]):
            settled[row] = True


@kernel
def choose(evaluator: Evaluator, first: int, end: int, payoff: Floats, chances: Floats) -> int:
    """The row of the play list, in `first:end`, that is worth most by `payoff`. Its chances go into `chances`."""
    best, most = first, -1e9
    for row in range(first, end):
        _evaluate(evaluator, evaluator.plays.boards[row], evaluator.chances)
        equity = 0.0
        for ending in range(len(payoff)):
            equity += payoff[ending] * evaluator.chances[ending]
        if equity > most:
            best, most = row, equity
            for ending in range(len(payoff)):
                chances[ending] = evaluator.chances[ending]
    return best


@kernel
def play_every_roll(evaluator: Evaluator, board: Board, payoff: Floats, chances: Floats) -> None:
    """For each of `ROLLS`, the chances after the mover's best play of it. `board` is before the roll."""
    forget(evaluator.activity)
    for roll in range(len(ROLLS)):
        first, end = list_plays(evaluator.rules, board, ROLLS[roll, 0], ROLLS[roll, 1], evaluator.plays)
        choose(evaluator, first, end, payoff, chances[roll])
