"""Opening a sign-up, joining it and leaving it."""

from dataclasses import replace

from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Transaction, action
from bot.engine import Refusal
from bot.features.club import actions as club_actions
from bot.features.match.actions.saving import change_match
from bot.features.match.model.stored import Place
from bot.features.tournament.model import changes, progress
from bot.features.tournament.model.options import Options
from bot.features.tournament.model.progress import verdict_of
from bot.features.tournament.model.stored import StoredTournament
from storage import tournaments

from . import saving

MOST_OPEN = 5
"""In one community."""
MOST_OPEN_OF_A_MEMBER = 3


@action
async def announce(
    tx: Transaction, actor: Actor, options: Options, place: Place, *, is_admin: bool
) -> StoredTournament:
    return await post_sign_up(tx, actor, options, place, is_admin=is_admin)


async def post_sign_up(
    tx: Transaction, actor: Actor, options: Options, place: Place, *, is_admin: bool
) -> StoredTournament:
    """Post a sign-up in the actor's chat, with the actor as its director."""
    options.check(tx.now)
    await require_may_open(tx, actor, is_admin=is_admin)
    await register(tx, actor.profile)
    chat = replace(actor.chat, language=actor.chat.language or actor.profile.language or actor.profile.client_language)
    return await saving.add(tx, StoredTournament.new(options, chat, place, actor.id, tx.now))


async def require_may_open(tx: Transaction, actor: Actor, *, is_admin: bool) -> None:
    """Refuse where the club's settings or the limits allow the actor no further tournament."""
    await tx.lock_players(actor.id)
    await tx.session.lock(actor.chat.community_key)
    await club_actions.require_for_play(tx.session, actor.chat)
    if not is_admin:
        await club_actions.require_director(tx.session, actor)
    others = await tournaments.open_in(tx.session, actor.chat.community_key)
    if len(others) >= MOST_OPEN:
        raise Refusal("There are {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN)
    if not is_admin and sum(other.director == actor.id for other in others) >= MOST_OPEN_OF_A_MEMBER:
        raise Refusal(
            "You direct {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN_OF_A_MEMBER
        )


@action
async def join(tx: Transaction, actor: Actor, tournament_id: int) -> StoredTournament:
    await tx.lock_players(actor.id)
    old = await saving.take(tx, tournament_id)
    old.require_reader(actor)
    await register(tx, actor.profile)
    new, number = old.with_player(actor.id)
    return await saving.save(tx, old, new.holding(changes.join(new.tournament, number)))


@action
async def leave(tx: Transaction, actor: Actor, tournament_id: int, *, is_sure: bool) -> StoredTournament:
    """Once it has started this concedes, so nothing changes unless the actor `is_sure`."""
    old = await saving.take(tx, tournament_id)
    old.require_reader(actor)
    number = old.with_player(actor.id)[1]
    left = changes.leave(old.tournament, number)
    if not (is_sure or left.is_signing_up):
        return old
    pairing = left.next_pairing(number)
    if pairing and pairing.match_id:
        seat = pairing.entrants.index(number)
        conceded = await change_match(tx, pairing.match_id, lambda match: match.conceded(seat, tx.dice))
        left = progress.with_concession(left, pairing, verdict_of(conceded))
    return await saving.save(tx, old, old.holding(left))
