"""A director's acts on a stored tournament. Each is logged in its chat."""

from dataclasses import replace

from bot.core.people import Actor
from bot.core.store import Transaction, action
from bot.engine import Refusal
from bot.features.club.actions import correct_line, require_unbanned
from bot.features.lobby.actions import blocks
from bot.features.match.actions.saving import announce_match, get_match, save_match
from bot.features.match.model.stored import Overruled, Overruling
from bot.features.rating.actions.taking_back import take_back
from bot.features.tournament.model import own_place, progress
from bot.features.tournament.model.changes import Act, DirectorAction, after_act, overruled, require_asking
from bot.features.tournament.model.consequences import consequences_of_act
from bot.features.tournament.model.stored import StoredTournament, load
from bot.features.tournament.model.tournament import Pairing
from bot.messaging import notices
from storage import accounts, tournaments

from . import deadlines, saving
from .queries import ratings_of

LOG = "tournament-log"
"""The kind of notice that announces a director's act."""
GAVE_UP = "tournament-gave-up"


@action
async def start(
    tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool, is_sure: bool
) -> StoredTournament:
    """Start with everyone who has joined, checked in or not. A set start is overridden only if the actor `is_sure`."""
    old = await saving.load_for_update(tx, tournament_id)
    old.require_director(actor, is_admin)
    await require_unbanned(tx, old.chat, actor.id)
    started = progress.started(old.tournament, await ratings_of(tx.session, old), tx.now)
    return old if old.schedule and not is_sure else await saving.save(tx, old, old.with_tournament(started))


@action
async def direct(
    tx: Transaction, actor: Actor, tournament_id: int, acts_seen: int, act: Act, *, is_admin: bool, shown: str | None
) -> StoredTournament:
    """Carry out a confirmed act, unless a director has acted since its question, or it is no longer as `shown`."""
    await tx.lock_players(act.player)
    old = await _directed(tx, actor, tournament_id, is_admin=is_admin)
    if old.acts != acts_seen:
        raise Refusal("That is done already, or a director has changed something since. Look again with Direct.")
    consequences_of_act(old, actor.id, act).require_agreed(shown)
    return await _carry_out(tx, actor, old, act)


@action
async def answer_request(
    tx: Transaction, actor: Actor, tournament_id: int, entrant: int, kind: DirectorAction, *, is_admin: bool
) -> None:
    """Add or decline someone who asks to be admitted. Either can be put right, so neither asks first."""
    await tx.lock_players(*(await load(tx.session, tournament_id)).players[entrant : entrant + 1])
    old = await _directed(tx, actor, tournament_id, is_admin=is_admin)
    require_asking(old.tournament, entrant)
    await _carry_out(tx, actor, old, Act(kind, entrant=entrant, player=old.players[entrant] or ""))


async def _directed(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> StoredTournament:
    stored = await saving.load_as_director(tx, actor, tournament_id, is_admin=is_admin)
    progress.require_open(stored.tournament)
    return stored


async def _carry_out(tx: Transaction, actor: Actor, old: StoredTournament, act: Act) -> StoredTournament:
    """Do an act, and announce it."""
    if act.kind is DirectorAction.ADD and not await accounts.get(tx.session, act.player):
        raise Refusal("I no longer know that player.")
    if act.kind is DirectorAction.ADD:
        await blocks.require_unblocked(tx.session, actor.id, act.player)
    new, own = after_act(old, actor.id, act), old.number_of(actor.id)
    if act.kind is DirectorAction.EXTEND:
        await deadlines.extend(tx, old, own)
    pairing = old.tournament.pairing(act.pairing)
    detail = {
        "deed": act.kind,
        "director": actor.id,
        "by": actor.profile.name,
        "entrant": new.number_of(act.player) if act.kind is DirectorAction.ADD else act.entrant,
        "entrants": pairing.present if pairing else (),
        "division": act.pairing,
        "running": old.tournament.is_running,
    }
    await notices.post(tx, LOG, old.id, old.chat, detail=detail)
    await announce_place_given_up(tx, actor, old, new)
    if pairing and act.kind in (DirectorAction.AWARD, DirectorAction.REPLAY):
        await saving.tell_pair(tx, LOG, old, pairing, detail)
        await _overrule_again(tx, pairing, _overruling(actor, act, pairing))
        await redraw_results(tx, old, pairing)
    for each in overruled(old.tournament, new.tournament):
        await take_back(tx, each.match_id or 0, old.chat, _overruling(actor, act, each))
        await redraw_results(tx, old, each)
    if act.kind is DirectorAction.CANCEL:
        await _concede_own_match(tx, old, actor)
    return await saving.save(tx, old, new)


async def announce_place_given_up(tx: Transaction, actor: Actor, old: StoredTournament, new: StoredTournament) -> None:
    """Tell a tournament's chat if this step costs the actor their place."""
    if own_place.is_given_up(old.tournament, new.tournament, own := old.number_of(actor.id)):
        await notices.post(tx, GAVE_UP, old.id, old.chat, detail={"entrants": [own]})


def _overruling(actor: Actor, act: Act, pairing: Pairing) -> Overruling:
    """Return what an award or a replay does to the result of a pairing: its own, or one that followed from it."""
    if pairing.number != act.pairing:
        return Overruling(Overruled.SET_ASIDE, actor.id, actor.profile.name)
    if act.kind is DirectorAction.AWARD:
        return Overruling(Overruled.AWARDED, actor.id, actor.profile.name, pairing.entrants.index(act.entrant))
    return Overruling(Overruled.REPLAYED, actor.id, actor.profile.name)


async def _overrule_again(tx: Transaction, pairing: Pairing, overruling: Overruling) -> None:
    """Put the latest ruling on a result that an award has already taken back."""
    if pairing.awarded and pairing.match_id and (match := await get_match(tx, pairing.match_id)).taken_back:
        await save_match(tx, match, replace(match, overruling=overruling))
        await correct_line(tx, match.id)


async def refresh_web_boards(tx: Transaction, stored: StoredTournament, pairing: Pairing) -> None:
    """Have the open boards of a pairing's earlier matches show what has become of it."""
    for match_id in await tournaments.attempts(tx.session, stored.id, pairing.number):
        announce_match(tx, await get_match(tx, match_id))


async def redraw_results(tx: Transaction, stored: StoredTournament, pairing: Pairing) -> None:
    """Give a pairing's ended matches a new version, so that every board of theirs shows the latest ruling."""
    for match_id in await tournaments.attempts(tx.session, stored.id, pairing.number):
        if (match := await get_match(tx, match_id)).has_ended:
            await save_match(tx, match, match)


async def _concede_own_match(tx: Transaction, stored: StoredTournament, actor: Actor) -> None:
    """Concede the match of a director who cancels, so that cancelling is no way out of a loss."""
    for pairing in stored.tournament.playing:
        if pairing.match_id and stored.number_of(actor.id) in pairing.present:
            match = await get_match(tx, pairing.match_id)
            if match.is_live:
                await save_match(tx, match, match.conceded(match.seat_of(actor.id), tx.dice))
