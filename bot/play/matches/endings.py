"""The ways to end a game or a match before its last checker is off."""

from bot.engine import Conceded, Declined, Offered, Refusal, Resigned

from ..people import Actor
from ..store import Store
from .stored import Duty, Origin, Remark, StoredMatch
from .turns import at_turn


async def resign(store: Store, actor: Actor, match_id: int, game_number: int, stake: int, value: int) -> StoredMatch:
    """Give up a game: at once at the largest value still possible, else as an offer.

    `stake` is the cube as the button showed it, so that nobody resigns for more than they read.
    """

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        match = stored.match
        if stored.between_games:
            raise Refusal("This game is over.")
        if (match.number, match.game.cube.value) != (game_number, stake) or value not in match.resignations(seat):
            raise Refusal("The game has moved on since that menu. Send /resign again.")
        return stored.after((Resigned if value == match.resignations(seat)[-1] else Offered)(seat, value))

    return await at_turn(store, actor, match_id, None, act)


async def answer_offer(
    store: Store, actor: Actor, match_id: int, turn: int, offerer: int, *, accept: bool
) -> StoredMatch:
    """A seat offers once a turn, so the turn and the seat name the offer."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        offer = stored.match.game.offer
        if offer is None or offer.seat != offerer:
            raise Refusal("That offer is no longer open.")
        if seat == offerer:
            raise Refusal("Your opponent has to answer your offer.")
        return stored.after(Resigned(offerer, offer.value) if accept else Declined(seat))

    return await at_turn(store, actor, match_id, turn, act)


async def concede(store: Store, actor: Actor, match_id: int) -> StoredMatch:
    return await at_turn(store, actor, match_id, None, lambda stored, seat: stored.conceded(seat, store.dice))


async def claim(store: Store, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    """Win the match from an opponent who was warned and whose time is up."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        if seat == stored.match.game.to_act:
            raise Refusal("It is your own time that has run out. Play now, before your opponent claims the match.")
        if stored.duty is not Duty.FORFEIT:
            raise Refusal("Your opponent still has time.")
        return stored.after(Conceded(1 - seat, timed_out=True))

    return await at_turn(store, actor, match_id, turn, act)


async def cancel_as_admin(store: Store, actor: Actor, match_id: int) -> StoredMatch:
    """End a match of the actor's community, unrated. The caller has learned that the actor is an admin there."""

    def act(stored: StoredMatch) -> StoredMatch:
        require_cancellable(stored, actor)
        return stored.cancelled(Remark.BY_ADMIN, store.uptime.now())

    return await store.change(match_id, actor, act)


def require_cancellable(stored: StoredMatch, actor: Actor) -> None:
    if actor.chat.private or stored.chat.community_key != actor.chat.community_key:
        raise Refusal("That match belongs to another chat.")
    if actor.id in stored.players:
        raise Refusal("You cannot cancel a match that you play in. Use /resign.")
    if stored.has_ended:
        raise Refusal("This match is over.")
    if stored.origin is Origin.ARRANGED:
        raise Refusal("That is a tournament's match. Award or replay it with Direct, under /tournament.")
