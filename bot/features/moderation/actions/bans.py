"""Banning a member from a community's games, and lifting a ban.

A match in progress is played to its end. To stop it would spare one player a loss, whichever way it was ruled.
"""

from typing import NamedTuple

from bot.core.cleanup import on_cleanup
from bot.core.clocks import HOUR
from bot.core.consequences import digest, require_as_shown
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import stored_profile
from bot.core.store import Store, Transaction, action
from bot.engine import Ended, Refusal
from bot.features.club.actions import banned_among
from bot.features.match.actions import views
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import Change, get_match, on_match_change, save_match
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Origin, StoredMatch
from bot.features.moderation import model
from bot.features.tournament.actions import queries, saving
from bot.features.tournament.actions.bans import is_still_in
from bot.features.tournament.actions.directing import announce_place_given_up
from bot.features.tournament.model import changes, round_robin
from bot.features.tournament.model.stored import StoredTournament, from_row
from storage import Session, accounts, matches, moderation, tournaments
from storage.moderation import Ban as Ban

from . import log
from .log import AdminAct

MOST_BANS = 200
"""In force in one community."""

_END_WORK = "ban-end"


class Preview(NamedTuple):
    """What banning a member would change."""

    present: Ban | None
    """The ban that it would replace."""
    live_matches: int
    may_cancel: bool
    """Whether /games lets this admin cancel one of those."""
    tournaments: int
    """How many they would be withdrawn from."""
    leaves_a_table: bool
    """Whether their results would leave the table of one of those."""
    own_places: list[StoredTournament]
    """Those in which the admin would give up their own place."""
    ended: list[StoredTournament]
    """Those that it would end at once."""

    @property
    def digest(self) -> str:
        events = ([each.id for each in held] for held in (self.own_places, self.ended))
        return digest(self.live_matches, self.tournaments, self.leaves_a_table, *events)


async def preview(source: Store | Transaction, actor: Actor, player: str, now: float) -> Preview:
    """Return what a ban would change, or refuse one that the actor may not give."""
    db, community = source.reader, actor.chat.community_key
    _require_other(actor, player)
    held = [await from_row(db, row) for row in await tournaments.open_of(db, player) if row.community == community]
    own_places = [each for each in held if model.before_ban(each, player, actor.id) != each]
    ended = [each for each in held if model.is_ended_by_ban(each, player, actor.id)]
    live = [each for each in await open_of(db, player) if each.is_live and each.chat.community_key == community]
    held = [each for each in held if is_still_in(each.tournament, each.number_of(player))]
    return Preview(
        await moderation.ban_of(db, community, player, now),
        len(live),
        any(each.origin is not Origin.ARRANGED and actor.id not in each.players for each in live),
        len(held),
        any(round_robin.would_be_struck(each.tournament, each.number_of(player)) for each in held),
        own_places,
        ended,
    )


@action
async def ban(tx: Transaction, actor: Actor, player: str, hours: int, replacing: int, shown: str) -> None:
    """Ban a member for so many hours, or with 0 for good.

    `replacing` is the ban that the admin was shown, or 0. `shown` is the digest of their `Preview`.
    """
    db, community = tx.session, actor.chat.community_key
    _require_other(actor, player)
    await tx.lock_players(actor.id, player)
    await db.lock(f"bans:{community}")
    present = await moderation.ban_of(db, community, player, tx.now)
    if (present.id if present else 0) != replacing:
        raise Refusal("That is done already, or this player's ban has changed since. Look again with /ban.")
    if not present and len(await moderation.bans_in(db, community, tx.now)) >= MOST_BANS:
        raise Refusal("{most} players are banned here, which is the limit. Lift a ban first.", most=MOST_BANS)
    # Before the ban is stored, since from then on loading a tournament withdraws them.
    rows = [row for row in await tournaments.open_of(db, player) if row.community == community]
    held = [await saving.load_for_update(tx, row.id) for row in rows]
    require_as_shown(shown, (await preview(tx, actor, player, tx.now)).digest)
    for old in held:
        await _prepare_tournament(tx, actor, old, player)

    # They may have been forgotten since the question.
    profile, until = await accounts.get(db, player), tx.now + hours * HOUR if hours else None
    await moderation.remove_bans(db, community, player)
    added = await moderation.add_ban(db, Ban(0, community, player if profile else db.secret.pseudonym(player), until))
    if present:
        await tx.withdraw(Job(_END_WORK, present.id))
    if hours:
        await tx.make_due(Job(_END_WORK, added.id), tx.uptime + hours * HOUR + 1)
    entry = await log.add(tx, actor, AdminAct.BAN, player=player if profile else None, until=until)
    await log.announce(tx, actor, entry)
    if profile:
        await _close_challenges(tx, actor.chat, profile)
    for stored in await open_of(db, player):
        if stored.chat.community_key == community:
            await _end_session(tx, stored)


def _require_other(actor: Actor, player: str) -> None:
    if player == actor.id:
        raise Refusal("You cannot ban yourself, or change your own ban.")


async def _prepare_tournament(tx: Transaction, actor: Actor, old: StoredTournament, player: str) -> None:
    """Wake a tournament that is to withdraw a player, and take the admin out of it if that costs them their place."""
    new = model.before_ban(old, player, actor.id)
    await announce_place_given_up(tx, actor, old, new)
    await saving.save(tx, old, new)
    await saving.wake(tx, old.id)


async def _close_challenges(tx: Transaction, chat: Chat, profile: Profile) -> None:
    """Close the challenges and invitations, by a player or for them, that are shown in a community."""
    for stored in readable(await matches.open_or_inviting(tx.session, profile.id, profile.username)):
        if stored.is_waiting and chat.community_key in await _communities_showing(tx.session, stored):
            await save_match(tx, stored, stored.cancelled(EndReason.WITHDRAWN, tx.now))


async def _communities_showing(db: Session, stored: StoredMatch) -> set[str]:
    return {stored.chat.community_key, *(view.community for view in await views.of_match(db, stored.id))}


@on_match_change.add(95)
async def end_session_after_game(tx: Transaction, change: Change) -> None:
    """Give a banned player's money session no further game. It comes last, so that the game has been rated."""
    if change.decides and change.new.match.money:
        await _end_session(tx, await get_match(tx, change.new.id))


async def _end_session(tx: Transaction, stored: StoredMatch) -> None:
    """End a money session that is between games, if one of its players is banned."""
    if stored.match.money and stored.between_games and (banned := await banned_among(tx, stored.chat, stored.players)):
        await save_match(tx, stored, stored.after(Ended(stored.seat_of(min(banned)))))


async def in_force(store: Store, community: str) -> list[Ban]:
    return await moderation.bans_in(store.reader, community, store.uptime.now())


async def with_names(store: Store, bans: list[Ban]) -> list[tuple[Ban, Profile | None]]:
    return [(each, await stored_profile(store, each.player)) for each in bans]


async def liftable(db: Session, actor: Actor, ban_id: int, now: float) -> Ban:
    """Return a ban that the actor may lift, or refuse with the reason."""
    found = await moderation.get_ban(db, ban_id)
    if found is None or found.community != actor.chat.community_key or (found.until and found.until <= now):
        raise Refusal("That ban has been lifted or changed, or has run out. Look again with /ban.")
    if found == await moderation.ban_of(db, found.community, actor.id, now):
        raise Refusal("You cannot ban yourself, or change your own ban.")
    return found


@action
async def lift(tx: Transaction, actor: Actor, ban_id: int) -> None:
    """End a ban. What was forfeited meanwhile stays so."""
    db = tx.session
    await tx.lock_players(actor.id, (await liftable(db, actor, ban_id, tx.now)).player)
    await db.lock(f"bans:{actor.chat.community_key}")
    found = await liftable(db, actor, ban_id, tx.now)
    await moderation.remove_bans(db, found.community, found.player)
    player = found.player if await accounts.get(db, found.player) else None
    await log.announce(tx, actor, await log.add(tx, actor, AdminAct.LIFT, player=player))
    await tx.withdraw(Job(_END_WORK, found.id))
    await _call_back(tx, found.community, found.player)


@job_handler(_END_WORK)
async def end_on_time(lease: Lease, *, store: Store) -> None:
    await store.run(None, end_expired_bans)


@on_cleanup.add()
async def end_expired_bans(tx: Transaction) -> None:
    """Drop the bans that have run out. A ban's own job is due by uptime, so after an outage the cleanup comes first."""
    for community, player in await moderation.drop_expired_bans(tx.session, tx.now):
        await _call_back(tx, community, player)


async def _call_back(tx: Transaction, community: str, player: str) -> None:
    """Tell a player whose ban is over of each tournament to which they can come back."""
    for stored in await queries.open_of(tx, player):
        entrant = stored.players.index(player)
        if stored.chat.community_key == community and changes.may_come_back(stored.tournament, entrant):
            await saving.call_entrants(tx, stored, saving.BAN_OVER, [entrant])
