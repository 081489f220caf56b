"""Reviewing each finished match unasked, when the computer has nothing else to do."""

import logging
from contextlib import suppress

from bot.computer import Computer, Review
from bot.core.guests import is_guest
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor
from bot.core.store import Store, Transaction
from bot.engine import Refusal
from bot.features.coach.model.progress import LastMatch
from bot.features.match.actions import queries
from bot.features.match.actions.queries import AUTO_REVIEW
from bot.features.match.actions.saving import Change, NoSuchMatch, get_match, on_match_change, save_match
from bot.features.match.model.stored import Status, StoredMatch
from storage import StorageError, coach, work
from storage.coach import ReviewRow

from . import reviews

MOST_WAITING = 200
"""A match that ends while this many wait is reviewed only on request."""

log = logging.getLogger(__name__)


@on_match_change.add(80)
async def queue_review(tx: Transaction, change: Change) -> None:
    if change.ends and tx.auto_review and _is_wanted(change.new):
        await tx.session.lock(AUTO_REVIEW)
        if await work.count(tx.session, AUTO_REVIEW) < MOST_WAITING:
            await tx.make_due(Job(AUTO_REVIEW, change.new.id))


def _is_wanted(stored: StoredMatch) -> bool:
    has_reader = any(player and not is_guest(player) for player in stored.players)
    return stored.status is Status.FINISHED and stored.has_play and has_reader and not stored.lesson


@job_handler(AUTO_REVIEW, at_once=1)
async def review_unasked(lease: Lease, *, store: Store, computer: Computer) -> None:
    """Review a match, and have its result drawn again. After a failure, a player can still ask for the review."""
    match_id, result = lease.job.subject, None
    try:
        stored = await get_match(store, match_id)
        if store.auto_review and _is_wanted(stored) and not await finished_review(store, match_id):
            result = await computer.review_when_idle(await queries.record_of(store, stored, ("", "")))
    except StorageError:
        raise
    except Refusal as refusal:
        log.info("match %d is not reviewed: %s", match_id, refusal)

    async def conclude(tx: Transaction) -> None:
        await tx.session.lock(reviews.REVIEW)
        stored = await get_match(tx, match_id)
        row = await coach.review_of_match(tx.session, match_id)
        if result and not (row and row.result):
            row = row or await coach.add_review(tx.session, ReviewRow(0, match_id))
            await reviews.save_result(row, result, tx)
            await reviews.conclude(tx, row.id, {})
        await tx.withdraw(lease.job)
        await save_match(tx, stored, stored)  # Its new version puts its boards out of date.

    with suppress(NoSuchMatch):
        await store.run(None, conclude)


async def why_uncounted(store: Store, actor: Actor, game: str | None) -> LastMatch | None:
    """What the actor's last match waits for, if it is of this game and is yet to count in their progress."""
    stored = await queries.last_finished(store, actor)
    if not (stored and _is_wanted(stored)) or stored.start or game not in (None, stored.match.variant.name):
        return None
    row = await coach.review_of_match(store.reader, stored.id)
    if row and row.result:
        return LastMatch.UNDER_REVIEW if await work.exists(store.reader, Job(reviews.TALLY, row.id)) else None
    is_due = await work.exists(store.reader, Job(AUTO_REVIEW, stored.id))
    return LastMatch.UNDER_REVIEW if is_due else LastMatch.NOT_REVIEWED


async def finished_review(store: Store, match_id: int) -> Review | None:
    row = await coach.review_of_match(store.reader, match_id)
    return Review.from_json(row.result) if row and row.result else None
