"""A request in one process that falls between two statements of another's transaction."""

import asyncio
from random import Random

import pytest

from bot.chat.features.daily_puzzle import SOLVE
from bot.play import limits
from bot.play.matches.pace import DAY
from bot.play.matches.steps_word import steps_word
from bot.play.puzzles import daily
from storage import StorageError
from tests.chat.coach.helpers import Coach, reviewed
from tests.chat.harness import start_match, tap_at_random, win
from tests.postgres import everything

pytestmark = pytest.mark.postgres


@pytest.fixture
async def meanwhile(monkeypatch):
    """Starts a request after the first statement that holds these words, and gives it time to finish if it can."""
    from storage.postgres import _Session

    def arrange(words, request):
        done, started = asyncio.Future(), []

        def hooked(method):
            async def execute(session, sql, *values):
                result = await method(session, sql, *values)
                if words in sql and not started:
                    started.append(asyncio.create_task(request()))
                    started[0].add_done_callback(lambda task: done.set_result(task.result()))
                    await asyncio.wait([done], timeout=1)
                return result

            return execute

        for name in ("run", "fetch"):
            monkeypatch.setattr(_Session, name, hooked(getattr(_Session, name)))
        return asyncio.wait_for(asyncio.shield(done), 30)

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
    await conceded
    db = worlds[0].app.store.db.reader
    listed = await db.fetch("SELECT period, count(*) FROM standings GROUP BY period")
    assert dict(listed) == dict(await db.fetch("SELECT period, sum(players) FROM bands GROUP BY period"))


async def test_the_closing_of_a_daily_puzzle_brings_back_nobody_who_is_forgotten(worlds, meanwhile, monkeypatch):
    monkeypatch.setattr("tests.chat.harness.SimpleComputer.hint", Coach().hint, raising=False)
    root, leaver = worlds[0].user("root"), worlds[1].user("zebedee")
    root.platform.admins.add(root.id)
    await root.say("/puzzle daily nardshir")
    today = await daily.get(worlds[0].app.store, 1)
    await leaver.press(token=SOLVE(leaver.id, today.code, steps_word(daily.match_of(today).tree.plays[0].steps)))
    await leaver.say("/forget")
    forgotten = meanwhile("FROM daily_answers WHERE daily_id", lambda: leaver.press("Delete my data"))
    await worlds[0].wait(DAY)
    await forgotten
    assert "zebedee" not in everything(worlds[0].settings.database).lower()


async def test_nor_does_a_review(worlds, meanwhile, monkeypatch):
    monkeypatch.setattr("tests.chat.harness.SimpleComputer.review", Coach().review)
    ann, leaver, random = worlds[0].user("ann"), worlds[1].user("zebedee"), Random(1)
    await start_match(ann, leaver, "nardshir")
    while not all(seat.has_moved for seat in (await worlds[0].stored()).seats):
        await tap_at_random([ann, leaver], random)
    await leaver.say("/resign")
    await leaver.press("Concede")
    await leaver.dm.say("/forget")
    forgotten = meanwhile("INSERT INTO error_rates", lambda: leaver.dm.press("Delete my data"))
    await ann.say("/review")
    await forgotten
    await reviewed(ann)
    assert "zebedee" not in everything(worlds[0].settings.database).lower()


async def test_an_errand_whose_end_could_not_be_stored_does_not_count_for_ever(worlds, monkeypatch):
    async def away(session, errand):
        raise StorageError

    monkeypatch.setattr("storage.sharing.end_errand", away)
    for _ in range(4):
        async with limits.errand(worlds[0].app.store, "ann"):
            worlds[0].now += 120
    assert await worlds[0].app.store.db.reader.fetch("SELECT count(*) FROM errands") == [(4,)]
