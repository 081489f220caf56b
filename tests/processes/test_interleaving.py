"""A request in one process that falls between two statements of another's transaction."""

import asyncio

import pytest

from bot.computer import Chances, Hint, Performance, Prospects, RankedPlay, Review
from bot.core import sharing
from bot.features.match.model.snapshot import steps_word
from bot.features.puzzle.actions import daily
from bot.features.puzzle.commands import DAILY_SOLVE
from storage import StorageError
from storage.work import Job
from tests.features.coach.helpers import reviewed
from tests.patience import PATIENCE
from tests.postgres import everything
from tests.world import start_match, win

pytestmark = pytest.mark.postgres


@pytest.fixture
async def meanwhile(monkeypatch):
    """Starts a request after the first statement that holds these words, and gives it time to finish if it can."""
    from storage.backends.postgres import _Session

    def arrange(words, request):
        done, started = asyncio.Future(), []

        def hooked(method):
            async def execute(session, sql, *values):
                result = await method(session, sql, *values)
                if words in sql and not started:
                    started.append(asyncio.create_task(request()))
                    started[0].add_done_callback(lambda task: done.set_result(task.result()))
                    await asyncio.wait([done], timeout=0.5)
                return result

            return execute

        for name in ("run", "fetch"):
            monkeypatch.setattr(_Session, name, hooked(getattr(_Session, name)))
        return done

    return arrange


async def test_two_newcomers_who_finish_as_a_season_ends_are_counted_in_one_season(worlds, meanwhile):
    root, loser = worlds[0].user("root"), worlds[1].user("dan")
    root.platform.admins.add(root.id)
    await win(worlds[0].user("ann"), worlds[0].user("ben"))
    await start_match(worlds[1].user("cat"), loser)
    await worlds[1].set_position("6:5 5:5 / 6:5 5:5", (2, 1))
    await loser.say("/resign")
    await root.say("/club")
    await root.press("New season")
    conceded = meanwhile("UPDATE bands", lambda: loser.press("Concede"))
    await root.press("Start the new season")
    await asyncio.wait_for(conceded, PATIENCE)
    db = worlds[0].app.store.db.reader
    listed = await db.fetch("SELECT period, count(*) FROM standings GROUP BY period")
    assert dict(listed) == dict(await db.fetch("SELECT period, sum(players) FROM bands GROUP BY period"))


async def test_the_closing_of_a_daily_puzzle_brings_back_nobody_who_is_forgotten(worlds, meanwhile, monkeypatch):
    async def hint(computer, match, count, asker):
        even = Prospects(0, Chances(0.5), 0.5)
        return Hint(None, even, tuple(RankedPlay(play, even) for play in match.tree.plays))

    monkeypatch.setattr("tests.world.SimpleComputer.hint", hint, raising=False)
    root, leaver = worlds[0].user("root"), worlds[1].user("zebedee")
    root.platform.admins.add(root.id)
    await root.say("/puzzle daily nardshir")
    today = await daily.get(worlds[0].app.store, 1)
    await leaver.press(token=DAILY_SOLVE(leaver.id, today.code, steps_word(daily.match_of(today).tree.plays[0].steps)))
    await leaver.say("/forget")
    forgotten = meanwhile("FROM daily_answers WHERE daily_id", lambda: leaver.press("Delete my data"))
    await worlds[0].app.store.run(None, lambda tx: tx.make_due(Job(daily.DAILY, today.id)))
    await asyncio.wait_for(forgotten, PATIENCE)
    await worlds[0].settle()
    assert "zebedee" not in everything(worlds[0].settings.database).lower()


async def test_nor_does_a_review(worlds, meanwhile, monkeypatch):
    async def review(computer, record, progress):
        return Review((Performance(1), Performance(1)), ((0.5, 0.5),), (), True, True)

    monkeypatch.setattr("tests.world.SimpleComputer.review", review)
    ann, leaver = worlds[0].user("ann"), worlds[1].user("zebedee")
    await win(ann, leaver)
    await leaver.dm.say("/forget")
    forgotten = meanwhile("INSERT INTO error_rates", lambda: leaver.dm.press("Delete my data"))
    await ann.say("/review")
    await asyncio.wait_for(forgotten, PATIENCE)
    await reviewed(ann)
    assert "zebedee" not in everything(worlds[0].settings.database).lower()


async def test_an_errand_whose_end_could_not_be_stored_does_not_count_for_ever(worlds, monkeypatch):
    async def away(session, errand):
        raise StorageError

    monkeypatch.setattr("storage.sharing.release_job_slot", away)
    for _ in range(4):
        async with sharing.job_slot(worlds[0].app.store, "ann"):
            worlds[0].now += 120
    assert await worlds[0].app.store.db.reader.fetch("SELECT count(*) FROM errands") == [(4,)]
