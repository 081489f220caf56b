"""Matches that begin on a card, in a chat that the bot is not in.

A card that a player sends is stored nowhere. Its button holds the challenger and the terms, under the host's signature,
and its match is made at the first press.
"""

import hmac
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.core import profiles
from bot.core.people import Actor, Chat, Profile
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.club.actions import remember_terms
from bot.features.match.actions import views
from bot.features.match.actions.saving import add_match, get_match, save_match
from bot.features.match.model.stored import MatchDice, Origin, Place, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.model.timers import PACES
from storage import Session, matches

from .blocks import require_no_block
from .challenges import require_settled_terms, seat_opponent
from .invitations import joinable, require_terms
from .seating import new_draft, reserve_seat

_TIME_DIGITS = 8
_SIGNATURE_DIGITS = 12
"""All that a button's 64 bytes have room for."""


class Card(NamedTuple):
    """A challenge that a player has sent."""

    challenger: Profile
    terms: Terms
    seal: str
    """When it was made and its signature, in hexadecimal."""


class WouldBegin(Exception):
    """Rolls back an Accept that was only tried, with no `Reach`, and that nothing has refused."""

    def __init__(self, waiting: StoredMatch) -> None:
        self.waiting = waiting


class Reach(NamedTuple):
    """How a card's match can get to its players."""

    private: Mapping[int, Chat]
    """By seat, the private chats that a message has just got through to."""
    on_card: bool
    """Whether the card can be the board."""


async def new_card(store: Store, challenger: Profile, terms: Terms, invited: str | None) -> Card:
    """Sign a challenge to anyone, or to one id or @username. The challenger is stored, since a press names nobody."""
    if await profiles.stored_profile(store, challenger.id) is None:
        await store.run(None, lambda tx: profiles.register(tx, challenger))
    made = f"{int(store.uptime.now()):0{_TIME_DIGITS}x}"
    return Card(challenger, terms, _seal(store.reader, challenger.id, terms, invited, made))


def _seal(db: Session, challenger: str, terms: Terms, invited: str | None, made: str) -> str:
    signed = ("card", challenger, terms.variant.name, terms.stored_length, terms.pace, terms.friendly, invited, made)
    return made + db.secret.key_for(":".join(map(str, signed)))[:_SIGNATURE_DIGITS]


def seed_of(db: Session, card: Card) -> str:
    """Return the seed of a card's dice, so that the card can show their commitment before its match exists."""
    return "".join(db.secret.key_for(f"card-dice:{card.seal}:{half}") for half in (0, 1))


async def read_card(store: Store, actor: Actor, challenger: str, terms: Terms, seal: str) -> Card:
    """Return the card that a button names, if it is genuine, still open, and open to the actor."""
    if challenger == actor.id:
        raise Refusal("You cannot accept your own challenge.")
    made, names = seal[:_TIME_DIGITS], (None, actor.id, f"@{actor.profile.username}")
    if not any(hmac.compare_digest(seal, _seal(store.reader, challenger, terms, name, made)) for name in names):
        raise Refusal("This challenge is not for you.")
    await _require_unused(store.reader, seal)
    profile = await profiles.stored_profile(store, challenger)
    if profile is None or store.uptime.now() - int(made, 16) > PACES[terms.pace].challenge:
        raise Refusal("This challenge is no longer open.")
    await require_no_block(store.reader, actor.id, challenger)
    return Card(profile, terms, seal)


async def _require_unused(db: Session, seal: str) -> None:
    if await matches.with_code(db, seal):
        raise Refusal("This challenge has already been accepted.")


@action
async def accept_sent(
    tx: Transaction, actor: Actor, card: Card, usual: Chat | None, reach: Reach | None
) -> StoredMatch:
    """Make a card's one match. Its terms are remembered in `usual`, the challenger's private chat."""
    await tx.lock_players(card.challenger.id, actor.id)
    await _require_unused(tx.session, card.seal)
    await reserve_seat(tx, replace(actor, profile=card.challenger))
    if usual:
        await remember_terms(tx.session, usual, card.terms)
    draft = new_draft(tx, Origin.CHALLENGE, Place.SHARED, card.terms, actor.chat, card.challenger)
    waiting = await add_match(tx, replace(draft, code=card.seal, dice=MatchDice(seed_of(tx.session, card), {})))
    await views.add(tx, waiting, actor.chat, seat=None)
    return await begin_on_card(tx, actor, waiting, card.terms, reach)


@action
async def accept_shared(tx: Transaction, actor: Actor, match_id: int, terms: Terms, reach: Reach | None) -> StoredMatch:
    """Accept an invitation that its maker has shared. It is played where that card is."""
    invitation = joinable(await get_match(tx, match_id), actor)
    require_terms(invitation, terms)
    waiting = await save_match(tx, invitation, replace(invitation, chat=actor.chat, place=Place.SHARED))
    await views.add(tx, waiting, actor.chat, seat=None)
    return await begin_on_card(tx, actor, waiting, terms, reach)


@action
async def accept_posted(tx: Transaction, actor: Actor, match_id: int, terms: Terms, reach: Reach | None) -> StoredMatch:
    """Accept a challenge that a command or a rematch has put on a card."""
    waiting = await get_match(tx, match_id)
    if waiting.is_waiting:
        require_settled_terms(waiting, tx.now)
    return await begin_on_card(tx, actor, waiting, terms, reach)


async def begin_on_card(
    tx: Transaction, actor: Actor, waiting: StoredMatch, terms: Terms, reach: Reach | None
) -> StoredMatch:
    """Seat the actor. The match is timed if both can be warned, and is played in private if the card shows no board."""
    if reach is None:
        await seat_opponent(tx, actor, waiting, terms)
        raise WouldBegin(waiting)
    waiting = await save_match(tx, waiting, replace(waiting, untimed=len(reach.private) < 2))
    stored = await seat_opponent(tx, actor, waiting, terms)
    if reach.on_card:
        return stored
    stored = await save_match(tx, stored, replace(stored, place=Place.PRIVATE))
    shown = await views.of_match(tx.session, stored.id)
    for view in shown:
        if view.seat is None:
            await views.park(tx, view)
    for seat, chat in reach.private.items():
        if all(view.seat != seat for view in shown):
            await views.add(tx, stored, chat, seat)
    return stored
