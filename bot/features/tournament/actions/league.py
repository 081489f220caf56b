"""A league's own transactions: saying that one is ready, the reminders and the season's end, and the next season."""

import json
from collections.abc import Sequence

from bot.core.people import Actor
from bot.core.store import Transaction, action
from bot.engine import Refusal
from bot.features.club.actions import banned_among, require_unbanned
from bot.features.tournament.model import next_event, season
from bot.features.tournament.model.stored import StoredTournament, from_row, load
from bot.features.tournament.model.tournament import LATEST_SEASON, Format, Stage
from bot.messaging import notices
from storage import notices as stored_notices
from storage import tournaments

from . import saving

REMINDER = "league-reminder"
LAST_CALL = "league-last-call"
AWAITS_REPORTS = "league-awaits-reports"
NEW_SEASON = "league-new-season"
"""Kinds of notice, each about a league."""

_SEASONS_SEARCHED = 20


@action
async def ready(tx: Transaction, actor: Actor, tournament_id: int, opponents: Sequence[int]) -> StoredTournament:
    """Say that the actor is ready for these opponents, or for all, and call those who have not been told."""
    old = await saving.load_for_update(tx, tournament_id)
    old.require_reader(actor)
    await require_unbanned(tx, old.chat, actor.id)
    tournament, entrant = old.tournament, old.with_player(actor.id)[1]
    season.require_player(tournament, entrant)
    # A banned player stays in until the matches that they are playing are over, but starts no other.
    for banned in map(old.players.index, await banned_among(tx, old.chat, old.players)):
        tournament = season.not_ready(tournament, banned, tx.now, tx.uptime)
    new = old.with_tournament(season.ready(tournament, entrant, opponents, old.terms.pace, tx.now, tx.uptime))
    before, after = season.left_to(old.tournament, entrant), season.left_to(new.tournament, entrant)
    called = {
        other: each.offer.until
        for other, each in after.items()
        if each.offer and season.who_is_ready(each, tx.now) == entrant != season.who_is_ready(before[other], tx.now)
    }
    if called:
        await _drop_lapsed_calls(tx, old.id)
        detail = {"from": entrant, "entrants": [*called], "until": min(called.values())}
        await notices.post(tx, saving.OFFER, old.id, old.chat, detail=detail, final=False)
    return await saving.save(tx, old, new)


@action
async def not_ready(tx: Transaction, actor: Actor, tournament_id: int) -> StoredTournament:
    old = await saving.load_for_update(tx, tournament_id)
    old.require_reader(actor)
    season.require_player(old.tournament, entrant := old.with_player(actor.id)[1])
    for call in await stored_notices.about(tx.session, saving.OFFER, old.id):
        if (detail := json.loads(call.detail))["from"] == entrant and detail["until"] > tx.now:
            await notices.update(tx, call, detail=detail | {"taken_back": True}, final=True)
    return await saving.save(tx, old, old.with_tournament(season.not_ready(old.tournament, entrant, tx.now, tx.uptime)))


async def _drop_lapsed_calls(tx: Transaction, tournament_id: int) -> None:
    for call in await stored_notices.about(tx.session, saving.OFFER, tournament_id):
        if call.message and not call.final and json.loads(call.detail)["until"] <= tx.now:
            await stored_notices.remove(tx.session, call.id)


async def follow_season(tx: Transaction, stored: StoredTournament) -> StoredTournament:
    """Remind the players or close the season, whichever is due."""
    tournament, reminder = stored.tournament, season.next_reminder(stored.tournament)
    if reminder is not None and reminder <= tx.now:
        tournament = season.reminded(tournament, tx.now, tx.uptime)
        awaited = sorted({entrant for each in season.to_play(tournament) for entrant in each.present})
        await saving.tell_each(tx, REMINDER, stored, awaited)
        if awaited and season.next_reminder(tournament) is None:
            await saving.call_entrants(tx, stored, LAST_CALL, awaited)
    elif tournament.season.ends_at <= tx.now:
        tournament = season.at_the_end(tournament, tx.now, tx.uptime)
        awaited = sorted({entrant for each in season.reported(tournament) for entrant in each.present})
        if awaited and tournament.season.closed_at is not None:
            await saving.call_entrants(tx, stored, AWAITS_REPORTS, awaited)
    return await saving.save(tx, stored, stored.with_tournament(tournament))


async def seeded(tx: Transaction, actor: Actor, new: StoredTournament, *, is_admin: bool) -> StoredTournament:
    """Return a sign-up with what it takes from the last season that its rules name, if any."""
    new = new.with_tournament(next_event.as_first_season(new.tournament))
    if not new.tournament.last_season:
        return new
    last = await last_season(tx, actor, new.tournament.last_season, is_admin=is_admin, follower=new.id)
    return next_event.after_season(new, last, await banned_among(tx, last.chat, last.players))


async def last_season(
    tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool, follower: int = 0
) -> StoredTournament:
    """Return a finished league that the actor may follow with a new season. Only one can follow it."""
    await tx.session.lock(actor.chat.community_key)
    rows = await tournaments.of_format(tx.session, actor.chat.community_key, Format.LEAGUE, _SEASONS_SEARCHED)
    leagues = [await from_row(tx.session, row) for row in rows]
    finished = [each for each in leagues if each.tournament.stage is Stage.FINISHED]
    if tournament_id == LATEST_SEASON and not finished:
        raise Refusal("No league has finished here yet, so there is no last season to go by.")
    last = finished[0] if tournament_id == LATEST_SEASON else await load(tx.session, tournament_id)
    last.require_director(actor, is_admin)
    if last.tournament.format is not Format.LEAGUE or last.tournament.stage is not Stage.FINISHED:
        raise Refusal("No league has finished here yet, so there is no last season to go by.")
    held = [each for each in leagues if each in finished or not each.tournament.has_ended]
    if any(each.tournament.last_season == last.id and each.id != follower for each in held):
        raise Refusal("That league already has its next season. See /tournament.")
    return last
