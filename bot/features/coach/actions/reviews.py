"""Asking for match reviews, and what is kept of them. Whoever waits for one has a notice that shows its progress."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from bot.computer import Computer, Review
from bot.core.jobs import Job
from bot.core.people import Actor, Chat
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Record, Refusal
from bot.engine.errors import N_
from bot.features.match.actions import queries
from bot.features.match.actions.queries import require_readable
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.messaging import notices
from storage import Session, reviews
from storage import notices as stored_notices
from storage.reviews import ReviewRow as ReviewRow

from . import uploads

REVIEW = "review"
"""The kind of its work, and of its notices."""
MOST_QUEUED = 3
"""Reviews that one player may have waiting."""
MOST_QUEUED_IN_ALL = 100


async def require_room(store: Store, player: str) -> None:
    """An early look, to spare a download. `enqueue` looks again."""
    await _require_room(store.db.reader, player)


async def _require_room(db: Session, player: str) -> None:
    queue = await stored_notices.unfinished(db, REVIEW)
    if sum(notice.player == player for notice in queue) >= MOST_QUEUED:
        raise Refusal("You already have {most} reviews waiting, which is the limit.", most=MOST_QUEUED)
    if len(queue) >= MOST_QUEUED_IN_ALL:
        raise Refusal("Too many reviews are waiting. Please try again later.")


async def of_match(store: Store, actor: Actor, stored: StoredMatch) -> ReviewRow:
    """The review of a match that the actor may read: the stored one, or else a new one that has no result yet."""
    require_readable(stored, actor.id, actor.chat)
    return await reviews.of_match(store.db.reader, stored.id) or ReviewRow(0, match_id=stored.id)


async def finished(store: Store, player: str, chat: Chat, review_id: int) -> ReviewRow:
    """A review that is done, and that this player may read in this chat."""
    review = await reviews.get(store.db.reader, review_id)
    if review is None or review.result is None or review.owner not in (None, player):
        raise Refusal("That review no longer exists.")
    if review.match_id:
        require_readable(await get_match(store, review.match_id), player, chat)
    return review


async def order_for_board(store: Store, computer: Computer, actor: Actor, stored: StoredMatch) -> int:
    """The id of a match's review, which is queued unless it is done or the actor already waits for it."""
    review = await of_match(store, actor, stored)
    if review.result is None and await progress(store, actor.id, review.id) is None:
        if refusal := await computer.unavailable(stored.match.variant):
            raise refusal
        await enqueue(store, actor, review)
    return (await of_match(store, actor, stored)).id


async def progress(store: Store, player: str, review_id: int) -> float | None:
    """How much is done of a review that this player waits for. None if they do not wait for it."""
    waiting = await waiting_for(store.db.reader, review_id)
    return next((share_done(notice) for notice in waiting if notice.player == player), None)


def share_done(notice: notices.Notice) -> float:
    detail = json.loads(notice.detail)
    return float(detail.get("done", 0) / detail.get("total", 1))


class NoRoom(NamedTuple):
    """A file that waits for its owner's leave to delete their oldest."""

    waiting: ReviewRow
    oldest: ReviewRow


@action
async def enqueue(tx: Transaction, actor: Actor, review: ReviewRow) -> NoRoom | None:
    await tx.session.lock(REVIEW)
    await _require_room(tx.session, actor.id)
    await register(tx, actor.profile)
    if review.match_id:
        stored = await reviews.of_match(tx.session, review.match_id)
    else:
        await _drop_idle_files(tx, actor.id)
        stored = await reviews.of_file(tx.session, actor.id, review.digest or "")
    return await _join_queue(tx, actor, stored or await reviews.add(tx.session, review))


@action
async def enqueue_in_place_of(tx: Transaction, actor: Actor, review_id: int, oldest_id: int) -> NoRoom | None:
    await tx.session.lock(REVIEW)
    await _require_room(tx.session, actor.id)
    review = await reviews.get(tx.session, review_id)
    if review is None or review.owner != actor.id:
        raise Refusal("I no longer have that file. Please send it again.")
    await reviews.remove_file(tx.session, actor.id, oldest_id)
    return await _join_queue(tx, actor, review)


async def _join_queue(tx: Transaction, actor: Actor, review: ReviewRow) -> NoRoom | None:
    waiting = await waiting_for(tx.session, review.id)
    if any((notice.player, notice.chat) == (actor.id, actor.chat.key) for notice in waiting):
        raise Refusal("That review is already on its way.")
    files = await reviews.files_of(tx.session, actor.id) if review.owner and not waiting else []
    done = [review_id for review_id, is_done in files if is_done and review_id != review.id]
    if len(files) > uploads.MOST_KEPT and done and (oldest := await reviews.get(tx.session, done[0])):
        return NoRoom(review, oldest)
    await notices.post(tx, REVIEW, review.id, actor.chat, player=actor.id, final=False)
    await tx.make_due(Job(REVIEW, review.id), owner=actor.id, postpone=False)
    return None


@action
async def cancel(tx: Transaction, actor: Actor, review_id: int) -> None:
    """Stop waiting for it here. The work stops once nobody waits."""
    await tx.session.lock(REVIEW)
    waiting = await waiting_for(tx.session, review_id)
    mine = [notice for notice in waiting if (notice.player, notice.chat) == (actor.id, actor.chat.key)]
    if not mine:
        raise Refusal("That review is no longer waiting.")
    for notice in mine:
        await notices.update(tx, notice, detail={"failure": N_("The review is cancelled.")}, final=True)
    await _drop_idle_files(tx, actor.id)


async def _drop_idle_files(tx: Transaction, owner: str) -> None:
    """Those with no review, and none to come."""
    for review_id, is_done in await reviews.files_of(tx.session, owner):
        if not is_done and not await waiting_for(tx.session, review_id):
            await reviews.remove_file(tx.session, owner, review_id)


async def waiting_for(db: Session, review_id: int) -> list[notices.Notice]:
    return [notice for notice in await stored_notices.about(db, REVIEW, review_id) if not notice.final]


async def conclude(tx: Transaction, review_id: int, detail: Mapping[str, object]) -> None:
    """Give everyone who waits the result, or the `failure` in `detail`."""
    await tx.session.lock(REVIEW)
    for notice in await waiting_for(tx.session, review_id):
        await notices.update(tx, notice, detail=detail, final=True)


async def latest_decisions(store: Store, player: str, variant: str) -> int:
    """How many decisions a player's latest error rate rests on."""
    match_id = await reviews.last_measured(store.db.reader, player, variant)
    review = await reviews.of_match(store.db.reader, match_id) if match_id else None
    if not (match_id and review and review.result):
        return 0
    return Review.from_json(review.result).players[(await get_match(store, match_id)).seat_of(player)].decisions


async def record_of(store: Store, review: ReviewRow) -> Record:
    """The names of a match played here are left empty: they are its seats'."""
    if review.match_id:
        return await queries.record_of(store, await get_match(store, review.match_id), ("", ""))
    return uploads.reading_of(review).record
