"""The chances of each ending of a game, by the network or the bear-off tables, without looking ahead.

Chances are always for the side that has just played. They are a vector: the draw, then a win at each of the game's
values, then a loss at each. A result between two values is shared between them, which keeps its average exact.
A payoff vector of the same shape says what each ending is worth, so one network serves every match score.
"""

from typing import NamedTuple

import numpy as np

from bot.computer.selfplay.bearoff import MAX_ROLLS, BearOff, bear_off_tables, home_index
from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.moves import PlayList, heads_are_pinned, is_deadlocked, new_play_list
from bot.computer.selfplay.network import Activations, Network, forward, new_activations, reset
from bot.computer.selfplay.packed import (
    BY_QUADRANT,
    DOUBLE_IF_NONE_OFF,
    ONE_POINT,
    OTHER,
    PIN,
    TRIPLE_IF_LEFT_BEHIND,
    Packed,
    Rules,
    points_lost,
    rearmost,
)
from bot.computer.selfplay.simd import Floats, aligned_zeros
from bot.engine import CHECKERS, OFF
from bot.engine.position import HOME

DRAW = 0
WIN_VALUES = {
    ONE_POINT: (1,),
    DOUBLE_IF_NONE_OFF: (1, 2),
    TRIPLE_IF_LEFT_BEHIND: (1, 2, 3),
    BY_QUADRANT: (1, 4, 9, 15, 24, 38, 60),
}


class Workspace(NamedTuple):
    """A game's rules, network and tables, with the room that kernels work in. For one thread at a time."""

    rules: Rules
    values: Floats
    network: Network
    tables: BearOff
    plays: PlayList
    inputs: Floats
    activations: Activations
    chances: Floats


def endings_of(rules: Rules) -> list[int]:
    """The points of each ending, in the order of a vector of chances."""
    values = WIN_VALUES[rules.scoring]
    return [0, *values, *(-value for value in values)]


def new_workspace(rules: Rules, network: Network) -> Workspace:
    values = np.array(WIN_VALUES[rules.scoring], np.float32)
    return Workspace(
        rules,
        values,
        network,
        bear_off_tables(rules.double_steps),
        new_play_list(),
        aligned_zeros(INPUTS),
        new_activations(network.first.shape[1]),
        np.zeros(1 + 2 * len(values), np.float32),
    )


@inlined
def opposite(ending: int, endings: int) -> int:
    """The same ending as the other side sees it."""
    wins = endings // 2
    return DRAW if ending == DRAW else ending + wins if ending <= wins else ending - wins


@inlined
def equity_of(chances: Floats, payoff: Floats) -> float:
    equity = 0.0
    for ending in range(len(payoff)):
        equity += payoff[ending] * chances[ending]
    return equity


@inlined
def _add_result(values: Floats, won: bool, points: float, chance: float, chances: Floats) -> None:
    """Add the chance of a result, shared between the values on either side of its points."""
    first = 1 if won else 1 + len(values)
    above = 0
    while above < len(values) - 1 and values[above] < points:
        above += 1
    below = max(above - 1, 0)
    share = 1.0 if above == 0 else min((points - values[below]) / (values[above] - values[below]), 1.0)
    chances[first + above] += chance * share
    chances[first + below] += chance * (1 - share)


@kernel
def _add_bear_off(rules: Rules, values: Floats, tables: BearOff, position: Packed, chances: Floats) -> None:
    """Add the results of a race in which both sides are all at home and the opponent rolls first."""
    for won in (True, False):
        winner, loser = home_index(position, 0 if won else OTHER), home_index(position, OTHER if won else 0)
        for rolls in range(1, MAX_ROLLS):
            losers_rolls = rolls if won else rolls - 1
            behind = tables.unfinished[loser, losers_rolls]
            chance = (tables.unfinished[winner, rolls - 1] - tables.unfinished[winner, rolls]) * behind
            if chance < 1e-9:
                continue
            points = 1.0
            if rules.scoring == BY_QUADRANT:
                points = tables.checkers_left[loser, losers_rolls] / behind
            elif rules.scoring != ONE_POINT:
                points += tables.none_off[loser, losers_rolls] / behind
            _add_result(values, won, points, chance, chances)


@inlined
def is_over(position: Packed) -> bool:
    return bool(position[OFF] == CHECKERS or position[OTHER + OFF] == CHECKERS or heads_are_pinned(position))


@inlined
def is_settled(position: Packed) -> bool:
    """Whether the chances are known without the network: the game is over, or both sides are bearing off."""
    return bool(is_over(position) or (rearmost(position, 0) <= HOME and rearmost(position, OTHER) <= HOME))


@inlined
def is_drawn_by_deadlock(space: Workspace, position: Packed, chances: Floats) -> bool:
    """Whether neither side can ever move again. If so, `chances` become a certain draw."""
    if space.rules.contact != PIN or not is_deadlocked(space.rules, position, space.plays):
        return False
    for ending in range(len(chances)):
        chances[ending] = ending == DRAW
    return True


@inlined
def evaluate_one(space: Workspace, position: Packed, chances: Floats) -> None:
    """Write the chances of a position. It does not look for a deadlock."""
    rules = space.rules
    if not is_settled(position):
        encode(rules, position, space.inputs)
        forward(space.network, space.inputs, space.activations, chances)
        if rules.scoring != BY_QUADRANT:
            # A side with a checker off cannot lose double, whatever small chance the network leaves.
            wins = len(space.values)
            for single, loser in ((1, OTHER), (1 + wins, 0)):
                for larger in range(single + 1, single + wins if position[loser + OFF] > 0 else 0):
                    chances[single] += chances[larger]
                    chances[larger] = 0
        return
    for ending in range(len(chances)):
        chances[ending] = 0
    won = position[OFF] == CHECKERS
    if won or position[OTHER + OFF] == CHECKERS:
        _add_result(space.values, won, float(points_lost(rules, position, OTHER if won else 0)), 1.0, chances)
    elif heads_are_pinned(position):
        chances[DRAW] = 1
    else:
        _add_bear_off(rules, space.values, space.tables, position, chances)


@kernel
def evaluate(space: Workspace, positions: Packed, chances: Floats) -> None:
    """Write the chances of each of `positions`, without looking ahead."""
    reset(space.activations)
    for row in range(len(positions)):
        evaluate_one(space, positions[row], chances[row])
        # Too slow to ask of every reply in a search, where the network's estimate has to do.
        if not is_settled(positions[row]):
            is_drawn_by_deadlock(space, positions[row], chances[row])
