"""Loading and saving a report, which keeps its message current, and ending one that nobody answers."""

from contextlib import suppress

from bot.core.cleanup import on_cleanup
from bot.core.clocks import DAY
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Profile
from bot.core.restoring import on_restore
from bot.core.store import Store, Transaction
from bot.engine import Refusal
from bot.features.account.actions import on_forget
from bot.features.match.actions.saving import Change, on_match_change
from bot.features.report.model import AGREE_WITHIN, CLOSED, CONFIRM_WITHIN, Report, State, chat_of
from bot.features.tournament.actions.saving import waiting_reports, wake
from bot.features.tournament.model.stored import StoredTournament
from bot.messaging import notices
from storage import notices as stored_notices
from storage import reports

from .pairings import fixtures_for

MESSAGE = "report"
"""The kind of notice that shows a report, with its buttons."""
UNCONFIRMED = "report-unconfirmed"
"""The kind of notice that tells a reporter of a dispute or a lapse, since an edit notifies nobody."""

_LAPSE_WORK = "report"
_KEPT = 7 * DAY


async def lock(tx: Transaction, community: str, *players: str) -> None:
    """Lock these players, and all of a community's reports."""
    await tx.lock_players(*players)
    await tx.session.lock(f"reports:{community}")


async def add(tx: Transaction, new: Report) -> Report:
    """Store a report, and post its message."""
    report = await reports.add(tx.session, new)
    await notices.post(tx, MESSAGE, report.id, chat_of(report), final=False)
    await tx.make_due(Job(_LAPSE_WORK, report.id), tx.uptime + CONFIRM_WITHIN)
    await _wake_tournaments(tx, report)
    return report


async def get(source: Store | Transaction, report_id: int) -> Report:
    if report := await reports.get(source.reader, report_id):
        return report
    raise Refusal("That report is no longer open.")


async def load_for_update(tx: Transaction, report_id: int) -> Report:
    report = await get(tx, report_id)
    await lock(tx, report.community, report.reporter, report.opponent, *[tx.actor.id] if tx.actor else [])
    return await get(tx, report_id)


async def save(tx: Transaction, old: Report, new: Report) -> Report:
    """Write the step from `old` to `new`, and have its message show it."""
    new = new._replace(changed_at=tx.now)
    await reports.change(tx.session, old, new)
    await _redraw(tx, new, final=new.state in CLOSED)
    if new.state in CLOSED:
        await tx.withdraw(Job(_LAPSE_WORK, new.id))
    elif new.state != old.state:
        await tx.make_due(Job(_LAPSE_WORK, new.id), tx.uptime + AGREE_WITHIN)
    if new.state in (State.DISPUTED, State.LAPSED, State.OVERTAKEN):
        await notices.post(tx, UNCONFIRMED, new.id, chat_of(new))
    await _wake_tournaments(tx, old, new)
    return new


async def _wake_tournaments(tx: Transaction, *changed: Report) -> None:
    for tournament_id in sorted({each.tournament_id for each in changed} - {0}):
        await wake(tx, tournament_id)


@waiting_reports.add()
async def pending_in(tx: Transaction, stored: StoredTournament) -> tuple[int, ...]:
    return await reports.pairings_in_state(tx.session, stored.chat.community_key, stored.id, State.PENDING)


async def _redraw(tx: Transaction, report: Report, *, final: bool) -> None:
    for message in await stored_notices.about(tx.session, MESSAGE, report.id):
        await notices.update(tx, message, final=final)


@job_handler(_LAPSE_WORK)
async def lapse(lease: Lease, *, store: Store) -> None:
    """Close a report whose time is up."""

    async def act(tx: Transaction) -> None:
        report = await load_for_update(tx, lease.job.subject)
        if report.state == State.PENDING and await _is_overtaken(tx, report):
            await save(tx, report, report._replace(state=State.OVERTAKEN))
        # A director may have confirmed it just now, which gives it more time.
        elif report.state == State.PENDING or (report.state == State.RULED and tx.now - report.changed_at > DAY):
            await save(tx, report, report._replace(state=State.LAPSED))

    with suppress(Refusal):  # It has been erased.
        await store.run(None, act)


async def _is_overtaken(tx: Transaction, report: Report) -> bool:
    awaiting = [each.stored.id for each in await fixtures_for(tx.session, report)]
    return report.tournament_id not in (0, *awaiting)


@on_match_change.add(60)
async def close_when_taken_back(tx: Transaction, change: Change) -> None:
    """Stop waiting for an opponent's agreement to a result that no longer stands."""
    if change.new.reported and change.new.taken_back:
        for report in await reports.in_state(tx.session, change.new.chat.community_key, State.RULED):
            if report.match_id == change.new.id:
                await save(tx, report, report._replace(state=State.TAKEN_BACK))


@on_forget.add(40)
async def close_reports_of(tx: Transaction, profile: Profile) -> None:
    """Close the messages of the reports that are about to be erased with a player."""
    for report in await reports.naming(tx.session, profile.id, profile.username):
        await _redraw(tx, report, final=True)
        await tx.withdraw(Job(_LAPSE_WORK, report.id))


@on_cleanup.add()
async def drop_old_reports(tx: Transaction) -> None:
    await reports.drop_old(tx.session, tx.now - _KEPT, *CLOSED)


@on_restore.add()
async def redraw_restored_reports(tx: Transaction) -> None:
    await notices.redraw_posted(tx, MESSAGE)
