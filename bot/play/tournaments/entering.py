"""Opening a sign-up, joining it and leaving it."""

from dataclasses import replace

from bot.engine import MONEY, Refusal
from storage import tournaments

from ..club import settings
from ..lobby.terms import Terms
from ..matches.pace import DAY
from ..matches.stored import Place
from ..people import Actor
from ..profiles import register
from ..store import Transaction, action
from . import acts, changes
from .stored import StoredTournament
from .timing import FURTHEST_START, Schedule
from .tournament import Tournament

MOST_OPEN = 5
"""In one community."""
MOST_OPEN_OF_A_MEMBER = 3


@action
async def announce(
    tx: Transaction,
    actor: Actor,
    tournament: Tournament,
    name: str,
    terms: Terms,
    schedule: Schedule | None,
    place: Place,
    *,
    is_admin: bool,
) -> StoredTournament:
    """Post a sign-up in the actor's chat, with the actor as its director."""
    if terms.length == MONEY:
        raise Refusal("A money session has no end, so it cannot decide a tournament. Give a length, or single.")
    if schedule and schedule.at <= tx.now:
        raise Refusal("That start is in the past. Give a time that is still to come.")
    if schedule and schedule.at > tx.now + FURTHEST_START:
        raise Refusal("A start can be at most {days} days ahead.", days=FURTHEST_START // DAY)
    await tx.lock_players(actor.id)
    await tx.session.lock(actor.chat.community_key)
    await settings.require_for_play(tx.session, actor.chat)
    if not is_admin:
        await settings.require_director(tx.session, actor)
    others = await tournaments.open_in(tx.session, actor.chat.community_key)
    if len(others) >= MOST_OPEN:
        raise Refusal("There are {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN)
    if not is_admin and sum(other.director == actor.id for other in others) >= MOST_OPEN_OF_A_MEMBER:
        raise Refusal(
            "You direct {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN_OF_A_MEMBER
        )
    await register(tx, actor.profile)
    chat = replace(actor.chat, language=actor.chat.language or actor.profile.language or actor.profile.client_language)
    return await changes.add(tx, StoredTournament(0, tournament, name, terms, chat, place, actor.id, tx.now, schedule))


@action
async def join(tx: Transaction, actor: Actor, tournament_id: int) -> StoredTournament:
    await tx.lock_players(actor.id)
    old = await changes.take(tx, tournament_id)
    old.require_reader(actor)
    await register(tx, actor.profile)
    new, number = old.with_player(actor.id)
    return await changes.save(tx, old, new.holding(acts.join(new.tournament, number)))


@action
async def leave(tx: Transaction, actor: Actor, tournament_id: int, *, is_sure: bool) -> StoredTournament:
    """Once it has started this concedes, so nothing changes unless the actor `is_sure`."""
    old = await changes.take(tx, tournament_id)
    old.require_reader(actor)
    left = acts.leave(old.tournament, old.with_player(actor.id)[1])
    return await changes.save(tx, old, old.holding(left)) if is_sure or left.is_signing_up else old
