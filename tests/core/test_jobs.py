"""Jobs, events, and a match that someone else starts."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.jobs import Job, JobKind
from bot.core.people import Profile
from bot.core.store import Transaction
from bot.features.lobby.actions.seating import arrange
from bot.features.match.actions import saving
from bot.features.match.actions.saving import MATCHES, change_match, save_match
from bot.features.match.model.stored import Origin, Place
from bot.features.match.model.terms import Terms
from storage import Conflict, uptime, work
from tests.world import start_match

JOB = Job("sample", 7)


async def make_due(world, job=JOB, **how):
    await world.app.store.run(None, lambda tx: tx.make_due(job, **how))


async def owed(world):
    return await world.app.store.db.reader.fetch("SELECT subject FROM work WHERE kind = 'sample' ORDER BY subject")


def serve(world, gate=None, **how):
    done = []

    async def handle(lease):
        done.append(lease.job.subject)
        if gate:
            await gate.wait()

    world.app.store.jobs.serve(JobKind("sample", handle, **how))
    return done


async def test_work_waits_for_its_time_and_survives_a_restart(world):
    await make_due(world, at=world.app.store.uptime.running() + 60)
    await world.restart(down_for=1000)
    done = serve(world)
    await world.wait(50)  # On a server, a restart first sees out the leases of other processes.
    assert done == []
    await world.wait(10)
    assert (done, await owed(world)) == ([7], [])


async def test_work_that_falls_due_again_while_it_runs_is_done_once_more(world):
    gate = asyncio.Event()
    done = serve(world, gate)
    await make_due(world)
    await world.until(lambda: done)
    await make_due(world)
    await make_due(world)
    gate.set()
    await world.settle()
    assert (done, await owed(world)) == ([7, 7], [])


async def test_another_processs_lease_is_respected_until_it_falls_silent(world):
    store = world.app.store
    async with store.db.transaction() as session:
        await uptime.add_process(session, "other", 1e18)
        assert await work.put(session, JOB, 0, holder="other") is not None
    done = serve(world)
    await make_due(world)
    await world.wait(1)
    assert done == []
    await store.db.transact(lambda session: uptime.renew_process(session, "other", 0))
    await store.uptime.beat()
    await world.wait(0)
    assert done == [7]


async def test_an_owners_jobs_take_turns_with_other_owners(world):
    for subject, owner in enumerate("aaab"):
        await make_due(world, Job("sample", subject), owner=owner)
    gate = asyncio.Event()
    done = serve(world, gate, at_once=3)
    await world.app.store.jobs.sweep()
    await world.until(lambda: len(done) == 2)
    assert done == [0, 3]
    gate.set()
    await world.settle()
    assert done == [0, 3, 1, 2]


async def test_a_change_from_an_old_version_is_not_stored(world, alice, bob):
    await start_match(alice, bob)
    store, old = world.app.store, await world.stored()
    await alice.press("8→5")
    with pytest.raises(Conflict):
        async with store.db.transaction() as session:
            await save_match(Transaction(store, session, None, 0), old, replace(old, hinted=True))
    assert not (await world.stored()).hinted


async def test_a_transaction_that_meets_a_conflict_starts_again_and_is_told_once(world, alice, bob):
    await start_match(alice, bob)
    store, tries, heard = world.app.store, [], []

    async def act(tx):
        tries.append(await change_match(tx, 1, lambda stored: replace(stored, hinted=True)))
        if len(tries) < 3:
            raise Conflict

    version = (await world.stored()).version
    with store.events.listening(MATCHES, heard.append):
        await store.run(None, act)
    assert [stored.version for stored in heard] == [version + 1]


async def test_a_third_party_starts_a_match_and_hears_of_its_end_once(monkeypatch, world, alice, bob):
    store, ends = world.app.store, []

    async def follow(tx, change):
        if change.ends:
            ends.append((change.new.origin, change.new.match.winner))

    monkeypatch.setattr(saving, "on_match_change", (*saving.on_match_change, follow))
    players = Profile(alice.id, "Alice"), Profile(bob.id, "Bob")
    await store.run(None, lambda tx: arrange(tx, Terms(), alice.chat, Place.SHARED, players))
    await world.settle()
    alice = alice.at(*alice.platform.threads)
    assert "Alice to play 3-1" in alice.last.text
    await alice.say("/resign")
    await alice.press("Concede")
    assert ends == [(Origin.ARRANGED, 1)]
