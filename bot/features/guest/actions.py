"""Making and withdrawing guest links, taking a seat by one, and forgetting guests.

A guest is named after the invitation that brought them, so a link can name its guest before anyone has come.
"""

from dataclasses import replace
from typing import NamedTuple

from bot.core.cleanup import on_cleanup
from bot.core.clocks import DAY
from bot.core.guests import GUEST, is_guest
from bot.core.people import Actor, Chat, Profile, tidy_name
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.account.actions import erase, on_forget
from bot.features.lobby.actions import invitations
from bot.features.lobby.actions.seating import begin, reserve_seat
from bot.features.match.actions import queries, sign_ins
from bot.features.match.actions.saving import Change, announce_match, get_match, on_match_change, save_match
from bot.features.match.actions.sign_ins import SignedOut, SignIn
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from storage import accounts, guests, matches

KEPT_SECONDS = 7 * DAY
"""How long a link works, and how long a guest is kept after their last match."""
MOST_GUESTS = 30
"""Of one inviter at a time. Each guest has a player's share of the public server, so one account must not mint many."""
_TOKEN_SECONDS = 36500 * DAY
"""A guest cannot sign in again, so their token lasts until they are forgotten."""
_FORGOTTEN_AT_A_TIME = 200


class Offer(NamedTuple):
    """What a link leads to."""

    guest: str
    stored: StoredMatch
    is_new_seat: bool
    """False if the guest has come before, and the link only moves their seat to another browser."""


def guest_in(stored: StoredMatch) -> str | None:
    """Return the guest who plays in a match, or is asked to."""
    return next(filter(is_guest, (*stored.players, stored.invited)), None)


def takes_a_guest(stored: StoredMatch) -> bool:
    """Whether it is an invitation that anyone may still accept."""
    return stored.is_waiting and bool(stored.code) and not stored.invited and stored.chat.private


def _guest_of(stored: StoredMatch) -> str:
    return guest_in(stored) or f"{GUEST}:invitation-{stored.id}"


async def _match_of_inviter(tx: Transaction, actor: Actor, match_id: int) -> StoredMatch:
    """Lock and return a match whose guest links are the actor's to give."""
    await tx.lock_players(_guest_of(await get_match(tx, match_id)))
    stored = await get_match(tx, match_id)
    if is_guest(actor.id) or actor.id not in (*stored.players, stored.invited):
        raise Refusal("Only whoever invited the guest can do that.")
    return stored


@action
async def new_link(tx: Transaction, actor: Actor, match_id: int) -> tuple[str, StoredMatch]:
    """Store a link to an invitation's free seat, or to the seat of its guest. Returns its secret, and the match."""
    stored = await _match_of_inviter(tx, actor, match_id)
    if not guest_in(stored):
        await _require_free_seat(tx, stored)
        if stored.names[0] != actor.profile.name:  # The local page asks for a name only now.
            stored = await save_match(
                tx, stored, stored.with_seat(0, stored.seats[0]._replace(name=actor.profile.name))
            )
    link = SignIn("", True, _guest_of(stored), stored.id, None, tx.now + KEPT_SECONDS)
    return await sign_ins.add(tx.session, link, tx.now), stored


@action
async def withdraw_links(tx: Transaction, actor: Actor, match_id: int) -> None:
    """End every unused link to a match's guest seat. A guest who has it keeps it."""
    if not await guests.remove_links(tx.session, _guest_of(await _match_of_inviter(tx, actor, match_id))):
        raise Refusal("That link has already been used or withdrawn.")


async def _require_free_seat(source: Store | Transaction, stored: StoredMatch) -> None:
    if not takes_a_guest(stored):
        raise Refusal("This invitation is no longer open.")
    if len(await guests.invited_by(source.reader, stored.players[0] or "")) >= MOST_GUESTS:
        raise Refusal("One player may have {most} guests in a week, and that limit is reached.", most=MOST_GUESTS)


async def look(source: Store | Transaction, secret: str, now: float) -> Offer:
    """Return what a link leads to, and spend nothing."""
    link = await sign_ins.find(source.reader, secret, now)
    if link is None or not (link.is_link and is_guest(link.player)):
        raise SignedOut("This link has been used or withdrawn, or has expired. Ask your friend for a new one.")
    if played := await _latest_match(source, link.player):
        return Offer(link.player, played, is_new_seat=False)
    await _require_free_seat(source, invitation := await get_match(source, link.match_id))
    return Offer(link.player, invitation, is_new_seat=True)


async def take_seat(
    store: Store, offer: Offer, secret: str, token: str, name: str, language: str | None, event: str
) -> StoredMatch:
    """Spend a link on the terms of its `offer`, so that `token` alone holds the seat. Raises TermsChanged."""
    profile = Profile(offer.guest, tidy_name(name), client_language=language)
    if offer.is_new_seat and profile.name == tidy_name(""):
        raise Refusal("Type your name first.")
    actor = Actor(profile, Chat(GUEST, offer.guest), event)

    async def act(tx: Transaction) -> StoredMatch:
        await tx.lock_players(offer.guest)
        _, stored, is_new_seat = await look(tx, secret, tx.now)
        if is_new_seat:
            invitations.require_terms(stored, Terms.of(offer.stored))
            await reserve_seat(tx, actor)
            stored = await begin(tx, await save_match(tx, stored, replace(stored, friendly=True)), profile)
        await guests.remove_sign_ins(tx.session, offer.guest)
        sign_in = SignIn("", False, offer.guest, sign_ins.NO_MATCH, language, tx.now + _TOKEN_SECONDS)
        await sign_ins.add(tx.session, sign_in, tx.now, token)
        announce_match(tx, stored)
        return stored

    return await store.run(actor, act)


async def match_of(store: Store, token: str) -> StoredMatch:
    """Return the latest match of the guest who holds a token. Raises SignedOut."""
    player = (await sign_ins.signed_in(store, token, admit_guests=True)).player
    if stored := await _latest_match(store, player):
        return stored
    raise sign_ins.seat_lost()


async def _latest_match(source: Store | Transaction, guest: str) -> StoredMatch | None:
    """Return the guest's match in progress, or else their last."""
    for stored in await queries.open_of(source.reader, guest):
        if stored.is_live:
            return stored
    last = await matches.last_finished(source.reader, guest)
    return await get_match(source, last.id) if last else None


@on_match_change.add()
async def keep_rematch_terms(tx: Transaction, change: Change) -> None:
    """Refuse to change a guest's rematch. It must stay unrated, and their board finds it by its terms."""
    old, new = change
    if old and old.is_waiting and guest_in(old) and Terms.of(old) != Terms.of(new):
        raise Refusal("A rematch with a guest keeps its terms. For others, make a new invitation.")


@on_cleanup.add()
async def forget_idle_guests(tx: Transaction) -> None:
    await _forget(tx, await guests.idle_since(tx.session, tx.now - KEPT_SECONDS, _FORGOTTEN_AT_A_TIME))


@on_forget.add(30)
async def forget_guests_of(tx: Transaction, inviter: Profile) -> None:
    """Forget guests with their inviter. They have nobody else to play, and /forget must escape no limit."""
    await _forget(tx, await guests.invited_by(tx.session, inviter.id))


async def _forget(tx: Transaction, leaving: list[str]) -> None:
    for profile in (await accounts.get_many(tx.session, leaving)).values():
        await erase(tx, profile, Chat(GUEST, profile.id))
