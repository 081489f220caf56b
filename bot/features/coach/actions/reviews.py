"""Queuing, making and reading match reviews. Whoever waits for one has a notice that shows its progress."""

import asyncio
import json
import logging
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from bot.computer import Computer, Review
from bot.core import profiles
from bot.core.guests import is_guest
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import LOCAL, Actor, Chat
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Record, Refusal
from bot.engine.errors import N_
from bot.features.coach.model import ViewedReview, review_name
from bot.features.match.actions import queries
from bot.features.match.actions.queries import require_readable
from bot.features.match.actions.saving import get_match
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.scenes import plate_names
from bot.i18n.language import Language
from bot.messaging import notices as messaging_notices
from bot.messaging.platform import Platforms
from storage import Session, StorageError, coach, matches, notices, puzzles
from storage.coach import ReviewRow as ReviewRow

from . import uploads

REVIEW = "review"
"""The kind of its job, and of its notices."""
TALLY = "tally"
"""The job that counts a review toward its players' progress."""
MOST_QUEUED = 3
"""Reviews that one player may have waiting."""
MOST_QUEUED_IN_ALL = 100

log = logging.getLogger(__name__)

_AT_ONCE = 8
"""Reviews made at once. Each is a different player's, and they take turns at the computer, event by event."""
_PROGRESS_SECONDS = 5
_TICKS_WHERE_RATE_LIMITED = 4


async def recent_reviews(store: Store, player: str, count: int) -> list[tuple[str, int | None]]:
    """The name and match id of a player's latest reviews, and then the name of their latest file's."""
    played = await coach.latest_reviews(store.db.reader, player, count)
    files = [(review_id, None) for review_id, done in await coach.files_of(store.db.reader, player) if done]
    return [(review_name(review_id), match_id) for review_id, match_id in (*played, *files[-1:])]


async def viewed_by(store: Store, player: str, row: ReviewRow, t: Language) -> ViewedReview:
    """A finished review as this player sees it."""
    review = Review.from_json(row.result or "")
    if row.match_id:
        stored = await get_match(store, row.match_id)
        variant, names = stored.match.variant, seat_names(stored, t)
        seat = stored.seat_of(player) if player in stored.players else None
        plates = await plate_names(store, stored, t)
        together = stored.chat.platform == LOCAL and not (stored.level or any(map(is_guest, stored.players)))
        return ViewedReview(row.id, review, variant, names, plates, seat, bool(stored.level), shares_device=together)
    record, slips = uploads.reading_of(row)
    named = uploads.own_seat(row, record, await profiles.stored_profile(store, player))
    variant, names, counted = record.start.variant, record.names, row.seat is not None
    return ViewedReview(row.id, review, variant, names, names, named, slips=slips, is_file=True, is_counted=counted)


async def require_room(db: Session, player: str) -> None:
    """Refuse if the queue is full, or the player's part of it."""
    queue = await notices.unfinished(db, REVIEW)
    if sum(notice.player == player for notice in queue) >= MOST_QUEUED:
        raise Refusal("You already have {most} reviews waiting, which is the limit.", most=MOST_QUEUED)
    if len(queue) >= MOST_QUEUED_IN_ALL:
        raise Refusal("Too many reviews are waiting. Please try again later.")


async def of_match(store: Store, actor: Actor, stored: StoredMatch) -> ReviewRow:
    """The review of a match that the actor may read: the stored one, or else a new one that has no result yet."""
    require_readable(stored, actor.id, actor.chat)
    return await coach.review_of_match(store.db.reader, stored.id) or ReviewRow(0, match_id=stored.id)


async def finished(store: Store, player: str, chat: Chat, review_id: int) -> ReviewRow:
    """A review that is done, and that this player may read in this chat."""
    review = await coach.get_review(store.db.reader, review_id)
    if review is None or review.result is None or review.owner not in (None, player):
        raise Refusal("That review no longer exists.")
    if review.match_id:
        require_readable(await get_match(store, review.match_id), player, chat)
    return review


async def request_for_board(store: Store, computer: Computer, actor: Actor, stored: StoredMatch) -> int:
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


def share_done(notice: messaging_notices.Notice) -> float:
    """The share of a review that its notice says is done, from 0 to 1."""
    detail = json.loads(notice.detail)
    return float(detail.get("done", 0) / detail.get("total", 1))


class TooManyFiles(NamedTuple):
    """A file that waits for its owner's leave to delete their oldest."""

    waiting: ReviewRow
    oldest: ReviewRow


@action
async def enqueue(tx: Transaction, actor: Actor, review: ReviewRow) -> TooManyFiles | None:
    """Queue a review for the actor, unless they must first agree to delete their oldest file."""
    await tx.session.lock(REVIEW)
    await require_room(tx.session, actor.id)
    await register(tx, actor.profile)
    if review.match_id:
        stored = await coach.review_of_match(tx.session, review.match_id)
    else:
        await drop_idle_files(tx, actor.id)
        stored = await coach.review_of_file(tx.session, actor.id, review.digest or "")
    return await _join_queue(tx, actor, stored or await coach.add_review(tx.session, review))


@action
async def enqueue_in_place_of(tx: Transaction, actor: Actor, review_id: int, oldest_id: int) -> TooManyFiles | None:
    """Delete the actor's oldest file, and queue the one that waited for its place."""
    await tx.session.lock(REVIEW)
    await require_room(tx.session, actor.id)
    review = await coach.get_review(tx.session, review_id)
    if review is None or review.owner != actor.id:
        raise Refusal("I no longer have that file. Please send it again.")
    await coach.remove_file(tx.session, actor.id, oldest_id)
    return await _join_queue(tx, actor, review)


async def _join_queue(tx: Transaction, actor: Actor, review: ReviewRow) -> TooManyFiles | None:
    waiting = await waiting_for(tx.session, review.id)
    if any((notice.player, notice.chat) == (actor.id, actor.chat.key) for notice in waiting):
        raise Refusal("That review is already on its way.")
    files = await coach.files_of(tx.session, actor.id) if review.owner and not waiting else []
    done = [review_id for review_id, is_done in files if is_done and review_id != review.id]
    if len(files) > uploads.MOST_KEPT and done and (oldest := await coach.get_review(tx.session, done[0])):
        return TooManyFiles(review, oldest)
    await messaging_notices.post(tx, REVIEW, review.id, actor.chat, player=actor.id, final=False)
    await tx.make_due(Job(REVIEW, review.id), owner=actor.id, postpone=False)
    return None


@action
async def cancel(tx: Transaction, actor: Actor, review_id: int) -> None:
    """Stop waiting for a review in this chat. The work stops once nobody waits."""
    await tx.session.lock(REVIEW)
    queue = await notices.unfinished(tx.session, REVIEW)
    waiting = [notice for notice in queue if review_id in (notice.subject, *batch_of(notice))]
    mine = [notice for notice in waiting if (notice.player, notice.chat) == (actor.id, actor.chat.key)]
    if not mine:
        raise Refusal("That review is no longer waiting.")
    for notice in mine:
        await _amend(tx, notice, {"failure": N_("The review is cancelled.")}, final=True)
    await drop_idle_files(tx, actor.id)


async def drop_idle_files(tx: Transaction, owner: str) -> None:
    for review_id in await idle_files(tx.session, owner):
        await coach.remove_file(tx.session, owner, review_id)


async def idle_files(db: Session, owner: str) -> list[int]:
    """A player's files that have no review and none to come."""
    queue = await notices.unfinished(db, REVIEW)
    awaited = {review_id for notice in queue for review_id in (notice.subject, *_still_to_come(notice))}
    return [review_id for review_id, done in await coach.files_of(db, owner) if not done and review_id not in awaited]


def batch_of(notice: messaging_notices.Notice) -> list[int]:
    """The reviews of an archive's matches, each of which is this notice's subject in turn. Empty for a single one."""
    return list(json.loads(notice.detail).get("batch", ()))


def _still_to_come(notice: messaging_notices.Notice) -> list[int]:
    batch = batch_of(notice)
    return batch and batch[batch.index(notice.subject) + 1 :]


async def _amend(
    tx: Transaction, notice: messaging_notices.Notice, detail: Mapping[str, object], *, final: bool = False
) -> None:
    await messaging_notices.update(tx, notice, detail={**json.loads(notice.detail), **detail}, final=final)


async def waiting_for(db: Session, review_id: int) -> list[messaging_notices.Notice]:
    """The notices of those who wait for a review."""
    return [notice for notice in await notices.about(db, REVIEW, review_id) if not notice.final]


async def conclude(tx: Transaction, review_id: int, detail: Mapping[str, object]) -> None:
    """Give everyone who waits the result, or the `failure` in `detail`. An archive's notice goes on to its next."""
    await tx.session.lock(REVIEW)
    for notice in await waiting_for(tx.session, review_id):
        if following := _still_to_come(notice):
            await notices.change(tx.session, notice, notice := notice._replace(subject=following[0]))
            await tx.make_due(Job(REVIEW, notice.subject), owner=notice.player, postpone=False)
        await _amend(tx, notice, {**detail, "done": 0}, final=not following)


async def latest_decisions(store: Store, player: str, variant: str) -> int:
    """How many decisions a player's latest error rate rests on."""
    match_id = await coach.last_measured(store.db.reader, player, variant)
    review = await coach.review_of_match(store.db.reader, match_id) if match_id else None
    if not (match_id and review and review.result):
        return 0
    return Review.from_json(review.result).players[(await get_match(store, match_id)).seat_of(player)].decisions


async def record_of(store: Store, review: ReviewRow) -> Record:
    """The record of the reviewed match. That of a match played here has empty names, since its seats have them."""
    if review.match_id:
        return await queries.record_of(store, await get_match(store, review.match_id), ("", ""))
    return uploads.reading_of(review).record


@job_handler(REVIEW, at_once=_AT_ONCE)
async def run_review(lease: Lease, *, store: Store, computer: Computer, platforms: Platforms) -> None:
    """Make a review that is due, and give those who wait its result or its failure."""
    review_id = lease.job.subject
    detail: dict[str, object] = {}
    try:
        row = await coach.get_review(store.db.reader, review_id)
        if row and row.result is None:
            result = await _judge(store, computer, platforms, row.id, await record_of(store, row))
            if result is None:
                return  # Whoever asks for it from now on makes it due again.
            await store.run(None, partial(save_result, row, result))
    except StorageError:
        raise
    except Refusal as refusal:
        detail = {"failure": refusal.template, "values": {name: str(v) for name, v in refusal.values.items()}}
    except Exception:
        log.exception("review %d failed", review_id)
        detail = {"failure": N_("The review failed. Please try again.")}
    await store.run(None, lambda tx: conclude(tx, review_id, detail))


async def _judge(
    store: Store, computer: Computer, platforms: Platforms, review_id: int, record: Record
) -> Review | None:
    """Review a record while reporting progress. Returns None as soon as nobody waits for it."""
    if not await waiting_for(store.db.reader, review_id):
        return None
    progress = {"done": 0, "total": 1}
    judging = asyncio.create_task(computer.review(record, lambda done, total: progress.update(done=done, total=total)))
    try:
        tick = 0
        while not (await asyncio.wait([judging], timeout=_PROGRESS_SECONDS))[0]:
            tick += 1
            if not await store.run(
                None, partial(_report_progress, platforms, review_id, progress, tick), durable=False
            ):
                return None
        return judging.result()
    finally:
        judging.cancel()


async def _report_progress(
    platforms: Platforms, review_id: int, progress: dict[str, int], tick: int, tx: Transaction
) -> bool:
    """Update the notices of those who wait, less often in a rate-limited chat. Returns whether any wait."""
    await tx.session.lock(REVIEW)
    waiting = await waiting_for(tx.session, review_id)
    for notice in waiting:
        is_time = tick % _TICKS_WHERE_RATE_LIMITED == 0 or not platforms.is_rationed(messaging_notices.chat_of(notice))
        if is_time and _percent(progress) != _percent(json.loads(notice.detail)):
            await _amend(tx, notice, progress)
    return bool(waiting)


def _percent(progress: dict[str, int]) -> int:
    return round(100 * progress.get("done", 0) / progress.get("total", 1))


async def save_result(row: ReviewRow, result: Review, tx: Transaction) -> None:
    """Store a review, with its players' error rates, and mark it as a source of their puzzles and progress."""
    # Whoever is still there once they are locked has not been forgotten.
    played = await matches.get(tx.session, row.match_id or 0)
    await tx.lock_players(row.owner, *((played.player0, played.player1) if played else ()))
    await coach.change_review(tx.session, row, row._replace(result=result.to_json()))
    await tx.make_due(Job(TALLY, row.id))
    if row.owner and await coach.get_review(tx.session, row.id):
        await puzzles.add_source(tx.session, row.owner, row.id)
    for stored in readable([await matches.get(tx.session, row.match_id or 0)]):
        for player, performance in zip(stored.players, result.players, strict=True):
            if player and performance.decisions:
                await puzzles.add_source(tx.session, player, row.id)
            if player and performance.decisions and not stored.start:
                variant, rate = stored.match.variant.name, performance.loss_per_decision
                await coach.add_error_rate(tx.session, player, variant, stored.id, rate)
