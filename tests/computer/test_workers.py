"""The real worker processes, and what happens when they fail."""

import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from bot.computer import Computer, ComputerFailed, Engine, Level, Readiness
from bot.computer.kernel_cache import kernels_are_compiled
from bot.core.tasks import MOST_OF_A_PLAYER
from bot.engine import (
    BACKGAMMON,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    SPORT_NARDY,
    TAVLA,
    Doubled,
    Game,
    Illegal,
    Match,
    Phase,
    Played,
    Refusal,
    apply,
    format_play,
)
from bot.formats import read_match, read_position
from tests.children import children_running
from tests.formats.generated import random_record
from tests.formats.samples import MATCH
from tests.patience import PATIENCE

from .states import START, state

OPENING = state(START, (3, 1))


@pytest.fixture
async def computer():
    computer = Computer()
    yield computer
    await computer.close()


@pytest.fixture
def fake_bgsage(tmp_path, monkeypatch):
    """Puts a module of the given code before the real bgsage, in the workers only."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])))
    return (tmp_path / "bgsage.py").write_text


def workers(parent=None):
    return children_running("bot.computer.worker", parent)


async def opening_play(computer):
    return format_play((await computer.decide(OPENING, 0, Level.HARD)).steps)


def test_neither_the_computer_nor_its_answers_load_an_engine_in_the_bot():
    code = f"""if True:
        import asyncio, sys, bot.computer, bot.formats
        async def main():
            record = bot.formats.read_match({MATCH.encode()!r})
            for engine in ("auto", "own"):
                computer = bot.computer.Computer(engine)
                mistakes = (await computer.review(record)).mistakes
                for mistake in {{each.match.game.phase: each for each in mistakes}}.values():
                    await computer.hint(mistake.match)
                await computer.close()
        asyncio.run(main())
        print(*{{'bgsage', 'bgbot_cpp', 'numba', 'numpy'}} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


async def test_the_worker_plays_at_low_priority_without_the_tokens(computer, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    assert await opening_play(computer) == "8/5 6/5"
    assert await computer.unavailable(BACKGAMMON) is None
    (worker,) = workers()
    assert worker.nice() > psutil.Process().nice()
    assert "DISCORD_TOKEN" not in worker.environ()
    with pytest.raises(Illegal, match="not your turn"):
        await computer.decide(OPENING, 1, Level.HARD)
    assert workers() == [worker]


async def test_a_worker_that_dies_idle_or_in_a_turn_is_replaced(computer):
    await opening_play(computer)
    workers()[0].kill()
    assert await opening_play(computer) == "8/5 6/5"

    (worker,) = workers()
    worker.suspend()
    turn = asyncio.create_task(opening_play(computer))
    await asyncio.sleep(0.05)
    worker.kill()
    assert await turn == "8/5 6/5"


async def test_an_engine_comes_when_it_is_about_to_be_wanted_and_leaves_when_idle(computer, monkeypatch):
    monkeypatch.setattr("bot.computer.process.kernels_are_compiled", lambda: True)
    monkeypatch.setattr("bot.computer.supervisor.IDLE_SECONDS", 0.05)
    await computer.start()
    await asyncio.sleep(0.05)
    assert workers() == []
    computer.prepare(BACKGAMMON)
    async with asyncio.timeout(PATIENCE):
        for is_there in (True, False):
            while bool(workers()) != is_there:
                await asyncio.sleep(0.02)
    assert await opening_play(computer) == "8/5 6/5"


async def test_where_memory_is_short_the_engines_take_turns_in_it(monkeypatch, tmp_path):
    monkeypatch.setattr("bot.computer.client.memory_limit", lambda: 512 * 2**20)
    computer, nardy = Computer(), read_position(LONG_NARDY, "13:3 8:6 6:6 / 11:3 8:6 6:6", (4, 3))
    try:
        asking, most = asyncio.gather(computer.decide(nardy, 0, Level.EASY), opening_play(computer)), 0
        while not (await asyncio.wait([asking], timeout=0.05))[0]:
            most = max(most, len(workers()))
        assert (most, type(asking.result()[0]), asking.result()[1]) == (1, Played, "8/5 6/5")
        held = workers()
        computer.prepare(LONG_NARDY)
        assert await opening_play(computer) == "8/5 6/5"
        assert workers() == held
    finally:
        await computer.close()
    assert kernels_are_compiled()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert not kernels_are_compiled()


async def test_compiling_begins_with_the_bot_and_is_said(computer, fake_bgsage, tmp_path, monkeypatch, caplog):
    (tmp_path / "numba.py").write_text("import time; time.sleep(60)")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    caplog.set_level("INFO")
    await computer.start()
    await asyncio.sleep(0)
    assert (computer.is_compiling(NARD), computer.is_compiling(BACKGAMMON)) == (True, False)
    assert "Preparing the computer player" in caplog.text


async def test_a_worker_that_hangs_is_replaced(computer, monkeypatch):
    await computer.unavailable(BACKGAMMON, wait=PATIENCE)
    (worker,) = workers()
    worker.suspend()
    monkeypatch.setattr("bot.computer.process._ANSWER_SECONDS", 0.2)
    turn = asyncio.create_task(computer.decide(OPENING, 0, Level.EASY))
    async with asyncio.timeout(PATIENCE):
        while worker.is_running():
            await asyncio.sleep(0.01)
    # The next worker is still loading, and may be as slow as the machine is.
    monkeypatch.setattr("bot.computer.process._ANSWER_SECONDS", PATIENCE)
    assert isinstance(await turn, Played)


@pytest.mark.parametrize("code", ["raise ModuleNotFoundError('bgsage')", "import os; os._exit(132)"])
async def test_an_engine_that_cannot_load_is_reported_until_it_can(computer, fake_bgsage, tmp_path, code):
    fake_bgsage(code)
    (tmp_path / "numba.py").write_text("raise ModuleNotFoundError(name='numba')")
    assert "cannot run on this machine" in str(await computer.unavailable(BACKGAMMON, wait=PATIENCE))
    with pytest.raises(ComputerFailed):
        await opening_play(computer)
    readiness, _, reason = await computer.status(BACKGAMMON)
    assert (readiness, "bgsage" in reason, "numba is not installed" in reason) == (Readiness.UNAVAILABLE, True, True)
    assert workers() == []
    (tmp_path / "bgsage.py").unlink()
    assert await opening_play(computer) == "8/5 6/5"
    assert await computer.unavailable(BACKGAMMON) is None


async def test_a_worker_that_is_killed_as_it_loads_is_not_called_unable_to_run(computer, fake_bgsage, tmp_path):
    fake_bgsage("import os; os.kill(os.getpid(), 9)")
    with pytest.raises(ComputerFailed, match="Nothing is lost"):
        await opening_play(computer)
    assert await computer.unavailable(BACKGAMMON, wait=PATIENCE) is None
    (tmp_path / "bgsage.py").unlink()
    assert await computer.status(BACKGAMMON, wait=PATIENCE) == (Readiness.READY, Engine.SAGE, None)


async def test_still_loading_is_told_from_ready_and_no_thread_waits_on_the_input(computer, fake_bgsage, tmp_path):
    """On Windows, such a thread would deadlock the first import of NumPy."""
    threads = tmp_path / "threads"
    fake_bgsage(
        f"import threading, time; open({str(threads)!r}, 'w').write(str(threading.active_count())); time.sleep(60)"
    )
    async with asyncio.timeout(PATIENCE):
        while not (threads.exists() and threads.read_text()):
            assert (await computer.status(BACKGAMMON, wait=0.05)).readiness is Readiness.LOADING
    assert threads.read_text() == "1"
    assert await computer.unavailable(BACKGAMMON, wait=0) is None


async def test_askers_take_turns_at_hints_and_each_has_a_cap(computer):
    answered, soon_judged = [], state("6:1 5:1 / 6:1 5:1", (3, 1))

    async def ask(asker):
        await computer.hint(soon_judged, asker=asker)
        answered.append(asker)

    outcomes = await asyncio.gather(*map(ask, ["hog"] * 60 + ["ann", "bob"]), return_exceptions=True)
    assert answered == ["hog", "ann", "bob"] + ["hog"] * (MOST_OF_A_PLAYER - 1)
    refusals = [outcome for outcome in outcomes if outcome]
    assert len(refusals) == 60 - MOST_OF_A_PLAYER
    assert all(isinstance(refusal, Refusal) and "too fast" in str(refusal) for refusal in refusals)
    await ask("hog")
    await asyncio.gather(*(computer.hint(soon_judged) for _ in range(MOST_OF_A_PLAYER + 1)))


async def test_a_doubled_players_hint_has_their_own_chances(computer):
    advice = await computer.hint(apply(state("1:8 / 1:8"), Doubled(0)))
    assert advice.prospects.chances.win == pytest.approx(0.255, abs=0.005)
    assert advice.prospects.equity == -advice.cube.double_take


@pytest.mark.parametrize(
    ("asked", "installed", "reason"), [("own", True, None), ("auto", False, "bgsage: it is not installed")]
)
async def test_our_network_plays_backgammon_when_asked_or_without_bgsage(monkeypatch, asked, installed, reason):
    monkeypatch.setattr("bot.computer.client.find_spec", lambda _: installed)
    computer = Computer(backgammon_engine=asked)
    try:
        assert await computer.status(BACKGAMMON, wait=0) == (Readiness.LOADING, Engine.OWN, reason)
    finally:
        await computer.close()


async def test_a_job_that_fails_twice_is_refused_and_the_next_is_served(computer):
    impossible = state(START, (3, 1))
    object.__setattr__(impossible.game, "position", impossible.game.position._replace(mover=(1, 2)))
    with pytest.raises(ComputerFailed, match="Nothing is lost"):
        await computer.hint(impossible)
    assert await opening_play(computer) == "8/5 6/5"


async def test_turns_and_hints_go_before_reviews_and_a_review_can_be_cancelled(computer):
    record, done = read_match(MATCH.encode()), []
    reviews = [asyncio.create_task(computer.review(record, lambda *counts: done.append(counts))) for _ in range(3)]
    while not done:
        await asyncio.sleep(0.01)
    before = len(done)
    await asyncio.gather(computer.hint(OPENING), opening_play(computer))
    assert len(done) - before <= 2
    assert done[0] == (1, len(record.events))

    assert await computer.decide(state(START), 0, Level.HARD) is None
    before = len(done)
    await opening_play(computer)
    assert len(done) == before, "a review came between the cube decision and the play of one turn"
    for review in reviews:
        review.cancel()
    assert await opening_play(computer) == "8/5 6/5"


async def test_closing_stops_the_worker_and_answers_those_who_wait(computer):
    await opening_play(computer)
    (worker,) = workers()
    worker.suspend()
    waiting = [asyncio.create_task(opening_play(computer)) for _ in range(2)]
    await asyncio.sleep(0.01)
    await computer.close()
    assert [type(error) for error in await asyncio.gather(*waiting, return_exceptions=True)] == [ComputerFailed] * 2
    assert not worker.is_running()


async def test_a_worker_ends_when_its_parent_is_killed():
    code = """if True:
        import asyncio, bot.computer, bot.engine
        async def main():
            computer = bot.computer.Computer()
            await computer.unavailable(bot.engine.BACKGAMMON, wait=60)
            print(flush=True)
            await asyncio.sleep(60)
        asyncio.run(main())
    """
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", code, stdout=subprocess.PIPE)
    await parent.stdout.readline()
    (worker,) = workers(parent.pid)
    parent.kill()
    await parent.wait()
    async with asyncio.timeout(PATIENCE):
        while not has_ended(worker):
            await asyncio.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_every_game_is_played_hinted_and_reviewed_even_without_bgsage(computer, fake_bgsage):
    fake_bgsage("import os; os._exit(132)")
    await computer.start()
    assert await opening_play(computer) == "8/5 6/5"
    assert (await computer.status(BACKGAMMON))[:2] == (Readiness.READY, Engine.OWN)
    assert (await computer.review(read_match(MATCH.encode()))).engine is Engine.OWN
    for variant in (SPORT_NARDY, TAVLA):
        assert (await computer.hint(Match(variant, 3, Game(variant.start, 0, Phase.MOVE, (3, 1))))).plays
    for variant in (LONG_NARDY, NARD, NARDSHIR):
        assert await computer.unavailable(variant, wait=600) is None
        match = read_position(variant, "13:3 8:6 6:6 / 11:3 8:6 6:6", (4, 3))
        play = await computer.decide(match, 0, Level.HARD)
        assert apply(match, play).game.phase is Phase.ROLL
        assert (await computer.hint(match)).best == play

        review = await computer.review(random_record(variant, 0, seed=5, giving_up=0))
        assert review.pr(0) is None
        assert review.mistakes
        assert all(player.loss_per_decision > 0.005 and not player.cube_decisions for player in review.players)
        assert review.chances[0][0] == 0.5
        assert review.chances[0][-1] in (0, 0.5, 1)
