"""What the passing of time does to a match. Each stage sets the next, so a warning always precedes a claim."""

from dataclasses import replace

from bot.engine import Conceded
from storage import players

from ..news import Change
from ..store import Store, Transaction
from ..work import Job, Lease
from . import views
from .pace import PACES, UNCLAIMED, first_reminder
from .stored import Due, Duty, Remark, StoredMatch

DEADLINE_WORK = "deadline"
COMPUTER_WORK = "computer"


async def follow(tx: Transaction, change: Change) -> None:
    """Keep the due work in step with the match."""
    old, new = change
    if old and old.due == new.due:
        return
    before, job = _job(old) if old else None, _job(new)
    if before and before != job:
        await tx.withdraw(before)
    if job and new.due:
        await tx.make_due(job, new.due.at)


def _job(stored: StoredMatch) -> Job | None:
    kind = COMPUTER_WORK if stored.duty in (Duty.COMPUTER, Duty.RETRY) else DEADLINE_WORK
    return Job(kind, stored.id) if stored.due else None


async def pass_deadline(store: Store, lease: Lease) -> None:
    """Take a match one stage on, if that is still due."""

    async def act(tx: Transaction) -> None:
        stored = await tx.load(lease.job.subject)
        if stored.due and stored.due.at <= tx.running and _job(stored) == lease.job:
            await _alert(tx, await tx.save(stored, _next_stage(stored, stored.due, tx)))

    await store.run(None, act)


def _next_stage(stored: StoredMatch, due: Due, tx: Transaction) -> StoredMatch:
    pace = PACES[stored.pace]
    match due.duty:
        case Duty.REMIND:
            return replace(stored, due=Due(Duty.WARN, due.at + pace.warn - first_reminder(stored)))
        case Duty.WARN:
            return replace(stored, due=Due(Duty.TIME_UP, tx.running + pace.limit - pace.warn))
        case Duty.TIME_UP:
            return replace(stored, due=Due(Duty.FORFEIT, tx.running + UNCLAIMED))
        case Duty.FORFEIT:
            return stored.after(Conceded(stored.match.game.to_act, timed_out=True))
    return stored.cancelled(Remark.EXPIRED, tx.now)


async def _alert(tx: Transaction, stored: StoredMatch) -> None:
    """Post the board again for whoever should look at it: edits notify nobody."""
    if not stored.is_live:
        return
    slow = stored.match.game.to_act
    seat = 1 - slow if stored.duty is Duty.FORFEIT else slow
    if stored.duty is Duty.WARN:
        profile = await players.get(tx.session, stored.players[seat] or "")
        if profile and not profile.reminders:
            return
    shown = [view for view in await views.of_match(tx.session, stored.id) if not view.stalled and not view.parked]
    for view in [view for view in shown if view.seat == seat] or [view for view in shown if view.seat is None]:
        await views.repost(tx, view, alert=seat)
