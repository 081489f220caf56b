"""A request in one process that falls between two statements of another's transaction."""

import asyncio

import pytest

from tests.chat.harness import start_match, win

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
