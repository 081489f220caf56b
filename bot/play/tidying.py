"""Deleting what is no longer needed, every hour."""

import time

from storage import drafts, matches, notices, outages, results, sharing, sign_ins, views

from .club.results import LINE_KEPT, RESULT
from .matches.pace import DAY, HOUR
from .store import Store, Transaction
from .work import Lease

TIDYING_WORK = "tidying"
_AT_A_TIME = 200


async def tidy(store: Store, lease: Lease) -> None:
    async def act(tx: Transaction) -> None:
        dropped = await matches.drop_never_begun(tx.session, tx.now - 7 * DAY, _AT_A_TIME)
        await results.drop_pseudonyms(tx.session, tx.now - DAY)
        await views.drop_stalled(tx.session, tx.now - 30 * DAY)
        await notices.drop_of_old_matches(tx.session, RESULT, tx.now - LINE_KEPT)
        await matches.drop_ownerless(tx.session)
        await sign_ins.drop_expired(tx.session, tx.now)
        await drafts.drop_stale(tx.session, tx.now - DAY)
        await outages.drop(tx.session, tx.running - 60 * DAY)
        await sharing.drop_unused(tx.session, time.time() - HOUR)
        await tx.make_due(lease.job, tx.running + (HOUR if dropped < _AT_A_TIME else 1))

    await store.run(None, act)
