"""Asking for match reviews, and what is kept of them. Whoever waits for one has a notice that shows its progress."""

import hashlib
import json
from collections.abc import Mapping

from bot.engine import Played, Record, Refusal
from bot.engine.codec import dump_event, dump_match, load_event, load_match
from storage import Session, reviews
from storage import notices as stored_notices
from storage.reviews import ReviewRow as ReviewRow

from . import notices
from .matches import finding
from .matches.stored import Status, StoredMatch
from .people import Actor, tidy_name
from .profiles import register
from .store import Store, Transaction, action
from .work import Job

REVIEW = "review"
"""The kind of its work, and of its notices."""
MOST_QUEUED = 3
"""Reviews that one player may have waiting."""
MOST_QUEUED_IN_ALL = 100
MOST_TURNS = 5000
"""In an uploaded match: about three times a long one. More would hold up everyone's reviews for hours."""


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
    """The review of one of the actor's finished matches: the stored one, or else a new one that has no result yet."""
    stored.seat_of(actor.id)
    if stored.status is not Status.FINISHED:
        raise Refusal("Finish this match first.")
    return await reviews.of_match(store.db.reader, stored.id) or ReviewRow(0, match_id=stored.id)


async def of_file(store: Store, actor: Actor, record: Record) -> ReviewRow:
    """The same for an uploaded match, however its file was saved."""
    if sum(isinstance(event, Played) for event in record.events) > MOST_TURNS:
        raise Refusal("That file has over {most} turns, which is the limit here. Send a part of it.", most=MOST_TURNS)
    fields = {
        "names": [tidy_name(name) for name in record.names],
        "start": dump_match(record.start),
        "events": [dump_event(event) for event in record.events],
    }
    text = json.dumps(fields, separators=(",", ":"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    return await reviews.of_file(store.db.reader, actor.id, digest) or ReviewRow(0, None, actor.id, digest, text)


async def finished(store: Store, player: str, review_id: int) -> ReviewRow:
    """A review that is done, and that this player may read."""
    review = await reviews.get(store.db.reader, review_id)
    if review is None or review.result is None or review.owner not in (None, player):
        raise Refusal("That review no longer exists.")
    if review.match_id:
        (await store.load(review.match_id)).seat_of(player)
    return review


@action
async def enqueue(tx: Transaction, actor: Actor, review: ReviewRow) -> None:
    await tx.session.lock(REVIEW)
    await _require_room(tx.session, actor.id)
    await register(tx, actor.profile)
    if review.match_id:
        stored = await reviews.of_match(tx.session, review.match_id)
    else:
        stored = await reviews.of_file(tx.session, actor.id, review.digest or "")
    review = stored or await reviews.add(tx.session, review)
    waiting = await waiting_for(tx.session, review.id)
    if any((notice.player, notice.chat) == (actor.id, actor.chat.key) for notice in waiting):
        raise Refusal("That review is already on its way.")
    await notices.post(tx, REVIEW, review.id, actor.chat, player=actor.id, final=False)
    await tx.make_due(Job(REVIEW, review.id), owner=actor.id, postpone=False)


async def waiting_for(db: Session, review_id: int) -> list[notices.Notice]:
    return [notice for notice in await stored_notices.about(db, REVIEW, review_id) if not notice.final]


async def conclude(tx: Transaction, review_id: int, detail: Mapping[str, object]) -> None:
    """Give everyone who waits the result, or the `failure` in `detail`."""
    await tx.session.lock(REVIEW)
    for notice in await waiting_for(tx.session, review_id):
        await notices.update(tx, notice, detail=detail, final=True)


async def record_of(store: Store, review: ReviewRow) -> Record:
    """The names of a match played here are left empty: they are its seats'."""
    if review.match_id:
        return await finding.record_of(store, await store.load(review.match_id), ("", ""))
    fields = json.loads(review.record or "")
    return Record(tuple(fields["names"]), load_match(fields["start"]), tuple(map(load_event, fields["events"])))
