"""A director's acts on a stored tournament. Each is logged in its chat."""

from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.core.people import Actor
from bot.core.store import Transaction, action
from bot.engine import Refusal
from bot.features.lobby.actions import blocks
from bot.features.match.actions.saving import get_match, save_match
from bot.features.rating.actions.taking_back import take_back
from bot.features.rating.model import START
from bot.features.tournament.model import changes, progress
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Pairing, Stage, Tournament
from bot.messaging import notices
from storage import players, tournaments

from . import deadlines, saving

LOG = "tournament-log"
"""The kind of notice that announces a director's act."""


class DirectorAction(StrEnum):
    ADD = "add"
    DROP = "drop"
    EXTEND = "extend"
    AWARD = "award"
    REPLAY = "replay"
    CANCEL = "cancel"


class Act(NamedTuple):
    kind: DirectorAction
    pairing: int = 0
    """To award or replay."""
    entrant: int = 0
    """To drop, or to award it to."""
    player: str = ""
    """To add."""


@action
async def start(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> StoredTournament:
    """With everyone who has joined, whether or not they have checked in."""
    old = await saving.load_for_update(tx, tournament_id)
    old.require_director(actor, is_admin)
    return await saving.save(tx, old, old.with_tournament(progress.started(old.tournament, await ratings_of(tx, old))))


async def ratings_of(tx: Transaction, stored: StoredTournament) -> dict[int, float]:
    rated = await tournaments.ratings(tx.session, stored.id, stored.chat.community_key, stored.terms.variant.name)
    return dict.fromkeys(range(len(stored.players)), START) | rated


def after(stored: StoredTournament, director: str, act: Act) -> StoredTournament:
    """What an act would make of a tournament, so that a refusal can come before the question."""
    tournament, by = stored.tournament, stored.number_of(director)
    match act.kind:
        case DirectorAction.ADD:
            stored, number = stored.with_player(act.player)
            tournament = changes.add(tournament, number)
        case DirectorAction.DROP:
            tournament = changes.drop(tournament, act.entrant, by)
        case DirectorAction.AWARD:
            tournament = changes.award(tournament, act.pairing, act.entrant, by)
        case DirectorAction.REPLAY:
            tournament = changes.replay(tournament, act.pairing, by)
        case DirectorAction.CANCEL:
            tournament = changes.cancel(tournament)
        case DirectorAction.EXTEND:
            stored = _extended(stored)
    return replace(stored, tournament=tournament, acts=stored.acts + 1)


@action
async def direct(
    tx: Transaction, actor: Actor, tournament_id: int, acts_seen: int, act: Act, *, is_admin: bool
) -> StoredTournament:
    await tx.lock_players(act.player)
    old = await saving.load_for_update(tx, tournament_id)
    old.require_director(actor, is_admin)
    progress.require_open(old.tournament)
    if old.acts != acts_seen:
        raise Refusal("That is done already, or a director has changed something since. Look again with Direct.")
    if act.kind is DirectorAction.ADD and not await players.get(tx.session, act.player):
        raise Refusal("I no longer know that player.")
    if act.kind is DirectorAction.ADD:
        await blocks.require_unblocked(tx.session, actor.id, act.player)
    new = after(old, actor.id, act)
    if act.kind is DirectorAction.EXTEND:
        await deadlines.extend(tx, old)
    pairing = old.tournament.pairing(act.pairing)
    detail = {
        "deed": act.kind,
        "director": actor.id,
        "by": actor.profile.name,
        "entrant": new.number_of(act.player) if act.kind is DirectorAction.ADD else act.entrant,
        "entrants": pairing.present if pairing else (),
        "running": old.tournament.is_running,
    }
    await notices.post(tx, LOG, old.id, old.chat, detail=detail)
    if pairing and act.kind in (DirectorAction.AWARD, DirectorAction.REPLAY):
        await saving.tell_pair(tx, LOG, old, pairing, detail)
    for each in overruled(old.tournament, new.tournament):
        await take_back(tx, each.match_id or 0, old.chat)
    if act.kind is DirectorAction.CANCEL:
        await _concede_own_match(tx, old, actor)
    return await saving.save(tx, old, new)


def overruled(before: Tournament, after: Tournament) -> list[Pairing]:
    """Return the pairings whose matches an act sets aside. Cancelling leaves every result standing."""
    if after.stage is Stage.CANCELLED:
        return []
    standing = {each.match_id for each in after.pairings if not each.awarded}
    return [each for each in before.pairings if each.match_id and not each.awarded and each.match_id not in standing]


async def _concede_own_match(tx: Transaction, stored: StoredTournament, actor: Actor) -> None:
    """Cancelling must be no way out of a loss."""
    for pairing in stored.tournament.playing:
        if pairing.match_id and stored.number_of(actor.id) in pairing.present:
            match = await get_match(tx, pairing.match_id)
            if match.is_live:
                await save_match(tx, match, match.conceded(match.seat_of(actor.id), tx.dice))


def _extended(stored: StoredTournament) -> StoredTournament:
    progress.require_open(stored.tournament)
    if stored.tournament.playing:
        return stored
    if stored.tournament.is_running or stored.schedule is None:
        raise Refusal("There is no set start and no match in progress, so there is nothing to extend.")
    return replace(stored, schedule=stored.schedule._replace(delay=stored.schedule.delay + stored.timing.extension))
