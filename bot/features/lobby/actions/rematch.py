"""Playing the same opponent again, on the same terms."""

from dataclasses import replace

from bot.computer import Computer
from bot.core.guests import is_guest
from bot.core.people import Actor, Chat, PrivateChats
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.match.actions import views
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import (
    Change,
    NoSuchMatch,
    announce_match,
    get_match,
    on_match_change,
    save_match,
)
from bot.features.match.model.lesson import Lesson
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Origin, Place, Status, StoredMatch
from bot.features.match.model.terms import Terms
from storage import Session, matches

from .cards import Reach, begin_on_card
from .challenges import (
    Invitee,
    may_accept,
    post_challenge,
    seat_computer,
    seat_opponent,
    turn_down,
    with_invitee,
    with_series,
)
from .invitations import wait_in_private
from .seating import MOST_OPEN, new_draft


async def rematch(
    store: Store,
    computer: Computer,
    private_chat: PrivateChats,
    actor: Actor,
    match_id: int,
    reach: Reach | None = None,
) -> StoredMatch:
    """Offer a rematch, or accept the opponent's offer of one. Against the computer it starts at once.

    Accepting one that is on a card takes a `reach`, and without it raises WouldBegin.
    """
    old = await get_match(store, match_id)
    old.seat_of(actor.id)  # Refuses anyone else.
    if old.status is not Status.FINISHED:
        raise Refusal("Finish this match first.")
    if actor.chat.is_visited and not old.chat.is_same(actor.chat):
        raise Refusal("That match belongs to another chat.")
    if old.level:
        if refusal := await computer.unavailable(old.match.variant):
            raise refusal
        return await _against_computer(store, actor, old)
    pressed, old = old, await _latest_of_series(store.db.reader, old)
    seat = 1 - old.seat_of(actor.id)
    opponent = old.players[seat]
    if opponent is None:
        raise Refusal("Your opponent is no longer here. Start a new match with /play.")
    theirs = await private_chat(opponent) if actor.chat.private else None
    invitee = Invitee(opponent, old.names[seat], (old.series[1 - seat], old.series[seat]))
    return await _against_person(store, actor, pressed, old, invitee, theirs, reach)


@action
async def _against_computer(tx: Transaction, actor: Actor, old: StoredMatch) -> StoredMatch:
    assert old.level
    announce_match(tx, old)
    return await seat_computer(
        tx, actor, Terms.of(old), old.level, old.series, old.lesson and Lesson(old.lesson.taught)
    )


@action
async def _against_person(
    tx: Transaction,
    actor: Actor,
    pressed: StoredMatch,
    old: StoredMatch,
    opponent: Invitee,
    theirs: Chat | None,
    reach: Reach | None,
) -> StoredMatch:
    """Accept the opponent's waiting rematch, or else challenge them. `theirs` is their private chat, if needed."""
    terms = Terms.of(old)
    for result in {pressed.id: pressed, old.id: old}.values():
        announce_match(tx, result)  # Its web boards show the offer.
    await tx.lock_players(actor.id, opponent.key)
    for stored in await open_of(tx.session, opponent.key):
        if not (stored.is_waiting and stored.invited == actor.id):
            continue
        if Terms.of(stored) != terms:
            if _is_rematch(stored, old):
                raise Refusal("Your opponent asks for a rematch on other terms. Accept or decline that first.")
            continue
        if _is_rematch(stored, old):
            # It may have been asked for under another copy of the result, and is played where it was posted.
            return await _accept(tx, replace(actor, chat=stored.chat), stored, reach)
        if may_accept(stored, actor):
            return await _accept(
                tx, actor, await save_match(tx, stored, with_series(stored, opponent.series[::-1])), reach
            )
    for stored in await open_of(tx.session, actor.id):
        is_elsewhere = stored.place is Place.PRIVATE or not stored.chat.is_same(actor.chat)
        if (is_elsewhere or (stored.is_live and stored.chat.is_visited)) and _is_rematch(stored, old):
            if stored.is_live and actor.chat.is_visited:  # Not everyone in such a chat has the bot's commands.
                raise Refusal("The rematch has already begun.")
            if stored.is_live:
                raise Refusal("The rematch has already begun. Find it with /games.")
            raise Refusal("Your opponent has your challenge already.")
    if actor.chat.is_visited and not actor.chat.card:
        actor = replace(actor, chat=await _with_card(tx, actor.chat, old))
    if not actor.chat.private:
        return await post_challenge(tx, actor, terms, opponent)
    if theirs is None and not is_guest(opponent.key):
        raise Refusal("Your opponent does not take my private messages.")
    for stored in await open_of(tx.session, actor.id):
        if stored.is_waiting and (stored.origin, stored.invited) == (Origin.INVITATION, opponent.key):
            raise Refusal("Your opponent has your challenge already.")
    draft = new_draft(tx, Origin.INVITATION, Place.PRIVATE, terms, actor.chat, actor.profile)
    stored = await wait_in_private(tx, actor, with_invitee(draft, opponent))
    if theirs:
        await views.add(tx, stored, theirs, seat=1, alert=1)
    return stored


async def _accept(tx: Transaction, actor: Actor, waiting: StoredMatch, reach: Reach | None) -> StoredMatch:
    if waiting.chat.is_visited:
        return await begin_on_card(tx, actor, waiting, Terms.of(waiting), reach)
    return await seat_opponent(tx, actor, waiting, Terms.of(waiting))


async def _with_card(tx: Transaction, chat: Chat, old: StoredMatch) -> Chat:
    """Return the chat with the card that shows this result, or a later one of the same two, if any does."""
    for view in sorted(await matches.views_in(tx.session, chat.key), key=lambda view: view.match_id):
        if view.message and view.match_id >= old.id:
            shown = await get_match(tx, view.match_id)
            if shown.has_ended and set(shown.players) == set(old.players):
                return replace(chat, card=view.message)
    return chat


@on_match_change.add(85)
async def give_card_back(tx: Transaction, change: Change) -> None:
    """Have the card of a rematch that was declined, withdrawn or left to lapse show the result that it replaced."""
    offer = change.old
    if not (change.ends and offer and offer.is_waiting and offer.chat.is_visited and offer.players[0]):
        return
    cards = [view.message for view in await views.of_match(tx.session, offer.id) if view.message]
    for old in readable(await matches.finished_of(tx.session, offer.players[0], None, 0, MOST_OPEN)) if cards else ():
        if old.chat.is_same(offer.chat) and _is_rematch(offer, old):
            if all(view.chat != old.chat.key for view in await views.of_match(tx.session, old.id)):
                await views.add(tx, old, replace(offer.chat, card=cards[0]), seat=None)
            return


async def rematch_of(store: Store, old: StoredMatch) -> StoredMatch | None:
    """The rematch of a finished match, or of a later one of its series, if one is waiting or being played."""
    old = await _latest_of_series(store.db.reader, old)
    for player in filter(None, old.players):
        for stored in await open_of(store.db.reader, player):
            if _is_rematch(stored, old):
                return stored
    return None


async def turn_rematch_down(store: Store, actor: Actor, match_id: int, why: EndReason) -> None:
    """Withdraw or decline the offer of a finished match's rematch."""
    offer = await rematch_of(store, await get_match(store, match_id))
    if offer is None:
        raise Refusal("This challenge is no longer open.")
    await turn_down(store, actor, offer.id, why)


async def _latest_of_series(db: Session, old: StoredMatch) -> StoredMatch:
    """Return the last finished match of those that went on from `old`, between the same two and on the same terms."""
    if old.level or old.players[0] is None:
        return old
    rows = await matches.finished_of(db, old.players[0], None, 0, MOST_OPEN)
    for later in readable(sorted((row for row in rows if row.id > old.id), key=lambda row: row.id)):
        if _is_rematch(later, old) and Terms.of(later) == Terms.of(old):
            old = later
    return old


async def was_declined(store: Store, match_id: int) -> bool:
    try:
        return (await get_match(store, match_id)).end_reason is EndReason.DECLINED
    except NoSuchMatch:
        return False


def _is_rematch(new: StoredMatch, old: StoredMatch) -> bool:
    """Whether the same two began it after `old`, and carried on its count of wins. Its terms may have been changed."""
    players = new.players[0], new.players[1] or new.invited
    wins = dict(zip(players, (seat.series for seat in new.seats), strict=True))
    # A first match that was drawn leaves no wins to tell by, so there the place and the terms must.
    is_nearby = new.chat.community_key == old.chat.community_key or new.place is old.place is Place.PRIVATE
    return (
        new.id > old.id
        and new.created_at >= (old.ended_at or 0)
        and new.level == old.level
        and (any(old.series) or Terms.of(new) == Terms.of(old))
        and wins == dict(zip(old.players, old.series, strict=True))
        and (any(old.series) or (is_nearby and new.origin not in (Origin.ARRANGED, Origin.QUEUE)))
    )
