"""A tournament's due work, and the events that wake it.

The work is its check-in and set start, pairing a Swiss round, a league's reminders and end, and starting matches. A
listener only wakes it, and so needs no lock.
"""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.core.child_jobs import ChildJobs
from bot.core.clocks import MINUTE
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Chat, Profile
from bot.core.store import Store, Transaction
from bot.features.account.actions import on_forget
from bot.features.lobby.actions.seating import arrange
from bot.features.match.actions.rooms import home_chats
from bot.features.match.actions.saving import Change, NoSuchMatch, announce_match, get_match, on_match_change
from bot.features.match.actions.views import room_work
from bot.features.match.model.stored import Origin, Place
from bot.features.tournament.model import changes, progress, round_robin, season, swiss, swiss_pairing
from bot.features.tournament.model.options import LONGEST_SIGN_UP
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Pairing, Stage, State
from bot.messaging import notices
from storage import accounts, tournaments
from storage import notices as stored_notices

from . import deadlines, league, saving
from .deadlines import TIMEKEEPING_WORK
from .directing import LOG, refresh_web_boards
from .queries import ratings_of
from .saving import MAIN_MESSAGE, TOURNAMENT_WORK, wake

CHECK_IN = "tournament-check-in"
MISSED_CHECK_IN = "tournament-missed"
NO_BOARD = "tournament-no-board"
"""The kind of notice that tells an entrant, whose boards come in private, why none is coming."""
_SEASON_WORK = "season"

_BATCH, _BATCH_SECONDS = 8, 2
"""Matches start so many at a time: each costs a thread, a call and a picture, which must not crowd out others'."""
_LONGEST_WAIT = 5 * MINUTE
"""A start is by the wall's time and due work by uptime, so this is the most that a stop of the bot delays one."""


@job_handler(TOURNAMENT_WORK)
async def run(lease: Lease, *, store: Store, jobs: ChildJobs) -> None:
    """Do whatever is due in a tournament. A Swiss round is paired in a child, between two transactions."""
    stored = await store.run(None, partial(_step, lease.job.subject))
    if field := swiss.field_to_pair(stored.tournament):
        pairs = await jobs.run(
            f"tournament:{stored.id}", swiss_pairing.pair, field, swiss.rounds_left(stored.tournament)
        )
        await store.run(None, partial(_save_round, stored.id, field, pairs))


@job_handler(_SEASON_WORK)
async def wake_league(lease: Lease, *, store: Store) -> None:
    """Wake a league for its reminders and its end. As a job of its own, it cannot put off a result's waking."""
    await store.run(None, lambda tx: wake(tx, lease.job.subject))


async def _step(tournament_id: int, tx: Transaction) -> StoredTournament:
    stored = await saving.load_for_update(tx, tournament_id)
    if stored.tournament.is_signing_up:
        stored = await _follow_schedule(tx, stored)
    if season.next_moment(stored.tournament) is not None:
        stored = await league.follow_season(tx, stored)
    if (moment := season.next_moment(stored.tournament)) is not None:
        await tx.make_due(Job(_SEASON_WORK, stored.id), tx.uptime + min(moment - tx.now, _LONGEST_WAIT))
    if progress.is_held_up(stored.tournament):
        stored = await _await_no_shows(tx, stored)
    return await _start_matches(tx, stored)


async def _await_no_shows(tx: Transaction, stored: StoredTournament) -> StoredTournament:
    """Forfeit the no-shows' matches, once the latest has had as long to come back as they had to come."""
    away, timing = round_robin.awaited(stored.tournament), stored.timing
    theirs = [each for each in stored.tournament.pairings if each.match_id and not away.isdisjoint(each.present)]
    rows = [await tournaments.get_match(tx.session, each.match_id) for each in theirs if each.state is State.WALKOVER]
    since = max((row.due_at for row in rows if row), default=0)
    until = since + timing.arrival + timing.grace + await tx.time_lost(stored.players[min(away)], since)
    if until > tx.uptime:
        await tx.make_due(Job(TOURNAMENT_WORK, stored.id), max(until, tx.uptime + 1))
        return stored
    return await saving.save(tx, stored, stored.with_tournament(progress.without_waiting(stored.tournament)))


async def _save_round(
    tournament_id: int, field: tuple[swiss_pairing.Contender, ...], pairs: swiss_pairing.Pairs, tx: Transaction
) -> None:
    old = await saving.load_for_update(tx, tournament_id)
    new = await saving.save(tx, old, old.with_tournament(swiss.with_round(old.tournament, field, pairs)))
    if new is not old and (bye := swiss.bye_holder(new.tournament)) is not None:
        await _tell_of_no_board(tx, new, [bye])
    await _start_matches(tx, new)
    if swiss.field_to_pair(old.tournament) not in (field, ()):
        await wake(tx, tournament_id)


async def _tell_of_no_board(tx: Transaction, stored: StoredTournament, entrants: list[int]) -> None:
    if stored.place is Place.PRIVATE:
        await saving.tell_each(tx, NO_BOARD, stored, entrants)


async def _follow_schedule(tx: Transaction, stored: StoredTournament) -> StoredTournament:
    """Open the check-in, start on time or let a sign-up lapse, whichever is due."""
    tournament, schedule = stored.tournament, stored.schedule
    if (wait := _next_moment(stored) - tx.now) > 0:
        await tx.make_due(Job(TOURNAMENT_WORK, stored.id), tx.uptime + (min(wait, _LONGEST_WAIT) if schedule else wait))
        return stored
    if schedule is None:
        return await saving.save(tx, stored, stored.with_tournament(replace(tournament, stage=Stage.DESERTED)))
    if tournament.stage is Stage.CHECK_IN or not stored.check_in:
        started = progress.started_on_time(tournament, await ratings_of(tx.session, stored), tx.now)
        missed = sorted({*tournament.active} - {*started.active}) if started.is_running else []
        if missed:
            await saving.call_entrants(tx, stored, MISSED_CHECK_IN, missed)
            await _tell_of_no_board(tx, stored, missed)
        return await saving.save(tx, stored, stored.with_tournament(started))
    if tournament.active:
        await saving.call_entrants(tx, stored, CHECK_IN, tournament.active)
    schedule = schedule.with_time_to_check_in(tx.now)
    opened = replace(stored, tournament=changes.open_check_in(tournament), schedule=schedule)
    return await _follow_schedule(tx, await saving.save(tx, stored, opened))


def _next_moment(stored: StoredTournament) -> float:
    if stored.schedule is None:
        return stored.created_at + LONGEST_SIGN_UP
    return stored.schedule.start - stored.check_in * (stored.tournament.stage is Stage.SIGN_UP)


async def _start_matches(tx: Transaction, stored: StoredTournament) -> StoredTournament:
    """Start the next batch of the matches that are ready."""
    tournament, ready = stored.tournament, progress.ready(stored.tournament)
    roomless = (
        await tournaments.matches_with_work(tx.session, stored.id, room_work(stored.chat.platform)) if ready else 0
    )
    now = ready[: max(_BATCH - roomless, 0)]
    for pairing in now:
        ids = [stored.players[entrant] for entrant in pairing.present]
        await tx.lock_players(*ids)
        first, second = [await accounts.get(tx.session, player or "") for player in ids]
        if first and second:  # Otherwise one has just been forgotten, and that has woken the tournament.
            match = await arrange(tx, stored.terms, stored.chat, stored.place, (first, second))
            await refresh_web_boards(tx, stored, pairing)
            await _refresh_last_boards(tx, stored, pairing)
            await deadlines.begin(tx, stored, pairing, match.id)
            tournament = progress.with_match(tournament, pairing, match.id)
    if len(ready) > len(now):
        await tx.make_due(Job(TOURNAMENT_WORK, stored.id), tx.uptime + _BATCH_SECONDS)
    return await saving.save(tx, stored, stored.with_tournament(tournament))


async def _refresh_last_boards(tx: Transaction, stored: StoredTournament, pairing: Pairing) -> None:
    """Have the web board of each player's last match lead on to this pairing's."""
    for entrant in pairing.present:
        played = [each for each in stored.tournament.pairings if each.match_id and entrant in each.present]
        if played:
            with suppress(NoSuchMatch):
                announce_match(tx, await get_match(tx, max(each.match_id or 0 for each in played)))


@on_match_change.add(50)
async def wake_on_result(tx: Transaction, change: Change) -> None:
    """Wake a tournament when one of its matches ends, and link to a match's new thread."""
    old, new = change
    if new.origin is not Origin.ARRANGED or not (change.ends or (old and old.chat != new.chat)):
        return
    row = await tournaments.get_match(tx.session, new.id)
    if row and change.ends:
        await tx.withdraw(Job(TIMEKEEPING_WORK, row.id))
        await wake(tx, row.tournament_id)
    elif row:
        await _link_threads(tx, row.tournament_id, new.chat.platform)


async def _link_threads(tx: Transaction, tournament_id: int, platform: str) -> None:
    """Redraw the main message, once for all the threads that are being opened together."""
    await tx.session.lock(f"threads:{tournament_id}")
    if not await tournaments.matches_with_work(tx.session, tournament_id, room_work(platform)):
        await _redraw_main_message(tx, tournament_id)


async def _redraw_main_message(tx: Transaction, tournament_id: int) -> None:
    for main in await stored_notices.about(tx.session, MAIN_MESSAGE, tournament_id):
        await notices.request_redraw(tx, main)


@home_chats.add()
async def chat_of_tournament(tx: Transaction, match_id: int) -> Chat | None:
    """Return the chat of a match's tournament, if it has one."""
    row = await tournaments.get_match(tx.session, match_id)
    held = row and await tournaments.get(tx.session, row.tournament_id)
    return Chat.stored(held.chat, held.topic, held.community) if held else None


@on_forget.add(20)
async def forget(tx: Transaction, profile: Profile) -> None:
    """Wake the tournaments of a player who is being erased. Each then finds a nameless entrant, and withdraws them."""
    player = profile.id
    for row in await tournaments.open_of(tx.session, player):
        await wake(tx, row.id)
    for row in await tournaments.directed_by(tx.session, player):
        await _redraw_main_message(tx, row.id)
    await _unsign_notices(tx, player)


async def _unsign_notices(tx: Transaction, player: str) -> None:
    """Take a director's name out of the announcements of their acts that are still to be posted."""
    for notice in await stored_notices.of_kind(tx.session, LOG):
        if (detail := json.loads(notice.detail)).get("director") == player:
            unsigned = json.dumps(detail | {"director": None, "by": ""})
            await stored_notices.change(tx.session, notice, notice._replace(detail=unsigned))
