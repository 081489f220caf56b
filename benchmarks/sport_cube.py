"""Sport nardy's cube against simpler ones, and whether the network's chances come true.

    python -m benchmarks.sport_cube [--games 3000] [--calibration-games 20000] [--efficiency 0.7 0.9] [--seed 1]

Both sides make the network's best play at a glance, whatever the cube. So one single game can be replayed under every
pair of cube policies, with each in both seats, and all that differs is the cube. Every rival answers a double as hard
does. The points are also given less the luck of each roll, times the cube, which averages zero.
"""

import argparse
import gc
from functools import cache, partial
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.duels import with_error
from bot.computer.judge import Judge
from bot.computer.selfplay import load_judge
from bot.computer.selfplay.chances import evaluate, new_workspace
from bot.computer.selfplay.lookahead import best_play
from bot.computer.selfplay.moves import list_plays
from bot.computer.selfplay.network import load_network, weights_path
from bot.computer.selfplay.packed import OTHER, pack, rules_of
from bot.engine import BAR, CHECKERS, LONG_NARDY, OFF, SPORT_NARDY, Cube, Game, Match, Phase, Position
from bot.engine.match import HIGHEST_CUBE

THRESHOLDS = (0.6, 0.65, 0.7, 0.75, 0.8, 0.85)
PAYOFF = np.array([0, 1, 2, -1, -2], np.float32)
# To save time, nobody is asked about doubling below this chance, and a threshold this far off is judged at a glance.
NO_DOUBLE_BELOW, NEAR_A_THRESHOLD = 0.45, 0.02


class Turn(NamedTuple):
    position: Position
    dice: tuple[int, int]
    win: float | None
    """The network's chance for the mover before the roll. Nobody doubles at the opening, which has none."""


def play_out(space, rng):
    """A game's turns, and the points that the starter wins."""
    turns, win, chances = [], None, np.zeros(len(PAYOFF), np.float32)
    position = SPORT_NARDY.start
    evaluate(space, pack(position), chances[None])  # Starts the running sums afresh.
    while position.opponent[OFF] < CHECKERS:
        dice = (rng.randint(1, 6), rng.randint(1, 6)) if turns else tuple(rng.sample(range(1, 7), 2))
        turns.append(Turn(position, dice, win))
        rows = list_plays(space.rules, pack(position)[0], max(dice), min(dice), space.plays)
        counts = space.plays.positions[best_play(space, *rows, PAYOFF, chances)].tolist()
        position, win = Position(tuple(counts[OTHER:][: BAR + 1]), tuple(counts[: BAR + 1])), float(chances[3:].sum())
    return turns, SPORT_NARDY.scoring.pays(position) * (1 if len(turns) % 2 else -1)


class Remembering:
    """An evaluator that looks ahead from a position only once. In a single game the cube does not change its plays."""

    def __init__(self, evaluator):
        self._evaluator, self.known = evaluator, {}

    def __getattr__(self, name):
        return getattr(self._evaluator, name)

    def outlook(self, results, stakes, depth):
        key = *results, depth
        if key not in self.known:
            self.known[key] = self._evaluator.outlook(results, stakes, depth)
        return self.known[key]


def state(turn, owned=False, phase=Phase.ROLL):
    dice = turn.dice if phase is Phase.MOVE else None
    return Match(SPORT_NARDY, 0, Game(turn.position, 0, phase, dice, cube=Cube(2, 0) if owned else Cube()))


def by_model(judge):
    """A policy: whether the mover doubles, and whether the opponent takes."""
    advice = cache(lambda turn, owned, phase: judge.cube(state(turn, owned, phase)))
    return (
        lambda turn, owned: advice(turn, owned, Phase.ROLL).should_double,
        lambda turn, owned: advice(turn, owned, Phase.DOUBLED).should_take,
    )


def reaches(judge, threshold, turn, _owned):
    near = abs(turn.win - threshold) < NEAR_A_THRESHOLD
    return (judge.prospects(state(turn)).chances.win if near else turn.win) >= threshold


def replay(turns, points, lucks, policies):
    """The starter's points, and luck, when the two seats handle the cube by these policies."""
    cube, luck = Cube(), 0.0
    for number, turn in enumerate(turns):
        seat, owned = number % 2, cube.owner is not None
        may_double = number and cube.owner != 1 - seat and cube.value < HIGHEST_CUBE and turn.win > NO_DOUBLE_BELOW
        if may_double and policies[seat][0](turn, owned):
            if not policies[1 - seat][1](turn, owned):
                return np.array([cube.value * (-1) ** seat, luck])
            cube = cube.taken_by(1 - seat)
        luck += cube.value * (-1) ** seat * lucks[number]
    return np.array([cube.value * points, luck])


def duel_cubes(space, games, efficiencies, rng):
    shipped = load_judge(SPORT_NARDY)
    cubeless, evaluator = load_judge(LONG_NARDY), Remembering(shipped.evaluator)
    judge, results = Judge(evaluator, shipped.settings), {}
    gc.freeze()
    for _ in range(games):
        turns, points = play_out(space, rng)
        rolled = (Match(LONG_NARDY, 0, state(turn, phase=Phase.MOVE).game) for turn in turns[1:])
        lucks = [0.0, *map(cubeless.luck, rolled)]
        evaluator.known.clear()
        ours = by_model(judge)
        rivals = {"never doubling": (lambda *_: False, ours[1])}
        rivals |= {f"doubling at {chance:.0%}": (partial(reaches, judge, chance), ours[1]) for chance in THRESHOLDS}
        for efficiency in efficiencies:
            settings = shipped.settings._replace(cube_efficiency=efficiency)
            rivals[f"an efficiency of {efficiency}"] = by_model(Judge(evaluator, settings))
        for name, rival in rivals.items():
            pair = replay(turns, points, lucks, (ours, rival)), -replay(turns, points, lucks, (rival, ours))
            results.setdefault(name, []).append(pair)
    print(f"Hard's cube, with an efficiency of {shipped.settings.cube_efficiency}, over {games} games in each seat:")
    for name, pairs in results.items():
        points, luck = np.moveaxis(pairs, -1, 0)
        print(
            f"against {name:22} {with_error(points)} points a game, {with_error(points - luck)} less luck", flush=True
        )


def calibrate(space, games, rng):
    """Every turn counts. Those of one game share its result, so the errors are taken over games."""
    counts, predicted, won = np.zeros((3, games, 10))
    for game in range(games):
        turns, points = play_out(space, rng)
        for number, turn in enumerate(turns[1:], 1):
            tenth = game, min(int(turn.win * 10), 9)
            counts[tenth] += 1
            predicted[tenth] += turn.win
            won[tenth] += points * (-1) ** number > 0
    totals = counts.sum(axis=0)
    gaps = (won - predicted).sum(axis=0) / totals
    errors = np.sqrt(((won - predicted - gaps * counts) ** 2).sum(axis=0)) / totals
    print(f"The chance of winning, over {games} games:")
    for total, chance, gap, error in zip(totals, predicted.sum(axis=0) / totals, gaps, errors, strict=True):
        print(f"{total:8.0f} turns: predicted {chance:.3f}, won {chance + gap:.3f}, a gap of {gap:+.3f} ± {error:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--calibration-games", type=int, default=20_000)
    parser.add_argument("--efficiency", type=float, nargs="*", default=[], help="rivals that differ only in this")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    space = new_workspace(rules_of(SPORT_NARDY), load_network(weights_path(LONG_NARDY), LONG_NARDY))
    if options.calibration_games:
        calibrate(space, options.calibration_games, Random(options.seed))
    if options.games:
        duel_cubes(space, options.games, options.efficiency, Random(options.seed))


if __name__ == "__main__":
    main()
