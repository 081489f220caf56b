"""Matches between private chats: by a code, or with whoever is waiting in the queue."""

import re
import secrets
from dataclasses import replace
from typing import NamedTuple

from bot.core.people import Actor, Chat
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.engine.typed import plain
from bot.features.club.actions import remember_terms
from bot.features.match.actions import views
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import add_match, get_match, save_match
from bot.features.match.model.rows import from_row, readable
from bot.features.match.model.stored import EndReason, Origin, Place, StoredMatch
from bot.features.match.model.terms import Terms
from bot.messaging.typed import CODE_LENGTH, CODE_LETTERS
from storage import accounts, matches

from .blocks import either_has_blocked, require_may_challenge, require_no_block
from .challenges import Invitee, TermsChanged, is_open_to, require_word, save_word, was_edited, with_invitee
from .seating import begin, new_draft, reserve_seat

_QUEUE_LOOKED_AT = 200
_DOUBLE_TAP_SECONDS = 10


@action
async def invite(
    tx: Transaction, actor: Actor, terms: Terms, private: Chat, invitee: Invitee | None, *, by_button: bool = False
) -> StoredMatch:
    """Make an invitation with a code, shown in the actor's private chat. An invitee is also notified in the group."""
    if by_button:
        await _refuse_double_tap(tx, actor, terms)
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    draft = new_draft(tx, Origin.INVITATION, Place.PRIVATE, terms, private, actor.profile)
    stored = await wait_in_private(tx, actor, with_invitee(replace(draft, code=code), invitee))
    if invitee and not actor.chat.private:
        await views.add(tx, stored, actor.chat, seat=None, alert=1)
    return stored


async def _refuse_double_tap(tx: Transaction, actor: Actor, terms: Terms) -> None:
    """Refuse an open invitation that the actor has just made on these terms."""
    await tx.lock_players(actor.id)
    for old in await open_of(tx.session, actor.id):
        is_same = old.is_waiting and old.code and not old.invited and Terms.of(old) == terms
        if is_same and tx.now - old.created_at < _DOUBLE_TAP_SECONDS:
            raise Refusal("Your invitation is ready. For a second one, send /invite.")


async def wait_in_private(tx: Transaction, actor: Actor, draft: StoredMatch) -> StoredMatch:
    """Store a waiting match, and show it in its maker's private chat."""
    await reserve_seat(tx, actor)
    await remember_terms(tx.session, actor.chat, Terms.of(draft))
    await require_may_challenge(tx, draft)
    stored = await add_match(tx, draft)
    await views.add(tx, stored, draft.chat, seat=0)
    return stored


async def find(store: Store, actor: Actor, text: str) -> tuple[StoredMatch, str]:
    """The open invitation whose code begins the text, in any letter case, and the word for the dice after it."""
    code, parts = "", text.split()
    while parts and len(code) < CODE_LENGTH:  # People copy it in groups of letters.
        code += re.sub(r"[^0-9A-Z]", "", plain(parts.pop(0)).upper())
    row, word = await matches.with_code(store.db.reader, code), " ".join(parts)
    if row is None:
        raise Refusal("There is no invitation with that code. Check it, or ask for a new one.")
    if word:
        require_word(word)
    return joinable(from_row(row), actor), word


@action
async def join(
    tx: Transaction, actor: Actor, match_id: int, private: Chat, word: str, shown: Terms | None
) -> StoredMatch:
    """Accept an invitation on the terms `shown`, or with None on those it was made with. Raises TermsChanged."""
    invitation = joinable(await get_match(tx, match_id), actor)
    require_terms(invitation, shown)
    return await _join(tx, actor, invitation, private, word)


def require_terms(invitation: StoredMatch, shown: Terms | None) -> None:
    """Raise TermsChanged unless an invitation is on the terms `shown`, or with None is as it was made."""
    if was_edited(invitation) if shown is None else shown != Terms.of(invitation):
        raise TermsChanged(invitation)


@action
async def keep_word(tx: Transaction, actor: Actor, match_id: int, word: str) -> None:
    """Keep the word that came with a code, until its sender has accepted the changed terms."""
    await save_word(tx, actor, joinable(await get_match(tx, match_id), actor), word)


@action
async def join_queue(tx: Transaction, actor: Actor, terms: Terms, private: Chat) -> StoredMatch:
    """Start a match with whoever has waited longest for these terms, or else wait. It ends the actor's earlier wait."""
    await tx.session.lock("queue")
    for old in await open_of(tx.session, actor.id):
        if old.is_waiting and old.origin is Origin.QUEUE:
            if Terms.of(old) == terms:
                raise Refusal("You are already waiting for an opponent. I will write as soon as someone joins.")
            await save_match(tx, old, old.cancelled(EndReason.WITHDRAWN, tx.now))
    for waiting in readable(await matches.queued(tx.session, _QUEUE_LOOKED_AT, terms.pace)):
        if Terms.of(waiting) == terms and not await either_has_blocked(tx.session, actor.id, waiting.players[0]):
            return await _join(tx, actor, waiting, private)
    return await wait_in_private(tx, actor, new_draft(tx, Origin.QUEUE, Place.PRIVATE, terms, private, actor.profile))


class Waiting(NamedTuple):
    """Those who wait in the queue on one set of terms."""

    terms: Terms
    players: int
    names: tuple[str, ...]
    """Of those among them who allow their names in bot-wide lists."""


async def others_waiting(store: Store, player: str) -> list[Waiting]:
    """Return whom this player could meet in the queue at once, by their terms, the longest waiting first."""
    db, found = store.db.reader, dict[Terms, Waiting]()
    for stored in readable(await matches.queued(db, _QUEUE_LOOKED_AT)):
        other, terms = stored.players[0], Terms.of(stored)
        if other and other != player and not await either_has_blocked(db, player, other):
            _, players, names = found.get(terms, Waiting(terms, 0, ()))
            profile = await accounts.get(db, other)
            found[terms] = Waiting(terms, players + 1, (*names, profile.name) if profile and profile.listed else names)
    return list(found.values())


async def _join(tx: Transaction, actor: Actor, waiting: StoredMatch, private: Chat, word: str = "") -> StoredMatch:
    await require_no_block(tx.session, actor.id, waiting.players[0])
    await reserve_seat(tx, actor)
    for view in await views.of_match(tx.session, waiting.id):
        if view.seat is None:
            await views.park(tx, view)
    stored = await begin(tx, waiting, actor.profile, word)
    await views.add(tx, stored, private, seat=1)
    return stored


def joinable(stored: StoredMatch, actor: Actor) -> StoredMatch:
    """Return an invitation that the actor may accept, or refuse with the reason."""
    if stored.end_reason is EndReason.EXPIRED:
        raise Refusal("That invitation has expired. Ask for a new one.")
    if stored.end_reason in (EndReason.WITHDRAWN, EndReason.RESTORED):
        raise Refusal("That invitation was withdrawn.")
    if stored.end_reason is EndReason.DECLINED:
        raise Refusal("That invitation was declined.")
    if not stored.is_waiting or not stored.code:
        raise Refusal("That code has already been used.")
    if stored.players[0] == actor.id:
        raise Refusal("That is your own invitation. Send the code to a friend.")
    if not is_open_to(stored, actor):
        raise Refusal("That invitation is for someone else. Make your own with /invite.")
    return stored
