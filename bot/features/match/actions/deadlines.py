"""What the passing of time does to a match.

Each stage sets the next, and waits until its board has got through, so a delivered warning precedes every claim. Time
stands still while the bot or the slow player's platform is down. It runs on for one who has shut the bot out.
"""

from dataclasses import replace
from functools import partial

from bot.core.clocks import DAY, MINUTE
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Chat, OutOfReach, platform_of
from bot.core.store import Store, Transaction
from bot.engine import Conceded, Ended
from bot.features.match.model.stored import Due, EndReason, Place, StoredMatch, Timer
from bot.features.match.model.timers import UNCLAIMED, first_reminder, pace_of
from bot.messaging.platform import Platforms
from storage import accounts, presences, uptime
from storage.matches import ViewRow

from . import views
from .saving import Change, NoSuchMatch, get_match, on_match_change, save_match

DEADLINE_WORK = "deadline"
COMPUTER_WORK = "computer"

_RECHECK_SECONDS = 10
_LONGEST_OUTAGE = 14 * DAY
_PROMPT_SECONDS = 5
"""A board that gets through sooner than this is not worth moving a deadline for."""


@on_match_change.add(10)
async def schedule_timer(tx: Transaction, change: Change) -> None:
    """Keep a match's job in step with its timer."""
    old, new = change
    if old and old.due == new.due:
        return
    before, job = _job(old) if old else None, _job(new)
    if before and before != job:
        await tx.withdraw(before)
    if job and new.due:
        await tx.make_due(job, new.due.at)


def _job(stored: StoredMatch) -> Job | None:
    kind = COMPUTER_WORK if stored.timer in (Timer.COMPUTER, Timer.RETRY) else DEADLINE_WORK
    return Job(kind, stored.id) if stored.due else None


async def clock_outage(store: Store, stored: StoredMatch) -> uptime.Lost:
    """Return how long outages have held the running clock still, and whether one still does."""
    clock = stored.clock
    if clock is None or clock.running is None or clock.since is None:
        return uptime.Lost(0, False)
    platform = platform_of(stored.players[clock.running] or "")
    return await store.uptime.time_lost(store.db.reader, platform, clock.since, store.uptime.running())


async def board_delivered(store: Store, shown: StoredMatch, seat: int | None) -> None:
    """Start a turn's time, if it had not started, now that its board has reached a seat, or with None both."""
    due, clock = shown.due, shown.clock
    if due is None or seat not in (None, shown.match.game.to_act) or not due.version:
        return
    if due.timer is Timer.FLAG and clock and shown.match.game.to_act not in shown.absent:
        started = partial(_start_clock, now=store.uptime.running())
    elif (
        due.timer in (Timer.REMIND, Timer.WARN, Timer.TIME_UP) and store.uptime.running() - due.since > _PROMPT_SECONDS
    ):
        started = partial(_start_again, now=store.uptime.running())
    else:
        return

    async def act(tx: Transaction) -> None:
        stored = await get_match(tx, shown.id)
        if stored.due == due:
            await save_match(tx, stored, started(stored), unseen=True)

    await store.run(None, act, durable=False)


def _start_clock(stored: StoredMatch, now: float) -> StoredMatch:
    return replace(stored, clock=stored.clock and stored.clock.started(now))


def _start_again(stored: StoredMatch, now: float) -> StoredMatch:
    due = stored.due
    return replace(stored, due=due and Due(due.timer, now + due.at - due.since, now))


@job_handler(DEADLINE_WORK)
async def pass_deadline(lease: Lease, *, store: Store, platforms: Platforms) -> None:
    """Take a match one stage on, if that is due. An alert that has no way to its player is first tried in private."""
    try:
        stored = await get_match(store, lease.job.subject)
        private = None
        if _needs_private_chat(stored, await views.of_match(store.db.reader, stored.id)):
            private = await platforms.private_chat(stored.players[_alerted(stored)] or "")
    except NoSuchMatch:
        return
    except OutOfReach:
        await store.run(None, partial(_wait, stored, _RECHECK_SECONDS))
    else:
        await store.run(None, partial(_advance_timer, lease.job, stored.due, private))


async def _advance_timer(job: Job, due: Due | None, private: Chat | None, tx: Transaction) -> None:
    """Do what a timer asks for if it has really run out, or else look again later."""
    stored = await get_match(tx, job.subject)
    if due is None or stored.due != due or _job(stored) != job:
        return
    shown, slow = await views.of_match(tx.session, stored.id), stored.match.game.to_act
    if stored.absent and not shown:
        await _wait(stored, _RECHECK_SECONDS, tx)  # for its room
    elif private and _needs_private_chat(stored, shown):
        await views.add(tx, stored, private, _alerted(stored), alert=_alerted(stored))
        place = stored.place if stored.chat.is_visited else Place.PRIVATE
        stored = await save_match(tx, stored, replace(stored, place=place, due=due._replace(version=stored.version)))
        await _wait(stored, 0, tx)
    elif due.timer is Timer.EXPIRE:
        await (_expire(tx, stored) if due.at <= tx.uptime else _wait(stored, 0, tx))
    elif due.timer is Timer.NEXT_GAME:
        # No outage holds it up, since the next game's clock waits for its player anyway.
        await (save_match(tx, stored, stored.with_next_game(tx.dice)) if due.at <= tx.uptime else _wait(stored, 0, tx))
    elif (left := due.at + await tx.time_lost(stored.players[slow], due.since) - tx.uptime) > 0:
        await _wait(stored, max(left, 1), tx)
    elif (reached := views.serving(shown, slow)) and all(view.shown < due.version for view in reached):
        await _wait(stored, _RECHECK_SECONDS, tx)
    elif due.timer is Timer.WARN and slow in stored.absent:
        # Their tournament is counting down already, so the turn's own warning waits until they have come.
        await _wait(stored, MINUTE, tx)
    else:
        await _alert(tx, await save_match(tx, stored, _next_stage(stored, due, tx.uptime, tx.now)), shown)


async def _wait(stored: StoredMatch, seconds: float, tx: Transaction) -> None:
    """Look again after this long, or at the deadline if that is later."""
    if stored.due and tx.uptime - stored.due.at > _LONGEST_OUTAGE and stored.is_live:
        await save_match(tx, stored, stored.cancelled(EndReason.OUT_OF_REACH, tx.now))
    elif stored.due:
        at = tx.uptime + seconds
        await tx.make_due(Job(DEADLINE_WORK, stored.id), at if seconds else max(at, stored.due.at))


async def _expire(tx: Transaction, stored: StoredMatch) -> None:
    if stored.between_games:
        await save_match(tx, stored, stored.after(Ended(int(stored.snapshot.ready == 0))))
    else:
        await save_match(tx, stored, stored.cancelled(EndReason.EXPIRED, tx.now))


def _next_stage(stored: StoredMatch, due: Due, now: float, wall: float) -> StoredMatch:
    """Return the match after its timer has run out: with the next timer, or lost on time."""
    pace = pace_of(stored)
    match due.timer:
        case Timer.REMIND:
            timer, at = Timer.WARN, due.at + pace.warn - first_reminder(stored)
        case Timer.WARN if stored.untimed:
            return stored.cancelled(EndReason.ABANDONED, wall)
        case Timer.WARN:
            timer, at = Timer.TIME_UP, now + pace.limit - pace.warn
        case Timer.TIME_UP if not stored.level:
            timer, at = Timer.FORFEIT, now + UNCLAIMED
        case Timer.FLAG if stored.match.game.to_act in stored.absent:
            # A clock waits for a player who was called. Their tournament warns them, and then forfeits them.
            return replace(stored, due=due._replace(at=now + _RECHECK_SECONDS, since=now))
        case Timer.FLAG if stored.clock and stored.clock.running is None:
            return _start_clock(stored, now)
        case _:
            return stored.after(Conceded(stored.match.game.to_act, timed_out=True))
    return replace(stored, due=Due(timer, at, now, stored.version + 1))


async def _alert(tx: Transaction, stored: StoredMatch, shown: list[ViewRow]) -> None:
    """Post the board again for whoever should look at it: edits notify nobody."""
    if not _follows_an_alert(stored):
        return
    seat = _alerted(stored)
    if stored.timer is Timer.WARN:
        profile = await accounts.get(tx.session, stored.players[seat] or "")
        present = any(each.seat == seat for each in await presences.presences_of(tx.session, stored.id))
        if present or (profile and not profile.reminders):
            return
    reached = views.serving(shown, seat)
    for view in reached:
        await views.repost(tx, view, alert=seat)
    reached = [view for view in reached if not views.chat_of(view).is_visited]
    if _needs_private_chat(stored, shown):
        await tx.make_due(Job(DEADLINE_WORK, stored.id))
    elif not reached and stored.timer is Timer.TIME_UP:
        # They may have let the bot back in without saying so.
        for view in shown:
            if view.seat == seat:
                await views.bring_back(tx, view, stored, alert=seat)


def _follows_an_alert(stored: StoredMatch) -> bool:
    """Whether the stage just passed alerts a player. A game against the computer has no reminder before its warning."""
    return stored.timer in (Timer.TIME_UP, Timer.FORFEIT) or (stored.timer is Timer.WARN and not stored.level)


def _alerted(stored: StoredMatch) -> int:
    """Return the seat that the latest alert is for."""
    slow = stored.match.game.to_act
    return 1 - slow if stored.timer is Timer.FORFEIT else slow


def _needs_private_chat(stored: StoredMatch, shown: list[ViewRow]) -> bool:
    """Whether the latest alert has no chat to go to, and the player's private one is untried."""
    seat = _alerted(stored)
    # A card shows whose turn it is, which is enough for a game clock, but it notifies nobody.
    notifying = [view for view in shown if stored.timer is Timer.FLAG or not views.chat_of(view).is_visited]
    if not (_follows_an_alert(stored) or stored.timer is Timer.FLAG) or views.serving(notifying, seat):
        return False
    return not any(view.seat == seat and not view.community for view in shown)
