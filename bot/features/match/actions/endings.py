"""The ways to end a game or a match early, besides giving it up."""

from dataclasses import replace

from bot.core.consequences import digest, require_as_shown
from bot.core.people import Actor, Profile
from bot.core.restoring import on_restore
from bot.core.store import Store, Transaction
from bot.engine import Conceded, Declined, Ended, Refusal, Resigned
from bot.features.account.actions import on_forget
from bot.features.match.actions.saving import save_match, update_match
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Origin, StoredMatch, Timer, has_counted_games
from storage import matches

from . import views
from .turns import at_turn


async def answer_offer(
    store: Store, actor: Actor, match_id: int, turn: int, offerer: int, *, accept: bool
) -> StoredMatch:
    """Accept or decline a resignation. A seat offers once a turn, so the turn and the seat name the offer."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        offer = stored.match.game.offer
        if offer is None or offer.seat != offerer:
            raise Refusal("That offer is no longer open.")
        if seat == offerer:
            raise Refusal("Your opponent has to answer your offer.")
        return stored.after(Resigned(offerer, offer.value) if accept else Declined(seat))

    return await at_turn(store, actor, match_id, turn, act)


async def claim(store: Store, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    """Win the match from an opponent who was warned and whose time is up."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        if seat == stored.match.game.to_act:
            raise Refusal("It is your own time that has run out. Play now, before your opponent claims the match.")
        if stored.timer is not Timer.FORFEIT:
            raise Refusal("Your opponent still has time.")
        return stored.after(Conceded(1 - seat, timed_out=True))

    return await at_turn(store, actor, match_id, turn, act)


async def cancel_as_admin(store: Store, actor: Actor, match_id: int, shown: str) -> StoredMatch:
    """End a match of the actor's community, unrated. The caller has learned that the actor is an admin there."""

    def act(stored: StoredMatch) -> StoredMatch:
        require_cancellable(stored, actor)
        require_as_shown(shown, digest(has_counted_games(stored)))
        return stored.cancelled(EndReason.BY_ADMIN, store.uptime.now())

    return await update_match(store, match_id, actor, act)


def require_cancellable(stored: StoredMatch, actor: Actor) -> None:
    if actor.chat.private or stored.chat.community_key != actor.chat.community_key:
        raise Refusal("That match belongs to another chat.")
    if actor.id in stored.players:
        raise Refusal("You cannot cancel a match that you play in. Use /resign.")
    if stored.has_ended:
        raise Refusal("This match is over.")
    if stored.origin is Origin.ARRANGED:
        raise Refusal("That is a tournament's match. Award or replay it with Direct, under /tournament.")


async def next_game(store: Store, actor: Actor, match_id: int, game_number: int) -> StoredMatch:
    """Mark the actor as ready, and begin the next game if the opponent is too."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        _require_between_games(stored, game_number)
        if stored.snapshot.ready == seat:
            raise Refusal("You are ready. The next game begins when your opponent is too.")
        if stored.snapshot.ready is None and not stored.level:
            return replace(stored, snapshot=replace(stored.snapshot, ready=seat))
        return stored.with_next_game(store.dice)

    return await at_turn(store, actor, match_id, None, act)


async def end_session(store: Store, actor: Actor, match_id: int, game_number: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        _require_between_games(stored, game_number)
        return stored.after(Ended(seat))

    return await at_turn(store, actor, match_id, None, act)


def _require_between_games(stored: StoredMatch, game_number: int) -> None:
    if stored.between_games and stored.match.number == game_number:
        return
    if stored.match.money:
        raise Refusal("The next game has begun. The session can be ended when it is over.")
    raise Refusal("The next game has begun.")


@on_forget.add(10)
async def end_matches_of(tx: Transaction, profile: Profile) -> None:
    """Concede a player's live matches, and close their challenges."""
    for stored in readable(await matches.open_or_inviting(tx.session, profile.id, profile.username)):
        if stored.is_live:
            await save_match(tx, stored, stored.conceded(stored.seat_of(profile.id), tx.dice))
        elif stored.is_waiting:
            why = EndReason.WITHDRAWN if profile.id in stored.players else EndReason.DECLINED
            await save_match(tx, stored, stored.cancelled(why, tx.now))


@on_restore.add()
async def withdraw_restored_challenges(tx: Transaction) -> None:
    """Close all that waits. Each may have become a match since, whose buttons and dice must not serve another."""
    for stored in readable(await matches.waiting(tx.session)):
        await save_match(tx, stored, stored.cancelled(EndReason.RESTORED, tx.now))
        for view in await views.of_match(tx.session, stored.id):
            await views.repost(tx, view)  # An edit would leave that match's picture.
