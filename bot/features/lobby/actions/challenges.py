"""Challenges in groups and games against the computer; accepting, declining and changing a waiting match."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.computer import Level
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import SINGLE_GAME, Conceded, Match, Refusal, Variant
from bot.engine.errors import N_
from bot.features.club.actions import remember_terms, terms_in
from bot.features.match.actions import views
from bot.features.match.actions.giving_up import cost_of
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import add_match, get_match, save_match, update_match
from bot.features.match.model.lesson import Lesson
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Origin, Place, Seat, Status, StoredMatch
from bot.features.match.model.terms import Terms
from storage import matches

from .blocks import require_may_challenge, require_no_block
from .seating import begin, new_draft, reserve_seat

_MOST_WORDS = 20
_REPEAT_SECONDS = 60
_READING_SECONDS = 2
"""How long new terms must have stood before a press of Accept can have been meant for them."""
_WORD = re.compile(r"[\w\u200c-]{1,32}")


class TermsChanged(Refusal):
    """A waiting match, `stored`, may be on other terms than the player who wants to join it was shown."""

    def __init__(self, stored: StoredMatch) -> None:
        super().__init__(N_("The terms have just changed. Look at them again."))
        self.stored = stored


class Invitee(NamedTuple):
    """The one person who may accept: `key` is a player's id, or a lower-case @username."""

    key: str
    name: str
    series: tuple[int, int] = (0, 0)
    """For a rematch: the challenger's wins so far, and theirs."""


def require_other(actor: Actor, invitee: Invitee) -> None:
    """Refuse a challenge to oneself."""
    if _is_invited(actor, invitee.key):
        raise Refusal("You cannot challenge yourself. Name a friend, or a level to play the computer.")


def with_invitee(draft: StoredMatch, invitee: Invitee | None) -> StoredMatch:
    """Return a draft that only the invitee, if there is one, may accept."""
    return (
        with_series(replace(draft, invited=invitee.key).with_seat(1, Seat(name=invitee.name)), invitee.series)
        if invitee
        else draft
    )


def with_series(draft: StoredMatch, wins: tuple[int, int]) -> StoredMatch:
    """Return a draft with each seat's wins in the run of rematches."""
    return replace(draft, seats=(draft.seats[0]._replace(series=wins[0]), draft.seats[1]._replace(series=wins[1])))


async def post_challenge(tx: Transaction, actor: Actor, terms: Terms, invitee: Invitee | None) -> StoredMatch:
    """Post a challenge in a group, to one person or to anyone. It replaces the actor's earlier one there."""
    await _refuse_repeat(tx, actor, terms, invitee)
    await reserve_seat(tx, actor, actor.chat)
    await remember_terms(tx.session, actor.chat, terms)
    draft = with_invitee(new_draft(tx, Origin.CHALLENGE, Place.SHARED, terms, actor.chat, actor.profile), invitee)
    await require_may_challenge(tx, draft)
    stored = await add_match(tx, draft)
    await views.add(tx, stored, actor.chat, seat=None, alert=1 if invitee else None)
    return stored


challenge = action(post_challenge)


async def _refuse_repeat(tx: Transaction, actor: Actor, terms: Terms, invitee: Invitee | None) -> None:
    """Refuse a challenge that the actor has just made. Replacing it would notify its invitee again."""
    await tx.lock_players(actor.id)
    for old in await open_of(tx.session, actor.id):
        is_same = old.chat.is_same(actor.chat) and (Terms.of(old), old.invited) == (terms, invitee and invitee.key)
        if old.is_waiting and is_same and tx.now - old.created_at < _REPEAT_SECONDS:
            raise Refusal("Your challenge is already open. /board shows it again.")


@action
async def play_computer(tx: Transaction, actor: Actor, terms: Terms, level: Level, giving_up: str = "") -> StoredMatch:
    """Start a match against the computer. Raises AlreadyPlaying, unless that match is the one they are `giving_up`."""
    await give_up(tx, actor, giving_up)
    return await seat_computer(tx, actor, terms, level)


@action
async def learn(tx: Transaction, actor: Actor, variant: Variant, giving_up: str = "") -> StoredMatch:
    """Start a guided game against the computer. A game with a cube is played to 1 point, to leave it out."""
    await give_up(tx, actor, giving_up)
    last = await terms_in(tx.session, actor.chat) or Terms()
    await remember_terms(tx.session, actor.chat, last.with_variant(variant))
    terms = Terms(variant, 1 if variant.has_cube else SINGLE_GAME, friendly=True)
    return await seat_computer(tx, actor, terms, Level.EASY, lesson=Lesson())


async def give_up(tx: Transaction, actor: Actor, shown: str) -> None:
    """Concede the actor's match against the computer whose `Cost` has this digest, if there is one."""
    await tx.lock_players(actor.id)
    for old in await open_of(tx.session, actor.id) if shown else ():
        if old.level and (await cost_of(tx.session, old, 0, tx.now)).digest == shown:
            await save_match(tx, old, old.after(Conceded(0)))


async def seat_computer(
    tx: Transaction,
    actor: Actor,
    terms: Terms,
    level: Level,
    series: tuple[int, int] = (0, 0),
    lesson: Lesson | None = None,
    start: Match | None = None,
) -> StoredMatch:
    """Store and start a match between the actor and the computer, from the opening or from a set `start`."""
    await reserve_seat(tx, actor, actor.chat, plays_on=start is not None)
    if lesson is None and start is None:
        await remember_terms(tx.session, actor.chat, terms)
    draft = new_draft(tx, Origin.DIRECT, Place.PRIVATE, terms, actor.chat, actor.profile)
    draft = replace(draft.showing(start or draft.match), level=level, lesson=lesson, start=start)
    waiting = await add_match(tx, with_series(draft, series))
    await views.add(tx, waiting, actor.chat, seat=0)
    return await save_match(tx, waiting, replace(waiting, status=Status.LIVE))


@action
async def accept(tx: Transaction, actor: Actor, match_id: int, terms: Terms) -> StoredMatch:
    """Accept a challenge, on the terms that the actor was shown."""
    stored = await get_match(tx, match_id)
    if stored.is_waiting and actor.id != stored.players[0] and may_accept(stored, actor):
        require_settled_terms(stored, tx.now)
    return await seat_opponent(tx, actor, stored, terms)


def was_edited(stored: StoredMatch) -> bool:
    """Whether a waiting match's terms may differ from its first: it has been saved for more than words for the dice."""
    return stored.version > 1 + len(stored.dice.words)


def require_settled_terms(stored: StoredMatch, now: float) -> None:
    """Refuse an Accept just after an edit. The button takes on the new terms, even as a finger comes down on it."""
    if was_edited(stored) and now - stored.seats[0].touched < _READING_SECONDS:
        raise TermsChanged(stored)


async def seat_opponent(tx: Transaction, actor: Actor, stored: StoredMatch, terms: Terms) -> StoredMatch:
    """Seat the actor in a waiting challenge, if it is open to them and is on these terms."""
    _require_waiting(stored)
    if actor.id == stored.players[0]:
        raise Refusal("You cannot accept your own challenge.")
    if not may_accept(stored, actor):
        raise Refusal("This challenge is for someone else. Start your own with /play.")
    if terms != Terms.of(stored):
        raise TermsChanged(stored)
    await require_no_block(tx.session, actor.id, stored.players[0])
    await reserve_seat(tx, actor, actor.chat if stored.place is Place.SHARED else None)
    return await begin(tx, stored, actor.profile)


async def turn_down(store: Store, actor: Actor, match_id: int, why: EndReason) -> StoredMatch:
    """Withdraw one's own challenge, or decline another's."""

    def act(stored: StoredMatch) -> StoredMatch:
        _require_waiting(stored)
        if why is EndReason.WITHDRAWN and actor.id != stored.players[0]:
            raise Refusal("Only the challenger can withdraw this.")
        if why is EndReason.DECLINED and not _is_invited(actor, stored.invited):
            raise Refusal("This challenge is for someone else. Start your own with /play.")
        return stored.cancelled(why, store.uptime.now())

    return await update_match(store, match_id, actor, act)


def changeable(stored: StoredMatch, actor: Actor) -> StoredMatch:
    """Return a waiting match whose terms the actor may change, or refuse with the reason."""
    _require_waiting(stored)
    if actor.id != stored.players[0]:
        raise Refusal("Only the challenger can change the terms.")
    return stored


@action
async def change_terms(tx: Transaction, actor: Actor, match_id: int, terms: Terms) -> StoredMatch:
    stored = changeable(await get_match(tx, match_id), actor)
    if terms == Terms.of(stored):
        return stored  # Saving it would count as an edit, and hold up whoever is about to accept.
    await remember_terms(tx.session, actor.chat, terms)
    return await save_match(
        tx, stored, replace(stored.showing(terms.new_match()), pace=terms.pace, friendly=terms.friendly)
    )


@action
async def add_word(tx: Transaction, actor: Actor, word: str) -> StoredMatch:
    """Mix a word into the dice of a challenge here: the actor's own, one for them, or the newest open one."""
    require_word(word)
    shown = await matches.views_in(tx.session, actor.chat.key)
    here = readable([await matches.get(tx.session, view.match_id) for view in shown])
    mine = [
        stored
        for stored in here
        if stored.is_waiting
        and (actor.id in stored.players or _is_invited(actor, stored.invited) or may_accept(stored, actor))
    ]
    if not mine:
        raise Refusal("A word can be added only while a challenge of yours, or for you, is waiting here.")
    stored = max(mine, key=lambda stored: (_is_invited(actor, stored.invited), actor.id in stored.players, stored.id))
    return await save_word(tx, actor, stored, word)


async def save_word(tx: Transaction, actor: Actor, stored: StoredMatch, word: str) -> StoredMatch:
    """Store the actor's word with a waiting match. It is mixed into the dice if they come to play in it."""
    words = {**stored.dice.words, actor.id: word}
    if len(words) > _MOST_WORDS and actor.id not in stored.players:
        raise Refusal("Too many words have been added to this challenge.")
    return await save_match(tx, stored, replace(stored, dice=stored.dice._replace(words=words)))


def require_word(word: str) -> None:
    """Refuse anything but one short word for the dice."""
    if not _WORD.fullmatch(word):
        raise Refusal("Give one word of up to 32 letters, digits or hyphens.")


def may_accept(stored: StoredMatch, actor: Actor) -> bool:
    """Whether the actor may accept a challenge from the chat that they are in."""
    if stored.place is Place.PRIVATE:
        return actor.chat.private and stored.invited == actor.id and not stored.code
    return stored.chat.is_same(actor.chat) and is_open_to(stored, actor)


def is_open_to(stored: StoredMatch, actor: Actor) -> bool:
    """Whether a waiting match is for anyone, or for the actor."""
    return stored.invited is None or _is_invited(actor, stored.invited)


def _is_invited(actor: Actor, invited: str | None) -> bool:
    """Whether `invited`, an id or a @username, names the actor."""
    return invited == actor.id or (actor.profile.username is not None and invited == f"@{actor.profile.username}")


def _require_waiting(stored: StoredMatch) -> None:
    if stored.status is Status.CANCELLED:
        raise Refusal("This challenge is no longer open.")
    if not stored.is_waiting:
        raise Refusal("This challenge has already been accepted.")
