"""Holding a tournament's match to time: first that its players come, and then that it ends by its deadline.

Each has a warning, and the time after it runs only from its delivery, and not while the platform is down.
"""

from enum import StrEnum
from functools import partial

from bot.core.clocks import MINUTE
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import Conceded
from bot.features.match.actions import rooms, views
from bot.features.match.actions.rooms import on_room_change
from bot.features.match.actions.saving import Change, get_match, on_match_change, save_match
from bot.features.match.actions.turns import seat_at
from bot.features.match.model.stored import EndReason, Origin, StoredMatch, Timer, leader
from bot.features.match.model.terms import Terms
from bot.features.rating.actions.results import rate_ruling
from bot.features.tournament.model.options import timing_of
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Pairing
from bot.messaging import notices as messaging_notices
from bot.messaging.chats import close_chat
from bot.messaging.notices import Notice, on_notice_refused
from storage import notices, tournaments
from storage.tournaments import TournamentMatch

from . import saving

ABSENCE = "tournament-absence"
LAST_CALL = "tournament-last-call"
RULING = "tournament-ruling"
SLOW_PLAY = "tournament-slow-play"
"""Kinds of notice, each about a match."""

_RECHECK_SECONDS = (2, 10 * MINUTE)
TIMEKEEPING_WORK = "timekeeping"
"""Its subject is a match."""


class Awaited(StrEnum):
    """What a match's time limit is waiting for."""

    ARRIVAL = "arrival"
    WARNING = "warning"
    """Of absence, and still on its way."""
    GRACE = "grace"
    PLAY = "play"
    LAST_CALL = "last-call"
    """Still on its way."""
    DEADLINE = "deadline"


async def begin(tx: Transaction, stored: StoredTournament, pairing: Pairing, match_id: int) -> None:
    """Set a new match's deadline, and wait for its players to come."""
    row = TournamentMatch(match_id, stored.id, pairing.number, tx.uptime + stored.timing.match, "", 0, 0)
    await tournaments.put_match(tx.session, row)
    await _wait_for(tx, row, Awaited.ARRIVAL, tx.uptime + stored.timing.arrival)


async def extend(tx: Transaction, stored: StoredTournament, by: int | None) -> None:
    """Give the matches in progress more time, to come as well as to finish, except those of the entrant `by`.

    Warnings are given afresh.
    """
    more = stored.timing.extension
    for pairing in (each for each in stored.tournament.playing if by not in each.present):
        if row := await tournaments.get_match(tx.session, pairing.match_id):
            deadline = max(row.deadline, tx.uptime) + more
            until = min(tx.uptime + more, deadline - stored.timing.last_call)
            await _wait_for(tx, row._replace(deadline=deadline), Awaited.ARRIVAL, until)


@on_room_change.add()
async def call_again(tx: Transaction, match_id: int) -> None:
    """Give the players of a match that has had to move their time to come, and their warnings, afresh."""
    if row := await _locked_row(tx, match_id):
        timing = timing_of(Terms.of(await get_match(tx, match_id)))
        await _wait_for(tx, row, Awaited.ARRIVAL, min(tx.uptime + timing.arrival, row.deadline - timing.last_call))


@action
async def arrive(tx: Transaction, actor: Actor, match_id: int) -> None:
    """Record that a player has come. Any act at the board does too, but one who is waiting for their turn has none."""
    stored = await get_match(tx, match_id)
    seat_at(stored, actor)
    await save_match(tx, stored, stored, unseen=True)


@job_handler(TIMEKEEPING_WORK)
async def check_deadline(lease: Lease, *, store: Store) -> None:
    """Take a match to its next warning or ruling, if that is due."""
    await store.run(None, partial(_check_deadline, lease.job.subject))


async def _locked_row(tx: Transaction, match_id: int) -> TournamentMatch | None:
    """Return a match's row under its tournament's lock, so that no warning counts in a room that it is leaving."""
    if row := await tournaments.get_match(tx.session, match_id):
        await saving.lock(tx, row.tournament_id)
    return row and await tournaments.get_match(tx.session, match_id)


async def _check_deadline(match_id: int, tx: Transaction) -> None:
    row = await _locked_row(tx, match_id)
    if row is None or not (match := await get_match(tx, match_id)).is_live:
        return
    watch = Awaited(row.watch)
    lost = await tx.time_lost(match.players[0], row.since) if watch in (Awaited.GRACE, Awaited.DEADLINE) else 0
    if (left := row.due_at + lost - tx.uptime) > 0:
        await tx.make_due(Job(TIMEKEEPING_WORK, match_id), tx.uptime + max(left, 1))
    elif watch in (Awaited.WARNING, Awaited.LAST_CALL):
        await _await_delivery(tx, row, match)
    elif watch is Awaited.DEADLINE:
        await _rule_on_overtime(tx, row, match)
    else:
        await _check_attendance(tx, row, match)


async def _check_attendance(tx: Transaction, row: TournamentMatch, match: StoredMatch) -> None:
    """Warn or forfeit a no-show, or give the last call. Nobody is missed until the game waits for them."""
    timing = timing_of(Terms.of(match))
    last_call = row.deadline - timing.last_call
    if not await views.of_match(tx.session, match.id):
        # It is still waiting for its room.
        await _wait_for(
            tx, row._replace(deadline=tx.uptime + timing.match), Awaited.ARRIVAL, tx.uptime + timing.arrival
        )
    elif match.match.game.to_act in match.absent and row.watch == Awaited.GRACE:
        await _tell(tx, RULING, await save_match(tx, match, match.cancelled(EndReason.NO_SHOW, tx.now)), (0, 1))
    elif match.match.game.to_act in match.absent:
        await _tell(tx, ABSENCE, match, match.absent)
        await _wait_for(tx, row, Awaited.WARNING, tx.uptime + _RECHECK_SECONDS[0])
    elif tx.uptime >= last_call:
        await _tell(tx, LAST_CALL, match, (0, 1))
        await _wait_for(tx, row, Awaited.LAST_CALL, tx.uptime + _RECHECK_SECONDS[0])
    elif match.absent:
        await _wait_for(tx, row, Awaited.ARRIVAL, min(tx.uptime + timing.grace / 2, last_call))
    else:
        await _wait_for(tx, row, Awaited.PLAY, last_call)


async def _await_delivery(tx: Transaction, row: TournamentMatch, match: StoredMatch) -> None:
    """Start the time that follows a warning, once the warning has been delivered."""
    timing, (soonest, latest) = timing_of(Terms.of(match)), _RECHECK_SECONDS
    if await notices.about(tx.session, ABSENCE if row.watch == Awaited.WARNING else LAST_CALL, match.id):
        pause = min(max(soonest, (tx.uptime - row.since) / 4), latest)
        await tx.make_due(Job(TIMEKEEPING_WORK, match.id), tx.uptime + pause)
    elif row.watch == Awaited.WARNING:
        await _wait_for(tx, row, Awaited.GRACE, tx.uptime + timing.grace)
    else:
        deadline = tx.uptime + timing.last_call
        await _wait_for(tx, row._replace(deadline=deadline), Awaited.DEADLINE, deadline)


async def _rule_on_overtime(tx: Transaction, row: TournamentMatch, match: StoredMatch) -> None:
    """Decide a match at its deadline. Whoever held it up loses, however far ahead, and any ruling is rated."""
    used = await _time_used(tx, row, match)
    if match.timer is Timer.FORFEIT:
        await save_match(tx, match, match.after(Conceded(match.match.game.to_act, timed_out=True)))
    elif (slow := timing_of(Terms.of(match)).slower_seat(used)) is not None:
        in_play = match.with_next_game(tx.dice) if match.counts_down else match
        await tournaments.set_time_used(tx.session, row.id, used, tx.uptime)
        await _tell(tx, SLOW_PLAY, await save_match(tx, match, in_play.after(Conceded(slow, timed_out=True))), (0, 1))
    else:
        stopped = await save_match(tx, match, match.cancelled(EndReason.OVERTIME, tx.now))
        await _tell(tx, RULING, await rate_ruling(tx, stopped, leader(stopped)), (0, 1))


@on_match_change.add(40)
async def count_time_used(tx: Transaction, change: Change) -> None:
    """Add to the time that a player has used, when a tournament's match stops waiting for them."""
    old, new = change
    if not (old and new.origin is Origin.ARRANGED and new.is_live) or _awaited_seats(old) == _awaited_seats(new):
        return
    if row := await tournaments.get_match(tx.session, new.id):
        await tournaments.set_time_used(tx.session, row.id, await _time_used(tx, row, old), tx.uptime)


async def _time_used(tx: Transaction, row: TournamentMatch, match: StoredMatch) -> list[float]:
    """Return each seat's seconds so far, with the turn in progress and without downtime."""
    used, since = [row.used0, row.used1], row.used_until
    if since is not None:
        for seat in _awaited_seats(match):
            used[seat] += tx.uptime - since - await tx.time_lost(match.players[seat], since)
    return used


def _awaited_seats(match: StoredMatch) -> list[int]:
    """Return the seats whose time is running. One who has not come yet is under the rule for no-shows instead."""
    return [seat for seat in (0, 1) if match.awaits(seat) and seat not in match.absent]


async def _wait_for(tx: Transaction, row: TournamentMatch, watch: Awaited, until: float) -> None:
    await tournaments.set_watch(tx.session, row._replace(watch=watch, since=tx.uptime, due_at=until))
    await tx.make_due(Job(TIMEKEEPING_WORK, row.id), until)


async def _tell(tx: Transaction, kind: str, match: StoredMatch, seats: tuple[int, ...]) -> None:
    """Post a notice wherever these seats have their boards, or else in the match's own chat."""
    shown, told = await views.of_match(tx.session, match.id), set()
    for seat in seats:
        chat = next(map(views.chat_of, views.serving(shown, seat)), match.chat)
        if chat.key not in told:
            told.add(chat.key)
            await rooms.tell(tx, kind, match, chat, seat)


@on_notice_refused.add()
async def move_unwarned_match(store: Store, notice: Notice) -> None:
    """Move a match whose chat has refused a warning to where its players can be warned."""
    if notice.kind in (ABSENCE, LAST_CALL):
        await close_chat(store, messaging_notices.chat_of(notice))
