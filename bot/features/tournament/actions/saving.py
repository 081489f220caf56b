"""The one way to change a stored tournament: `load_for_update`, make a new value, and `save` that.

Whoever loads it holds its lock to the end of the transaction, in which its matches are also started and stopped. So no
number of processes can pair anyone twice.
"""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from bot.core.hooks import Hook
from bot.core.jobs import Job
from bot.core.people import Actor, Chat, platform_of
from bot.core.restoring import on_restore
from bot.core.store import Transaction
from bot.features.club import actions as club_actions
from bot.features.match.actions import views
from bot.features.match.actions.saving import NoSuchMatch, get_match, save_match
from bot.features.match.model.stored import EndReason, Place
from bot.features.tournament.model.next_event import with_admitted
from bot.features.tournament.model.progress import Verdict, advanced, verdict_of, with_verdict
from bot.features.tournament.model.stored import StoredTournament, load, to_row
from bot.features.tournament.model.tournament import Format, Out, Pairing, Stage, Tournament
from bot.messaging import notices
from storage import Conflict, tournaments
from storage import notices as stored_notices

from . import bans

MAIN_MESSAGE = "tournament"
"""The kind of its one lasting notice: the sign-up, and then the bracket or standings."""
TOURNAMENT_WORK = "tournament"

OUTCOME = "tournament-outcome"
"""The kind of notice that names the champion, or says why there is none."""

_NEXT_SIGN_UP_DELAY = 30
"""Seconds before next week's sign-up is posted."""

OWN_OUTCOME = "tournament-own-outcome"
"""The kind of notice that tells one entrant how the tournament ended, and where they came."""

SET_ASIDE = "tournament-set-aside"
"""The kind of notice that tells a pair that their match has stopped because an earlier result was changed."""

ASKING = "tournament-asking"
"""The kind of notice that tells a director of someone who asks to be admitted. It is kept until that is settled."""
NOT_ADMITTED = "tournament-not-admitted"
BAN_OVER = "tournament-ban-over"
"""The kind of notice that tells an entrant whom a ban had withdrawn that they can come back."""
OFFER = "league-offer"
"""The kind of notice that says who is ready for whom. It is kept for as long as that can be taken back."""

waiting_reports = Hook[Callable[[Transaction, StoredTournament], Awaitable[tuple[int, ...]]]]()
"""Gives the numbers of a league's pairings that have a report waiting for its confirmation."""

_BATCH, _BATCH_SECONDS = 16, 8
_CALLED_AT_ONCE = 25
_BY_CHOICE = (Out.LEFT, Out.GAVE_UP)


async def wake(tx: Transaction, tournament_id: int) -> None:
    """Have a tournament's due work run at once."""
    await tx.make_due(Job(TOURNAMENT_WORK, tournament_id))


async def lock(tx: Transaction, tournament_id: int) -> None:
    await tx.session.lock(f"tournament:{tournament_id}")


async def add(tx: Transaction, new: StoredTournament, after: float = 0) -> StoredTournament:
    """Store a tournament, and post its sign-up."""
    if new.schedule and new.schedule.start - new.check_in <= tx.now:
        new = new.with_tournament(replace(new.tournament, stage=Stage.CHECK_IN))
    stored = replace(new, id=(await tournaments.add(tx.session, to_row(new))).id)
    for number, player in enumerate(new.players):
        await tournaments.add_entrant(tx.session, stored.id, number, player)
    await notices.post(tx, MAIN_MESSAGE, stored.id, stored.chat, final=False, after=after)
    await wake(tx, stored.id)
    return stored


async def load_for_update(tx: Transaction, tournament_id: int) -> StoredTournament:
    """Lock and load a tournament, brought up to date with ended matches, reports, and forgotten and banned players."""
    await lock(tx, tournament_id)
    stored = await load(tx.session, tournament_id)
    tournament = stored.tournament
    for number, player in enumerate(() if tournament.has_ended else stored.players):
        if player is None:
            tournament = tournament.with_out(number, Out.FORGOTTEN)
    if tournament.format is Format.LEAGUE and tournament.is_running:
        reported = [number for listener in waiting_reports for number in await listener(tx, stored)]
        tournament = replace(tournament, season=tournament.season._replace(reported=tuple(reported)))
    playing = _by_match(tournament)
    for match_id in playing.keys() - await tournaments.still_live(tx.session, list(playing)):
        try:
            verdict = verdict_of(await get_match(tx, match_id))
        except NoSuchMatch:
            verdict = Verdict()
        tournament = with_verdict(tournament, playing[match_id], verdict)
    return await save(tx, stored, await bans.without_banned(tx, stored.with_tournament(tournament)))


async def save(tx: Transaction, old: StoredTournament, new: StoredTournament) -> StoredTournament:
    """Write the step from `old` to `new`, with all that follows by itself."""
    if new == old:
        return old
    await bans.require_no_banned_entry(tx, old, new)
    tournament = advanced(new.tournament)
    new = replace(
        new, tournament=tournament, version=old.version + 1, ended_at=tx.now if tournament.has_ended else None
    )
    if not await tournaments.change(tx.session, to_row(old, with_state=False), to_row(new)):
        raise Conflict(f"tournament {old.id} has changed")
    for number in range(len(old.players), len(new.players)):
        await tournaments.add_entrant(tx.session, new.id, number, new.players[number])
    were_playing = _by_match(old.tournament)
    for match_id in were_playing.keys() - _by_match(tournament):
        await _stop(tx, match_id, pairing := were_playing[match_id], tournament)
        if tournament.format is Format.KNOCKOUT and tournament.pairing(pairing.number) is None:
            await tell_pair(tx, SET_ASIDE, new, pairing, {"entrants": pairing.present})
    for main in await stored_notices.about(tx.session, MAIN_MESSAGE, new.id):
        await notices.update(tx, main, final=tournament.has_ended)
    if old.tournament.asking:
        await _close_requests(tx, new)
    if old.tournament.is_signing_up and tournament.is_running and tournament.asking:
        await call_entrants(tx, new, NOT_ADMITTED, tournament.asking)
    if tournament.has_ended:
        await _conclude(tx, new)
    elif tx.actor:
        await wake(tx, new.id)
    return new


async def _close_requests(tx: Transaction, stored: StoredTournament) -> None:
    """Have each request to be admitted that is no longer open say what became of it."""
    still_open = [] if stored.tournament.has_ended else stored.tournament.asking
    for request in await stored_notices.about(tx.session, ASKING, stored.id):
        if not request.final and json.loads(request.detail)["entrants"][0] not in still_open:
            await notices.update(tx, request, final=True)


def _by_match(tournament: Tournament) -> dict[int, Pairing]:
    return {pairing.match_id: pairing for pairing in tournament.playing if pairing.match_id}


async def _stop(tx: Transaction, match_id: int, pairing: Pairing, tournament: Tournament) -> None:
    """End a match whose pairing no longer needs it. A leaver concedes, or leaving would escape a rated loss."""
    with suppress(NoSuchMatch):
        match = await get_match(tx, match_id)
        left = [seat for seat, each in enumerate(pairing.present) if tournament.entrants[each].out in _BY_CHOICE]
        if match.is_live:
            await save_match(
                tx, match, match.conceded(left[0], tx.dice) if left else match.cancelled(EndReason.BY_DIRECTOR, tx.now)
            )


async def _conclude(tx: Transaction, stored: StoredTournament) -> None:
    """Announce how a tournament ended, and post next week's sign-up if it repeats."""
    tournament, schedule = stored.tournament, stored.schedule
    for call in await stored_notices.about(tx.session, OFFER, stored.id):
        await stored_notices.remove(tx.session, call.id)
    await tell_each(tx, OWN_OUTCOME, stored, tournament.seeded or tournament.active)
    for match_id in await tournaments.matches_with_views(tx.session, stored.id):
        for view in await views.of_match(tx.session, match_id):
            await views.request_redraw(tx, view)  # It was kept in case of an award, and is now let go.
    if tournament.stage is Stage.CANCELLED:
        return
    await notices.post(tx, OUTCOME, stored.id, stored.chat)
    if tournament.stage is Stage.FINISHED:
        await club_actions.copy_to_results_chat(tx, OUTCOME, stored.id, stored.chat)
    if schedule and schedule.weekly and stored.director and not stored.is_last_empty_week:
        empty_weeks = schedule.empty_weeks + 1 if tournament.stage is Stage.DESERTED else 0
        options = replace(stored.options, schedule=schedule.next_week(tx.now)._replace(empty_weeks=empty_weeks))
        following = StoredTournament.new(options, stored.chat, stored.place, stored.director, tx.now)
        await add(tx, with_admitted(following, stored), _NEXT_SIGN_UP_DELAY)


async def call_entrants(tx: Transaction, stored: StoredTournament, kind: str, entrants: list[int]) -> None:
    """Post a notice that mentions these entrants, as several messages if they are many."""
    for first in range(0, len(entrants) or 1, _CALLED_AT_ONCE):
        called = entrants[first : first + _CALLED_AT_ONCE]
        await notices.post(tx, kind, stored.id, stored.chat, detail={"entrants": called})


async def tell_each(tx: Transaction, kind: str, stored: StoredTournament, entrants: list[int]) -> None:
    """Post a notice to each of these entrants in private. A large field is told a few at a time."""
    for count, entrant in enumerate(entrants):
        await _tell_in_private(tx, kind, stored, entrant, after=count // _BATCH * _BATCH_SECONDS)


async def tell_pair(
    tx: Transaction, kind: str, stored: StoredTournament, pairing: Pairing, detail: Mapping[str, object]
) -> None:
    """Repeat a notice of the tournament's in a pairing's thread, or in its players' private chats."""
    if stored.place is Place.PRIVATE:
        for entrant in pairing.present:
            await _tell_in_private(tx, kind, stored, entrant, detail)
    elif pairing.match_id:
        with suppress(NoSuchMatch):
            room = (await get_match(tx, pairing.match_id)).chat
            if not room.is_same(stored.chat):
                await notices.post(tx, kind, stored.id, replace(room, language=stored.chat.language), detail=detail)


async def _tell_in_private(
    tx: Transaction,
    kind: str,
    stored: StoredTournament,
    entrant: int,
    detail: Mapping[str, object] | None = None,
    after: float = 0,
) -> None:
    if player := stored.players[entrant]:
        # Only the platform knows the chat's id, so delivery fills it in.
        chat = Chat(platform_of(player), "", language=stored.chat.language)
        await notices.post(tx, kind, stored.id, chat, player=player, detail=detail, after=after)


async def load_as_director(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> StoredTournament:
    """Load a tournament for update. Refuses an actor who may not direct it."""
    stored = await load_for_update(tx, tournament_id)
    stored.require_director(actor, is_admin)
    await club_actions.require_unbanned(tx, stored.chat, actor.id)
    return stored


@on_restore.add()
async def redraw_restored_tournaments(tx: Transaction) -> None:
    await notices.redraw_posted(tx, MAIN_MESSAGE, ASKING, OFFER)
