"""Duels between the levels of our networks, and against a sparring partner or an earlier release.

    python -m benchmarks.duels                      # the ladder in every game without a cube, then the sparring partner
    python -m benchmarks.duels --game nard --duel hard:medium --games 200
    python -m benchmarks.duels --game long-nardy --release FOLDER --duel hard:released-hard

Every play is chosen by the judge that plays in the chat and checked by the referee. Each sequence of dice is played
twice, with the players changing seats, and standard errors are taken over those pairs. The points are also given less
the luck of each roll, which averages zero whoever judges it, and leaves a much smaller error.
"""

import argparse
import gc
import importlib.util
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import numpy as np

from bot.computer import Level
from bot.computer.selfplay import load_judge
from bot.engine import LONG_NARDY, VARIANTS, Match, Opened, Played, Rolled, apply, format_position, parse_play

LADDER = ["hard:medium", "medium:easy", "easy:random"]
GAMES = [name for name, variant in VARIANTS.items() if not variant.has_cube]
SPARRING = Path(__file__).resolve().parents[2] / "shared" / "sparring"


def level_player(judge, level):
    return lambda match, rng: judge.choose(match, level, rng)


def random_player(match, rng):
    return rng.choice(match.tree.plays)


def sparring_player(folder):
    """The player of `folder`/baseline.py, whose `value(mover, opponent)` rates the result of a play."""
    spec = importlib.util.spec_from_file_location("baseline", folder / "baseline.py")
    baseline = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(baseline)
    return lambda match, _: max(match.tree.plays, key=lambda play: baseline.value(*play.result[:2]))


def released_players(folder, stack):
    """The levels of the checkout in `folder`, through its own `nardbot hint --batch`."""
    command = [sys.executable, "-P", "-c", "from bot.cli import main; main()", "hint", "--batch"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    child = stack.enter_context(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(folder)}, **pipes))

    def player(level):
        def play(match, _):
            if len(match.tree.plays) == 1:
                return match.tree.plays[0]
            turn = {"game": match.variant.name, "position": format_position(match.game.position)}
            print(json.dumps(turn | {"dice": match.game.dice, "level": level}), file=child.stdin, flush=True)
            return parse_play(match.tree, json.loads(child.stdout.readline())["play"])

        return play

    return {f"released-{level}": player(level) for level in Level}


def play_game(variant, players, seed, times, judge=None):
    """The points that seat 0 wins, and its net luck by `judge`. Each seat's CPU time for a turn goes into `times`."""
    dice, noise = Random(f"dice {seed}"), Random(f"noise {seed}")
    match, luck = apply(Match.new(variant), Opened((2, 1))), 0.0
    while not match.is_over:
        seat = match.game.mover
        if not match.game.dice:
            match = apply(match, Rolled(seat, (dice.randint(1, 6), dice.randint(1, 6))))
        start = time.process_time()
        play = players[seat](match, noise)
        times[seat].append(time.process_time() - start)
        if judge:
            luck += judge.luck(match) * (-1 if seat else 1)
        match = apply(match, Played(seat, play.steps))
    return np.array([match.score[0] - match.score[1], luck])


def duel(variant, one, other, games, seed, judge=None, progress=None):
    """Play until `games` are decided. Returns `one`'s points, a row for each pair of games; its luck; and its times."""
    pairs, times, decided = [], [], 0
    while decided < games:
        dice = f"{seed} {len(pairs)}"
        first = play_game(variant, (one, other), dice, (times, []), judge)
        pairs.append([first, -play_game(variant, (other, one), dice, ([], times), judge)])
        points, luck = np.moveaxis(pairs, -1, 0)
        decided = np.count_nonzero(points)
        if progress and len(pairs) % 100 == 0:
            progress(points, luck, times)
    return points, luck, times


def with_error(pairs):
    return f"{pairs.mean():+.3f} ± {np.std(pairs.mean(axis=1), ddof=1) / len(pairs) ** 0.5:.3f}"


def summary(pairs, luck, times):
    wins, decided = (pairs > 0).sum(axis=1), (pairs != 0).sum(axis=1)
    share = wins.sum() / decided.sum()
    share_error = np.std(wins - share * decided, ddof=1) / len(pairs) ** 0.5 / decided.mean()
    return (
        f"wins {share:.1%} ± {share_error:.1%} of {decided.sum()} decided games ({(pairs == 0).sum()} drawn), "
        f"{with_error(pairs)} points a game, {with_error(pairs - luck)} less luck; CPU a turn: mean "
        f"{np.mean(times) * 1000:.1f} ms, 95th percentile {np.percentile(times, 95) * 1000:.1f} ms, "
        f"longest {max(times) * 1000:.0f} ms"
    )


def players_of(variant, judge, options):
    players = {level.value: level_player(judge, level) for level in Level} | {"random": random_player}
    if options.weights:
        players["shipped"] = level_player(load_judge(variant), Level.HARD)
    if variant is LONG_NARDY and (options.sparring / "baseline.py").is_file():
        players["sparring"] = sparring_player(options.sparring)
    elif variant is LONG_NARDY and not options.duel:
        print(f"No sparring partner: there is no baseline.py in {options.sparring}.", file=sys.stderr)
    return players


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", action="append", choices=GAMES)
    parser.add_argument(
        "--duel", action="append", help="two of the levels, random, sparring, shipped and released-LEVEL"
    )
    parser.add_argument("--games", type=int, help="decided games a duel (1,000, or 2,000 against released-hard)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sparring", type=Path, default=SPARRING, help="the folder of a long nardy baseline.py")
    parser.add_argument("--weights", type=Path, help="a folder from `nardbot train`; `shipped` is hard without it")
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    options = parser.parse_args()

    def report(*results):
        print(f"  so far {summary(*results)}", file=sys.stderr, flush=True)

    with ExitStack() as stack:
        released = released_players(options.release, stack) if options.release else {}
        for variant in map(VARIANTS.get, options.game or GAMES):
            judge = load_judge(variant, options.weights) if options.weights else load_judge(variant)
            players = players_of(variant, judge, options) | released
            gc.freeze()  # Or the collector spends much of the run walking over Numba's objects.
            for names in options.duel or LADDER + ["hard:sparring"] * ("sparring" in players):
                one, _, other = names.partition(":")
                if not {one, other} <= players.keys():
                    parser.error(f"a duel in {variant.name} is A:B, each one of {', '.join(players)}; not {names}")
                games = options.games or (2000 if other == "released-hard" else 1000)
                results = duel(variant, players[one], players[other], games, options.seed, judge, report)
                print(f"{variant.name}: {one} against {other} {summary(*results)}", flush=True)


if __name__ == "__main__":
    main()
