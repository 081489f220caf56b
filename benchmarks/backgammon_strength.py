"""The three backgammon levels of each engine and their cube, judged by GNU Backgammon at 2-ply in the same run; and
how long hard keeps a player waiting. A count of 0 skips its part.

python -m benchmarks.backgammon_strength [--plays 2000] [--cubes 400] [--money-cubes 400] [--turns 300] [--seed 1]
"""

import argparse
import asyncio
import time
from dataclasses import replace
from itertools import count, cycle, islice
from random import Random
from statistics import fmean, median, quantiles, stdev

import psutil

from bot.computer import Computer, Engine, Level
from bot.computer.advice import cube_is_live, decide, hint
from bot.computer.engines import load_judge
from bot.engine import (
    BACKGAMMON,
    Beavered,
    Doubled,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    Record,
    Rolled,
    Took,
    apply,
    parse_play,
)
from bot.engine.referee import with_game
from bot.formats import read_position, write_xgid
from tests import gnubg
from tests.conftest import program
from tests.gnubg import write_gnu_id

LENGTHS = (0, 3, 0, 5, 0, 7, 0, 0)
"""About as many money games as match games."""
NEAR_A_DOUBLE = 0.2
MONEY_CUBE = """
def answer(gnu_id):
    gnubg.command("set gnubgid " + gnu_id)
    cube = dict(gnubg.cubeinfo(), jacoby=1, beavers=1)
    return gnubg.cfevaluate(gnubg.board(), cube, gnubg.evalcontext(1, 2, 1, 1, 0.0))[:4]
"""


def self_play(judge, length, level, rng, money=False):
    """The record of a match that one level plays against itself. With `money`, Jacoby and beavers apply."""
    start = match = replace(Match.new(BACKGAMMON, length), jacoby=money, beavers=money)
    events = []
    while not match.is_over:
        dice = (rng.randint(1, 6), rng.randint(1, 6))
        if match.game.phase in (Phase.OPENING, Phase.OVER):
            event = Opened(dice)
        else:
            event = decide(judge, match, match.game.to_act, level, rng) or Rolled(match.game.mover, dice)
        events.append(event)
        match = apply(match, event)
    return Record(("One", "Two"), start, tuple(events))


def sample(judge, wanted, rng, money=False):
    """A third of the wanted states in medium's games, so that few come from any one game."""
    for number in count():
        record = self_play(judge, 0 if money else LENGTHS[number % len(LENGTHS)], Level.MEDIUM, rng, money)
        yield from (match for match, _, _ in record.walk() if wanted(match) and rng.random() < 1 / 3)


def is_unforced(match):
    return match.game.phase is Phase.MOVE and len(match.tree.plays) > 1


def values(referee, states):
    """gnubg's equity for the player who has just moved, in each state."""
    live = list(dict.fromkeys(state for state in states if state.game.phase is not Phase.OVER))
    equities = gnubg.cube_equities(referee, map(write_gnu_id, live))
    found = {state: -equity[0 if cube_is_live(state) else 1] for state, equity in zip(live, equities, strict=True)}
    return [found.get(state) or float(state.game.result.value if state.game.result else 0) for state in states]


def play_losses(referee, turns, best, chosen):
    """Both plays are evaluated at 2-ply, so one that gnubg's filter dropped is judged as closely as any."""
    pairs = [
        [apply(match, Played(match.game.mover, play.steps)) for play in plays]
        for match, *plays in zip(turns, best, chosen, strict=True)
        if plays[0].result != plays[1].result
    ]
    equities = values(referee, [state for pair in pairs for state in pair])
    losses = [max(theirs - ours, 0.0) for theirs, ours in zip(equities[::2], equities[1::2], strict=True)]
    return losses + [0.0] * (len(turns) - len(losses))


def with_error(losses):
    return f"{fmean(losses):.4f} ± {stdev(losses) / len(losses) ** 0.5:.4f}"


def percentile_95(seconds):
    return quantiles(seconds, n=20)[-1]


def every_level(judges):
    return [(f"{engine:6} {level:6}", judge, level) for engine, judge in judges.items() for level in reversed(Level)]


def judge_plays(referee, judges, number, rng):
    turns = list(islice(sample(next(iter(judges.values())), is_unforced, rng), number))
    answers = gnubg.best_plays(referee, map(write_gnu_id, turns))
    best = [parse_play(match.tree, words) for match, (words, _) in zip(turns, answers, strict=True)]
    their_seconds = sum(seconds for _, seconds in answers)
    print(f"{len(turns)} unforced plays; gnubg took {their_seconds:.1f} s of CPU")
    for name, judge, level in every_level(judges):
        chosen, seconds = [], []
        for match in turns:
            began = time.process_time()
            chosen.append(judge.choose(match, level, rng))
            seconds.append(time.process_time() - began)
        print(
            f"{name}  loses {with_error(play_losses(referee, turns, best, chosen))} a play,"
            f" in {sum(seconds) / their_seconds:.2f} times gnubg's CPU;"
            f" mean {fmean(seconds) * 1000:.0f} ms, 95% within {percentile_95(seconds) * 1000:.0f} ms",
            flush=True,
        )


def cube_losses(judge, level, rng, match, held, taken, passed):
    """What the doubler loses by its decision, and the taker by its answer to a double."""
    answers = {Took: taken, Passed: passed} | ({} if match.why_no_beaver() else {Beavered: max(2 * taken, -2)})
    doubled, offered = min(answers.values()), apply(match, Doubled(match.game.mover))
    doubles = decide(judge, match, match.game.mover, level, rng)
    answer = decide(judge, offered, offered.game.to_act, level, rng)
    return max(held, doubled) - (doubled if doubles else held), answers[type(answer)] - doubled


def judge_cubes(referee, judges, number, rng, money=False):
    states = sample(next(iter(judges.values())), cube_is_live, rng, money)
    close, wild = [], []
    while len(close) < number:
        batch = list(islice(states, 400))
        ids = [write_gnu_id(replace(match, jacoby=False, beavers=False)) for match in batch]
        equities = gnubg.ask(referee, MONEY_CUBE, ids)[0] if money else gnubg.cube_equities(referee, ids)
        for match, (_, held, taken, passed) in zip(batch, equities, strict=True):
            if taken >= min(held - NEAR_A_DOUBLE, passed):
                close.append((match, held, taken, passed))
            elif money and abs(taken) < 2 * NEAR_A_DOUBLE:
                wild.append((match, held, taken, passed))
    del close[number:], wild[number:]
    for_money = "all with Jacoby and beavers" if money else f"{sum(not match.length for match, *_ in close)} for money"
    print(f"{number} cube decisions, {for_money}" + (f"; and {len(wild)} doubles near a beaver" if money else ""))
    for name, judge, level in every_level(judges):
        doubling, answering = zip(*(cube_losses(judge, level, rng, *judged) for judged in close), strict=True)
        line = f"{name}  loses {with_error(doubling)} as the doubler and {with_error(answering)} as the taker"
        if money:
            line += f", and {with_error([cube_losses(judge, level, rng, *judged)[1] for judged in wild])} near a beaver"
        worst = max(range(number), key=lambda row: doubling[row] + answering[row])
        print(f"{line}; most ({doubling[worst] + answering[worst]:.2f}) at {write_xgid(close[worst][0])}", flush=True)


def time_scattered(judges):
    """Hints on the position with the most plays, beside those on an ordinary one."""
    blots = " / ".join(" ".join(f"{point}:1" for point in range(24, end, -1)) for end in (9, 15))
    ordinary = "24:1 22:1 13:3 11:1 9:1 8:2 6:3 5:2 4:1 / 24:1 18:1 13:3 10:1 8:2 6:3 5:2 4:1 2:1"
    for engine, judge in judges.items():
        for name, position in (("an ordinary position", ordinary), ("15 blots", blots)):
            seconds = []
            for dice in ((1, 1), (6, 5), None):
                began = time.process_time()
                hint(judge, read_position(BACKGAMMON, position, dice))
                seconds.append(time.process_time() - began)
            print(f"{engine:6} hints on {name}: {max(seconds):.2f} s of CPU at most")


async def time_turns(engine, judge, number, rng):
    """Whole turns of hard, cube and play, through the real worker while it also reviews one match after another."""
    turns = list(islice(sample(judge, is_unforced, rng), number))
    records = [self_play(judge, 3, Level.MEDIUM, rng) for _ in range(10)]
    computer = Computer(backgammon_engine="own" if engine is Engine.OWN else "auto")
    await computer.unavailable(BACKGAMMON, wait=60)
    (worker,) = psutil.Process().children()

    async def keep_reviewing():
        for record in cycle(records):
            await computer.review(record)

    reviewing = asyncio.create_task(keep_reviewing())
    waits, work, memory = [], [], []
    for match in turns:
        await asyncio.sleep(rng.uniform(0, 0.2))
        began, used = time.perf_counter(), sum(worker.cpu_times()[:2])
        for state in (with_game(match, phase=Phase.ROLL, dice=None), match):
            await computer.decide(state, match.game.mover, Level.HARD)
        waits.append(time.perf_counter() - began)
        work.append(sum(worker.cpu_times()[:2]) - used)
        memory.append(worker.memory_info().rss >> 20)
    reviewing.cancel()
    await computer.close()
    for name, seconds in (("on the clock", waits), ("of the worker's CPU", work)):
        print(
            f"{engine}, a turn beside a review: median {median(seconds):.2f} s,"
            f" 95% within {percentile_95(seconds):.2f} s {name}"
        )
    print("the worker after each quarter of", number, "turns:", *memory[number // 4 - 1 :: number // 4], "MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=2000)
    parser.add_argument("--cubes", type=int, default=400)
    parser.add_argument("--money-cubes", type=int, default=400)
    parser.add_argument("--engine", type=Engine, action="append", help="bgsage or own; the first plays the sample")
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    referee = program("gnubg")
    judges = {engine: load_judge(BACKGAMMON, engine) for engine in options.engine or Engine}
    time_scattered(judges)
    if options.plays:
        judge_plays(referee, judges, options.plays, Random(options.seed))
    if options.cubes:
        judge_cubes(referee, judges, options.cubes, Random(options.seed))
    if options.money_cubes:
        judge_cubes(referee, judges, options.money_cubes, Random(options.seed), money=True)
    for engine, judge in judges.items() if options.turns else ():
        asyncio.run(time_turns(engine, judge, options.turns, Random(options.seed)))


if __name__ == "__main__":
    main()
