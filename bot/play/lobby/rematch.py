"""Playing the same opponent again, on the same terms."""

from bot.computer import Computer
from bot.engine import Refusal

from ..matches import views
from ..matches.finding import open_of
from ..matches.lesson import Lesson
from ..matches.stored import Origin, Place, Status, StoredMatch
from ..people import Actor, Chat, PrivateChats
from ..store import Store, Transaction, action
from .challenges import Invitee, addressed, may_accept, post_challenge, seat_computer, take_up
from .invitations import wait_in_private
from .seating import drafted
from .terms import Terms


async def rematch(
    store: Store, computer: Computer, private_chat: PrivateChats, actor: Actor, match_id: int
) -> StoredMatch:
    """A new challenge. If the opponent has already made that one, this accepts it."""
    old = await store.load(match_id)
    seat = 1 - old.seat_of(actor.id)
    if old.status is not Status.FINISHED:
        raise Refusal("Finish this match first.")
    if old.level:
        if refusal := await computer.unavailable(old.match.variant):
            raise refusal
        return await _against_computer(store, actor, old)
    opponent = old.players[seat]
    if opponent is None:
        raise Refusal("Your opponent is no longer here. Start a new match with /play.")
    theirs = await private_chat(opponent) if actor.chat.private else None
    return await _against_person(
        store,
        actor,
        old,
        Invitee(opponent, old.names[seat], (old.series[1 - seat], old.series[seat])),
        theirs,
    )


@action
async def _against_computer(tx: Transaction, actor: Actor, old: StoredMatch) -> StoredMatch:
    assert old.level
    tx.announce(old)
    return await seat_computer(
        tx, actor, Terms.of(old), old.level, old.series, old.lesson and Lesson(old.lesson.taught)
    )


@action
async def _against_person(
    tx: Transaction, actor: Actor, old: StoredMatch, opponent: Invitee, theirs: Chat | None
) -> StoredMatch:
    terms = Terms.of(old)
    tx.announce(old)  # Its web boards show the offer.
    await tx.lock_players(actor.id, opponent.key)
    for stored in await open_of(tx.session, opponent.key):
        if stored.is_waiting and stored.invited == actor.id and may_accept(stored, actor):
            return await take_up(tx, actor, stored, terms)
    if not actor.chat.private:
        return await post_challenge(tx, actor, terms, opponent)
    if theirs is None:
        raise Refusal("Your opponent does not take my private messages.")
    for stored in await open_of(tx.session, actor.id):
        if stored.is_waiting and (stored.origin, stored.invited) == (Origin.INVITATION, opponent.key):
            raise Refusal("Your opponent has your challenge already.")
    draft = drafted(tx, Origin.INVITATION, Place.PRIVATE, terms, actor.chat, actor.profile)
    stored = await wait_in_private(tx, actor, addressed(draft, opponent))
    await views.add(tx, stored, theirs, seat=1, alert=1)
    return stored


async def rematch_of(store: Store, old: StoredMatch) -> StoredMatch | None:
    """The challenge or the match that these same two have begun since."""
    for player in filter(None, old.players):
        for stored in await open_of(store.db.reader, player):
            same_two = {stored.players[0], stored.players[1] or stored.invited} == set(old.players)
            if (
                same_two
                and stored.level == old.level
                and stored.id > old.id
                and stored.created_at >= (old.ended_at or 0)
            ):
                return stored
    return None
