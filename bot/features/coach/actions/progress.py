"""Counting each review toward its players' progress, reading the sums, and a player's say over their uploads."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.computer import Review
from bot.core.guests import is_guest
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.core.tasks import in_thread
from bot.engine import Played, Refusal, Variant
from bot.features.coach.model import progress as model
from bot.features.coach.model.progress import Decision, Progress, UploadedFile
from bot.features.match.actions.saving import NoSuchMatch
from storage import Session, coach, matches, progress, puzzles
from storage.coach import ReviewRow
from storage.progress import DrillRow, LossRow

from . import reviews, uploads

MOST_DRILLS = 50
"""A player's errors that are kept for each kind of position in each game."""

last_weeks = progress.last_weeks
drilled_kinds = progress.drilled_kinds


@job_handler(reviews.TALLY, at_once=1)
async def tally_review(lease: Lease, *, store: Store) -> None:
    """Add a finished review to its players' sums, so that /progress need read no review."""
    row = await coach.get_review(store.reader, lease.job.subject)
    if not (row and row.result and (review := Review.from_json(row.result)).moments):
        return
    with suppress(NoSuchMatch):
        record = await reviews.record_of(store, row)
        if record.is_from_position:  # Its player chose the position, and has seen its answer.
            return
        decisions = await in_thread(model.decisions_in, record, review)
        await store.run(None, partial(count_review, row, record.start.variant, review, decisions))


async def count_review(
    read: ReviewRow, variant: Variant, review: Review, decisions: Sequence[Decision], tx: Transaction
) -> None:
    """Count a match's review once. A file's is counted afresh, for the seat that is now its owner's."""
    db = tx.session
    played = await matches.get(db, read.match_id or 0)
    await tx.lock_players(read.owner, *((played.player0, played.player1) if played else ()))
    row, played = await coach.get_review(db, read.id), await matches.get(db, read.match_id or 0)
    if row is None or (played and row.week is not None):
        return
    week = row.week or model.week_of((played.ended_at if played else None) or tx.now)
    await coach.change_review(db, row, row._replace(week=week))
    if row.owner:
        await progress.remove_file(db, row.owner, row.id)
    players = {0: played.player0, 1: played.player1} if played else {row.seat: row.owner}
    errors = {mistake.index for mistake in review.mistakes}
    for seat, player in players.items():
        own = [decision for decision in decisions if decision.seat == seat]
        if own and player and not is_guest(player):
            place, sums_of = (player, variant.name, week, 0 if played else row.id), model.tallies(own)
            await progress.add_losses(db, [LossRow._make((*place, *key, *sums)) for key, sums in sums_of.items()])
            drills = [DrillRow(player, variant.name, d.kind, row.id, d.event, d.loss) for d in own if d.event in errors]
            await progress.add_drills(db, drills, MOST_DRILLS)


async def progress_of(store: Store, player: str, variant: Variant, last_week: int) -> Progress:
    weeks = range(last_week - model.WEEKS + 1, last_week + 1)
    return model.summed(variant, weeks, await progress.losses_since(store.reader, player, variant.name, weeks.start))


async def upload_ids(store: Store, player: str) -> list[int]:
    """The reviews of a player's files, the latest first."""
    return [review_id for review_id, done in reversed(await coach.files_of(store.reader, player)) if done]


async def uploaded_file(store: Store, player: str, review_id: int) -> UploadedFile:
    row = await _own_file(store.reader, player, review_id)
    record = (await in_thread(uploads.reading_of, row)).record
    turns = sum(isinstance(event, Played) for event in record.events)
    return UploadedFile(row.id, record.start.variant, record.names, row.seat, turns)


@action
async def claim_seat(tx: Transaction, actor: Actor, review_id: int, seat: int | None) -> None:
    """Say which player of a file the actor is. With None it no longer counts."""
    await tx.lock_players(actor.id)
    row = await _own_file(tx.session, actor.id, review_id)
    await coach.change_review(tx.session, row, row._replace(seat=seat))
    await puzzles.add_source(tx.session, actor.id, row.id)
    await tx.make_due(Job(reviews.TALLY, row.id))


@action
async def delete_file(tx: Transaction, actor: Actor, review_id: int) -> None:
    await _own_file(tx.session, actor.id, review_id)
    await coach.remove_file(tx.session, actor.id, review_id)


async def _own_file(db: Session, player: str, review_id: int) -> ReviewRow:
    row = await coach.get_review(db, review_id)
    if row is None or row.owner != player or row.result is None:
        raise Refusal("That review no longer exists.")
    return row
