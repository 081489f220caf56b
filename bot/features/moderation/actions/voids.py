"""Voiding a result: it is taken back, and an open tournament that rests on it has its pairing played again."""

from typing import NamedTuple

from bot.core.consequences import digest, require_as_shown
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import Overruled, Overruling, StoredMatch
from bot.features.moderation.model import Effect, after_void, losers, may_void
from bot.features.rating.actions.taking_back import has_standing_result, is_of_past_season, take_back
from bot.features.tournament.actions import saving
from bot.features.tournament.actions.directing import announce_place_given_up, redraw_results
from bot.features.tournament.model.changes import overruled
from bot.features.tournament.model.consequences import Consequences, consequences_of
from bot.features.tournament.model.stored import StoredTournament, load
from storage import ratings, tournaments

from . import log
from .log import AdminAct


class Preview(NamedTuple):
    """What voiding a match would change."""

    match: StoredMatch
    changes: dict[int, float]
    """To each seat's rating. Empty if it was not rated."""
    is_of_past_season: bool
    effect: Effect
    stopped: list[StoredMatch]
    """The later matches of a bracket that would be stopped or set aside."""
    own_places: list[StoredTournament]
    """Its tournament, if the admin would give up their own place in it."""
    ended: list[StoredTournament]
    """Its tournament, if that would end at once."""
    in_tournament: Consequences | None = None

    @property
    def digest(self) -> str:
        return digest(sorted(self.changes.items()), self.is_of_past_season, self.effect, self.in_tournament)


async def preview(source: Store | Transaction, actor: Actor, match_id: int) -> Preview:
    """Return what a void would change, or refuse one that the actor may not make."""
    db, stored = source.reader, _voidable(await get_match(source, match_id), actor)
    changes: dict[int, float] = {}
    results = await ratings.results_of_all_games(db, match_id)
    is_past = bool(results) and await is_of_past_season(db, results[-1])
    for result in results:
        changes[result.seat] = changes.get(result.seat, 0) - result.change
    if (row := await tournaments.get_match(db, match_id)) is None:
        return Preview(stored, changes, is_past, Effect.NONE, [], [], [])
    before = await load(db, row.tournament_id)
    effect, after = after_void(before, match_id, actor.id)
    later = [each.match_id for each in overruled(before.tournament, after.tournament) if each.match_id != match_id]
    stopped = [await get_match(source, each) for each in later if each]
    foreseen = consequences_of(before.tournament, after.tournament, before.number_of(actor.id))
    own_places, ended = [after] * foreseen.gives_up, [after] * foreseen.ends
    return Preview(stored, changes, is_past, effect, stopped, own_places, ended, foreseen)


def _voidable(stored: StoredMatch, actor: Actor) -> StoredMatch:
    if actor.chat.private or stored.chat.community_key != actor.chat.community_key:
        raise Refusal("That match belongs to another chat.")
    if stored.taken_back:
        raise Refusal("That result has already been taken back.")
    if not has_standing_result(stored):
        raise Refusal("That match has no result to void.")
    if actor.id in losers(stored):
        raise Refusal("You cannot void your own loss. Ask another admin.")
    if not may_void(stored, actor.id):
        raise Refusal("A former player's loss cannot be voided, since it could be the admin's own.")
    return stored


@action
async def void(tx: Transaction, actor: Actor, match_id: int, shown: str) -> None:
    """Void a result, unless it would not do what was `shown`, which is the digest of the admin's `Preview`."""
    await tx.lock_players(actor.id, *(await get_match(tx, match_id)).players)
    _voidable(await get_match(tx, match_id), actor)
    row = await tournaments.get_match(tx.session, match_id)
    old = await saving.load_for_update(tx, row.tournament_id) if row else None
    require_as_shown(shown, (await preview(tx, actor, match_id)).digest)
    await take_back(tx, match_id, actor.chat, Overruling(Overruled.VOIDED, actor.id, actor.profile.name))
    await log.add(tx, actor, AdminAct.VOID, match_id=match_id)
    if old:
        new = after_void(old, match_id, actor.id)[1]
        await announce_place_given_up(tx, actor, old, new)
        await _reopen(tx, actor, old, new)


async def _reopen(tx: Transaction, actor: Actor, old: StoredTournament, new: StoredTournament) -> None:
    """Save a tournament without a voided result, and take back whatever in its bracket followed from that."""
    for each in overruled(old.tournament, new.tournament):
        await take_back(tx, each.match_id or 0, old.chat, Overruling(Overruled.SET_ASIDE, actor.id, actor.profile.name))
        await redraw_results(tx, old, each)
    await saving.save(tx, old, new)
