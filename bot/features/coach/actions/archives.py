"""Queuing the matches of an uploaded archive. They take one place in the queue, and are reviewed one after another."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.computer import Computer
from bot.core.jobs import Job
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.formats.archives import Member
from bot.messaging import notices
from storage import coach
from storage.coach import ReviewRow

from . import reviews, uploads
from .reviews import REVIEW


class NoRoom(NamedTuple):
    """An archive that waits for its owner's leave to delete their oldest files."""

    first_waiting: int
    oldest: list[int]


async def reviews_of(
    store: Store, computer: Computer, actor: Actor, members: Iterable[Member]
) -> tuple[list[ReviewRow], list[tuple[str, Refusal]]]:
    """The review of each distinct match, stored or new, and the name of each file that gets none, with the reason."""
    rows: dict[str | None, ReviewRow] = {}
    unread = []
    for name, content in members:
        try:
            if isinstance(content, Refusal):
                raise content
            if refusal := await computer.unavailable(content.record.start.variant):
                raise refusal
            row = await uploads.review_of(store, actor, content)
            if row.digest in rows:
                raise Refusal("That is a copy of another file in the archive.")
            rows[row.digest] = row
        except Refusal as reason:
            unread.append((name, reason))
    return list(rows.values()), unread


@action
async def enqueue(tx: Transaction, actor: Actor, rows: Sequence[ReviewRow]) -> NoRoom | None:
    """Store the new matches and queue them, unless the actor must first agree to delete their oldest files."""
    await tx.session.lock(REVIEW)
    await reviews.require_room(tx.session, actor.id)
    await register(tx, actor.profile)
    await reviews.drop_idle_files(tx, actor.id)
    for row in rows:
        if not await coach.review_of_file(tx.session, actor.id, row.digest or ""):
            await coach.add_review(tx.session, row._replace(id=0))
    if not (batch := await reviews.idle_files(tx.session, actor.id)):
        raise Refusal("That review is already on its way.")
    return await _join_queue(tx, actor, batch)


@action
async def enqueue_in_place_of(tx: Transaction, actor: Actor, first_waiting: int, last_oldest: int) -> NoRoom | None:
    """Delete the actor's oldest files, and queue the archive that waited for their places."""
    await tx.session.lock(REVIEW)
    await reviews.require_room(tx.session, actor.id)
    if first_waiting not in (batch := await reviews.idle_files(tx.session, actor.id)):
        raise Refusal("I no longer have that file. Please send it again.")
    for review_id in await _in_the_way(tx, actor.id):
        if review_id <= last_oldest:
            await coach.remove_file(tx.session, actor.id, review_id)
    return await _join_queue(tx, actor, batch)


async def _join_queue(tx: Transaction, actor: Actor, batch: list[int]) -> NoRoom | None:
    if oldest := await _in_the_way(tx, actor.id):
        return NoRoom(batch[0], oldest)
    await notices.post(tx, REVIEW, batch[0], actor.chat, player=actor.id, detail={"batch": batch}, final=False)
    await tx.make_due(Job(REVIEW, batch[0]), owner=actor.id, postpone=False)
    return None


async def _in_the_way(tx: Transaction, owner: str) -> list[int]:
    """The oldest reviewed files, as many as the owner has too many."""
    files = await coach.files_of(tx.session, owner)
    done = [review_id for review_id, is_done in files if is_done]
    if len(files) - len(done) > uploads.MOST_KEPT:
        raise Refusal("Too many reviews are waiting. Please try again later.")
    return done[: max(len(files) - uploads.MOST_KEPT, 0)]


async def count_reviewed(store: Store, owner: str, batch: Sequence[int]) -> int:
    return sum(done and review_id in batch for review_id, done in await coach.files_of(store.reader, owner))
