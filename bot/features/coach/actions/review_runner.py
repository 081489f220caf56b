"""Doing a review that is due, and telling those who wait how far it has come."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial

from bot.computer import Computer, Review
from bot.core.jobs import Lease, job_handler
from bot.core.people import Chat
from bot.core.store import Store, Transaction
from bot.engine import Record, Refusal
from bot.engine.errors import N_
from bot.features.match.model.rows import readable
from bot.messaging import notices
from bot.messaging.platform import Platforms
from storage import StorageError, matches, puzzles, reviews
from storage.reviews import ReviewRow

from .reviews import REVIEW, conclude, record_of, waiting_for

log = logging.getLogger(__name__)

AT_ONCE = 8
"""Each is a different player's, and each asks the computer about one event at a time, so they take turns."""
_PROGRESS_SECONDS = 5
_TICKS_WHERE_RATIONED = 4


@job_handler(REVIEW, at_once=AT_ONCE)
async def run_review(lease: Lease, *, store: Store, computer: Computer, platforms: Platforms) -> None:
    await ReviewRunner(store, computer, platforms.is_rationed).review(lease)


class ReviewRunner:
    def __init__(self, store: Store, computer: Computer, is_rationed: Callable[[Chat], bool]) -> None:
        self._store = store
        self._computer = computer
        self._is_rationed = is_rationed

    async def review(self, lease: Lease) -> None:
        store, review_id = self._store, lease.job.subject
        detail: dict[str, object] = {}
        try:
            row = await reviews.get(store.db.reader, review_id)
            if row and row.result is None:
                result = await self._judge(row.id, await record_of(store, row))
                if result is None:
                    return  # Whoever asks for it from now on makes it due again.
                await store.run(None, partial(_keep, row, result))
        except StorageError:
            raise
        except Refusal as refusal:
            detail = {"failure": refusal.template, "values": {name: str(v) for name, v in refusal.values.items()}}
        except Exception:
            log.exception("review %d failed", review_id)
            detail = {"failure": N_("The review failed. Please try again.")}
        await store.run(None, lambda tx: conclude(tx, review_id, detail))

    async def _judge(self, review_id: int, record: Record) -> Review | None:
        """None if nobody waits for it any more."""
        if not await waiting_for(self._store.db.reader, review_id):
            return None
        progress = {"done": 0, "total": 1}
        judging = asyncio.create_task(
            self._computer.review(record, lambda done, total: progress.update(done=done, total=total))
        )
        try:
            tick = 0
            while not (await asyncio.wait([judging], timeout=_PROGRESS_SECONDS))[0]:
                tick += 1
                if not await self._store.run(None, partial(self._report, review_id, progress, tick), durable=False):
                    return None
            return judging.result()
        finally:
            judging.cancel()

    async def _report(self, review_id: int, progress: dict[str, int], tick: int, tx: Transaction) -> bool:
        await tx.session.lock(REVIEW)
        waiting = await waiting_for(tx.session, review_id)
        for notice in waiting:
            is_time = tick % _TICKS_WHERE_RATIONED == 0 or not self._is_rationed(notices.chat_of(notice))
            if is_time and _percent(progress) != _percent(json.loads(notice.detail)):
                await notices.update(tx, notice, detail=progress)
        return bool(waiting)


def _percent(progress: dict[str, int]) -> int:
    return round(100 * progress.get("done", 0) / progress.get("total", 1))


async def _keep(row: ReviewRow, result: Review, tx: Transaction) -> None:
    # Whoever is still there once they are locked has not been forgotten.
    played = await matches.get(tx.session, row.match_id or 0)
    await tx.lock_players(row.owner, *((played.player0, played.player1) if played else ()))
    await reviews.change(tx.session, row, row._replace(result=result.to_json()))
    if row.owner and await reviews.get(tx.session, row.id):
        await puzzles.add_source(tx.session, row.owner, row.id)
    for stored in readable([await matches.get(tx.session, row.match_id or 0)]):
        for player, performance in zip(stored.players, result.players, strict=True):
            if player and performance.decisions:
                await puzzles.add_source(tx.session, player, row.id)
                variant, rate = stored.match.variant.name, performance.loss_per_decision
                await reviews.add_error_rate(tx.session, player, variant, stored.id, rate)
