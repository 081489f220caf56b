"""Rollouts: their figures against what can be worked out exactly, their errors, and their place in the workers."""

import asyncio
import json
from dataclasses import replace
from functools import cache
from statistics import fmean, stdev

import pytest

from bot.computer import Computer, Engine, Level, Rollout
from bot.computer.advice import hint
from bot.computer.process import EngineProcess
from bot.computer.rollouts import MOST_PLAYERS, MOST_TRIALS, Batch, make_plan, play_batch
from bot.core.tasks import QueueFull
from bot.engine import BACKGAMMON, LONG_NARDY, NARD, TAVLA, VARIANTS, Beavered, Doubled, Passed, Refusal, Took, apply
from bot.formats import read_position

from .states import state

RACE = "9:1 8:1 7:1 4:2 / 9:1 8:1 7:1 4:2"


def rolled_out(judge, match, trials=36, seed=0, plays=None):
    plan, batch = make_plan(judge, match, trials), Batch(Rollout(trials))
    plan = plan._replace(plays=plays or plan.plays, seed=seed)
    while not batch.rollout.finished:
        batch = play_batch(judge, match, plan, batch)
    return batch.rollout


@cache
def on_the_ace_point(mine, theirs, owner):
    """The exact money equities, rolling and after a take, with so many rolls to go. The owner is 1 for the mover."""

    def rolling(owner):
        after = [1 if mine <= rolls else -best(theirs, mine - rolls, -owner) for rolls in (1, 2)]
        return (5 * after[0] + after[1]) / 6

    def best(*position):
        held, taken = on_the_ace_point(*position)
        return held if position[2] < 0 else max(held, min(taken, 1))

    return rolling(owner), 2 * rolling(-1)


@pytest.mark.parametrize(("mine", "theirs", "owner"), [(3, 3, 0), (5, 5, 1), (5, 4, 0)])
def test_the_cube_equities_of_a_bear_off_are_the_exact_ones(judge_of, mine, theirs, owner):
    match = state(f"1:{2 * mine} / 1:{2 * theirs}", cube=(2, 0) if owner else (1, None))
    rollout = rolled_out(judge_of(BACKGAMMON), match, 144)
    for found, error, exact in zip(
        rollout.hint.cube, rollout.errors, on_the_ace_point(mine, theirs, owner), strict=False
    ):
        assert found == pytest.approx(exact, abs=3 * error + 1e-4)
        assert error < 0.03  # The bare results would leave several times that.


def test_the_errors_are_the_spread_of_rollouts_on_other_dice(judge_of):
    judge, match = judge_of(TAVLA), read_position(TAVLA, RACE, (2, 1))
    plays = make_plan(judge, match, 24).plays[:2]
    rollouts = [rolled_out(judge, match, 12, seed, plays) for seed in range(30)]
    first = [next(found.equity for play, found in each.hint.plays if play == plays[0]) for each in rollouts]
    gaps = [
        2 * one - sum(found.equity for _, found in each.hint.plays) for one, each in zip(first, rollouts, strict=True)
    ]
    assert 0.65 < stdev(first) / fmean(each.error**2 for each in rollouts) ** 0.5 < 1.4
    assert 0.65 < stdev(gaps) / fmean(each.gap_errors[1] ** 2 for each in rollouts) ** 0.5 < 1.4


def test_candidates_meet_the_same_dice_however_the_work_is_cut(judge_of, monkeypatch):
    judge, match = judge_of(BACKGAMMON), state(RACE, (2, 1))
    twice = rolled_out(judge, match, 6, plays=match.tree.plays[:1] * 2)
    assert twice.error > 0
    assert twice.gap_errors == (0, 0)
    monkeypatch.setattr("bot.computer.trials.BATCH_SECONDS", 0)
    assert rolled_out(judge, match, 6, plays=match.tree.plays[:1] * 2).errors == pytest.approx(twice.errors, abs=1e-4)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_game_is_rolled_out_for_money_and_at_a_score(judge_of, variant):
    single = read_position(variant, "5:1 4:1 3:1 2:2 / 5:1 4:1 3:1 2:2", (2, 1))
    for match in (single, replace(single, length=(length := variant.lengths[-1]), score=(length - 2, length - 4))):
        rollout, searched = rolled_out(judge_of(variant), match, 12), dict(hint(judge_of(variant), match).plays)
        equities = [found.equity for _, found in rollout.hint.plays]
        assert equities == sorted(equities, reverse=True)
        for (play, found), error in zip(rollout.hint.plays, rollout.errors, strict=True):
            assert found.chances.win == pytest.approx(searched[play].chances.win, abs=0.02)
            assert found.equity == pytest.approx(searched[play].equity, abs=0.06 + 3 * error)
        assert Rollout.load(json.loads(json.dumps(rollout.dump()))) == rollout


def test_a_last_play_is_worth_its_exact_points(judge_of):
    gammon = rolled_out(judge_of(BACKGAMMON), state("1:1 / 6:15", (2, 1)))
    assert (gammon.hint.prospects.equity, gammon.error) == (2, 0)
    assert rolled_out(judge_of(BACKGAMMON), state("1:1 / 6:15", (2, 1), money=True)).hint.prospects.equity == 1
    series = replace(
        read_position(NARD, "1:1 / 6:12", (1, 1)), length=NARD.lengths[-1], score=(NARD.lengths[-1] - 12, 0)
    )
    assert rolled_out(judge_of(NARD), series).hint.prospects.match_win == pytest.approx(1)


def test_each_answer_to_a_double_is_from_the_side_that_gives_it(judge_of):
    judge = judge_of(BACKGAMMON)
    for position, best, equity in (("1:4 / 1:4", Passed(1), -1), ("5:1 2:1 / 1:1", Took(1), -4 / 36)):
        found = rolled_out(judge, apply(state(position), Doubled(0))).hint
        assert (found.best, found.prospects.equity) == (best, pytest.approx(equity, abs=1e-4))
    doubled = apply(state("1:4 / 1:2", money=True), Doubled(0))
    found = rolled_out(judge, doubled).hint
    assert (found.best, found.prospects.chances.win) == (Beavered(1), pytest.approx(5 / 6))
    beavered = apply(doubled, Beavered(1))
    assert rolled_out(judge, beavered).hint.cube == pytest.approx(hint(judge, beavered).cube, abs=1e-4)


def test_with_no_cube_to_turn_it_gives_the_equity_before_the_roll(judge_of):
    rollout = rolled_out(judge_of(BACKGAMMON), state("6:1 / 1:1", away=(1, 3), crawford=True))
    assert (rollout.hint.best, rollout.hint.cube, rollout.errors) == (None, None, (0,))
    assert rollout.hint.prospects.equity == pytest.approx(0.5)


@pytest.fixture
async def small_host(monkeypatch, judge_of):
    """A computer with room for one engine. Its jobs run in this process, and `log` has each one's engine and name."""
    log = []

    async def run(process, variant, job):
        log.append((process.engine, job.function.__name__))
        await asyncio.sleep(0)
        return job.function(judge_of(variant), job.match, *job.arguments)

    monkeypatch.setattr(EngineProcess, "run", run)
    monkeypatch.setattr("bot.computer.client.memory_limit", lambda: 512 * 2**20)
    monkeypatch.setattr("bot.computer.client._GIVE_WAY_SECONDS", 0.001)
    monkeypatch.setattr("bot.computer.trials._ROUND_GAMES", 2)
    monkeypatch.setattr("bot.computer.trials._FEWEST_IN_A_ROUND", 2)
    monkeypatch.setattr("bot.computer.trials.BATCH_SECONDS", 0)
    computer = Computer()
    computer.log = log
    yield computer
    await computer.close()


NARDY = read_position(LONG_NARDY, "6:3 / 6:3")


async def test_players_take_turns_and_one_players_rollouts_wait_for_each_other(small_host):
    seen = []

    async def follow(asker, name):
        async for rollout in small_host.roll_out(NARDY, 6, asker):
            seen.extend([name] * bool(rollout.trials))

    await asyncio.gather(follow("ann", "a"), follow("ann", "A"), follow("ben", "b"))
    assert "".join(seen).startswith("ababa")
    assert "".join(seen).replace("b", "") == "aaaAAA"


async def test_a_turn_goes_first_and_its_engine_is_not_put_out_at_once(small_host, monkeypatch):
    running = [small_host.roll_out(NARDY, 4, asker) for asker in ("ann", "ben")]
    for steps in running:
        await anext(steps), await anext(steps)
    going_on, jobs = asyncio.gather(*map(anext, running)), len(small_host.log)
    while len(small_host.log) == jobs:
        await asyncio.sleep(0)
    await small_host.choose(state(RACE, (2, 1)), Level.EASY)
    await asyncio.sleep(0.05)
    assert not going_on.done()
    assert small_host.log[-1] == (Engine.SAGE, "choose")
    monkeypatch.setattr("bot.computer.client.IN_PLAY_SECONDS", 0)
    assert [rollout.finished for rollout in await going_on] == [True, True]
    for steps in running:
        await steps.aclose()


async def test_the_limits_refuse_or_end_a_rollout_and_a_closed_one_frees_its_place(small_host, monkeypatch):
    for trials in (1, MOST_TRIALS + 1, 2.5, True):
        with pytest.raises(Refusal, match="A rollout has from"):
            await anext(small_host.roll_out(NARDY, trials))
    running = [small_host.roll_out(NARDY, 6, str(player)) for player in range(MOST_PLAYERS)]
    for steps in running:
        await anext(steps), await anext(steps)
    with pytest.raises(QueueFull):
        [rollout async for rollout in small_host.roll_out(NARDY, 6, "late")]
    for steps in running:
        await steps.aclose()
    monkeypatch.setattr("bot.computer.rollouts.MOST_SECONDS", 0)
    *_, last = [rollout async for rollout in small_host.roll_out(NARDY, 6, "late")]
    assert (last.finished, last.trials, last.wanted) == (True, 2, 6)
