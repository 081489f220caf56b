"""Deleting what is no longer needed, every hour."""

import time
from collections.abc import Awaitable, Callable

from storage import matches, ratings, sharing, sign_ins, tournaments, uptime

from .clocks import DAY, HOUR
from .hooks import Hook
from .jobs import Lease, job_handler
from .store import Store, Transaction

CLEANUP_WORK = "tidying"
_AT_A_TIME = 200

on_cleanup = Hook[Callable[[Transaction], Awaitable[None]]]()
"""Called in the hourly transaction, for a feature to delete its own old rows."""


@job_handler(CLEANUP_WORK)
async def clean_up(lease: Lease, *, store: Store) -> None:
    async def act(tx: Transaction) -> None:
        dropped = await matches.drop_never_begun(tx.session, tx.now - 7 * DAY, _AT_A_TIME)
        await ratings.drop_pseudonyms(tx.session, tx.now - DAY)
        await matches.drop_stalled_views(tx.session, tx.now - 30 * DAY)
        for listener in on_cleanup:
            await listener(tx)
        await matches.drop_ownerless(tx.session)
        await sign_ins.drop_expired_sign_ins(tx.session, tx.now)
        await tournaments.drop_stale_drafts(tx.session, tx.now - DAY)
        await uptime.drop_outages(tx.session, tx.uptime - 60 * DAY)
        await sharing.drop_unused(tx.session, time.time() - HOUR)
        await tx.make_due(lease.job, tx.uptime + (HOUR if dropped < _AT_A_TIME else 1))

    await store.run(None, act)
