"""Challenges in a chat that the bot is not in: offering and accepting cards, Share, and the menu under More."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.core.people import Actor, Chat, Person, Profile, platform_of, tidy_name
from bot.core.store import Store
from bot.core.tasks import PlayerQueues
from bot.engine import VARIANTS, Refusal
from bot.features.account.commands import ask_to_forget
from bot.features.club.actions import last_terms
from bot.features.lobby.actions import cards, challenges, invitations
from bot.features.lobby.screens import BLOCK, SHARE, dice_screen, invitation_text
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.board import lead_to_board
from bot.features.match.commands.cards import MORE
from bot.features.match.commands.giving_up import ask_to_resign
from bot.features.match.commands.options import options_so_far, play_options
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import read_terms, terms_fields
from bot.features.match.screens.cards import card_menu, card_offer
from bot.features.match.screens.phrases import seat_names
from bot.i18n.language import Language
from bot.i18n.text import user_text
from bot.messaging import registry
from bot.messaging.appearance import appearance_of, own_appearance
from bot.messaging.context import Context
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import ButtonType, button, card_suggesters, link
from bot.messaging.screen import Offer, Screen
from bot.messaging.typed import is_code

ACCEPT_SENT = ButtonType("i", "wwnww", on_card=True)
"""Names the challenger in hexadecimal, the terms, and the card's seal. It can fill all 64 bytes."""
ACCEPT_SHARED = ButtonType("shared", "wwnw", on_card=True)
"""Names an invitation's code, and then its terms."""
CARD_MENU = ButtonType("card-menu", "nw", owned=True)

_MENU_LINK = "more-"

_accepting = PlayerQueues()
"""Takes the Accepts of one challenger's cards in turn, so that this process greets only the one who gets the seat."""


@card_suggesters.add()
async def offers(
    me: Profile, typed: str, other: Person | None, is_typing: bool, *, store: Store, platforms: Platforms
) -> list[Offer]:
    """Return the card of one's own invitation for its code, or one on the terms typed, or else one for each game.

    While someone `is_typing`, a word that is only begun has a card for each thing that it may become.
    """
    t = appearance_of(me).t
    for stored in await queries.open_of(store.reader, me.id):
        if stored.is_waiting and stored.code == typed.strip().upper():
            return [shared_offer(stored, t)]
    if is_code(typed):
        raise Refusal("This invitation is no longer open.")
    private = await platforms.private_chat(me.id) or Chat(platform_of(me.id), "")
    asked = Command("", Person(me.id, me.name), private, "play", typed)
    last = await last_terms(store, private, t)
    options, *guesses = options_so_far(asked, last) if is_typing else [play_options(asked, last)]
    if options.level:
        raise Refusal("To play the computer, open our private chat.")
    invitee = challenges.Invitee(options.username.lower(), options.username) if options.username else None
    if invitee:
        challenges.require_other(Actor(me, private, ""), invitee)
    if other and not invitee and other.id != me.id:
        invitee = challenges.Invitee(other.id, tidy_name(other.name))
    others = [] if typed.strip() else [each for each in VARIANTS.values() if each is not options.terms.variant]
    found = []
    for terms in (options.terms, *(guess.terms for guess in guesses), *map(options.terms.with_variant, others)):
        card = await cards.new_card(store, me, terms, invitee.key if invitee else None)
        token = ACCEPT_SENT(f"{int(me.id.partition(':')[2]):x}", *terms_fields(terms), card.seal)
        seed = cards.seed_of(store.reader, card)
        found.append(card_offer(me.name, invitee.name if invitee else "", terms, seed, token, t))
    return found


def shared_offer(invitation: StoredMatch, t: Language) -> Offer:
    """Return the card by which an invitation's maker can send it to any chat."""
    terms = Terms.of(invitation)
    token = ACCEPT_SHARED((invitation.code or "").lower(), *terms_fields(terms))
    return card_offer(*invitation.names, terms, invitation.dice.seed, token, t)


@button(SHARE)
async def share(ctx: Context, match_id: int, *, store: Store, platforms: Platforms) -> None:
    """Give the invitation as a message to forward, on a platform whose buttons cannot send it."""
    stored = await get_match(store, match_id)
    if not (stored.is_waiting and stored.code and stored.players[0] == ctx.actor.id):
        raise Refusal("This challenge is no longer open.")
    await ctx.post(Screen(invitation_text(stored, platforms, ctx.t, in_full=True), private=True))


@button(ACCEPT_SENT)
async def accept_sent(
    ctx: Context, user: str, variant: str, length: int, pace: str, seal: str, *, store: Store, platforms: Platforms
) -> None:
    if not (ctx.chat.card and user and set(user) <= set("0123456789abcdef")):
        raise registry.unknown_button()
    challenger = f"{ctx.chat.platform}:{int(user, 16)}"
    card = await cards.read_card(store, ctx.actor, challenger, read_terms(variant, length, pace), seal)
    accept = partial(cards.accept_sent, store, ctx.actor, card, await platforms.private_chat(challenger))
    await _accept(ctx, store, platforms, challenger, card.challenger.name, accept)


@button(ACCEPT_SHARED)
async def accept_shared(
    ctx: Context, code: str, variant: str, length: int, pace: str, *, store: Store, platforms: Platforms
) -> None:
    if not ctx.chat.card:
        raise registry.unknown_button()
    (stored, _), terms = await invitations.find(store, ctx.actor, code), read_terms(variant, length, pace)
    if terms != Terms.of(stored):
        raise Refusal("The terms have changed since this was sent. Ask for it again.")
    accept = partial(cards.accept_shared, store, ctx.actor, stored.id, terms)
    await _accept(ctx, store, platforms, stored.players[0] or "", stored.names[0], accept)


async def accept_posted(ctx: Context, stored: StoredMatch, terms: Terms, store: Store, platforms: Platforms) -> None:
    """Accept a stored challenge in a visited chat."""
    accept = partial(cards.accept_posted, store, ctx.actor, stored.id, terms)
    await _accept(ctx, store, platforms, stored.players[0] or "", stored.names[0], accept)


async def _accept(
    ctx: Context,
    store: Store,
    platforms: Platforms,
    challenger: str,
    name: str,
    accept: Callable[[cards.Reach | None], Awaitable[StoredMatch]],
) -> None:
    stored = await greet_and_begin(ctx.actor, ctx.chat, store, platforms, challenger, name, accept)
    await (ctx.confirm() if platforms.shows_pictures(ctx.chat) else lead_to_board(ctx, stored.id))


async def greet_and_begin(
    actor: Actor,
    chat: Chat,
    store: Store,
    platforms: Platforms,
    challenger: str,
    name: str,
    accept: Callable[[cards.Reach | None], Awaitable[StoredMatch]],
) -> StoredMatch:
    """Begin the match of a card in `chat`, once both players have been written to, to learn if they can be warned.

    It is tried first, so that nobody is written to for a press that must be refused.
    """
    private: dict[int, Chat] = {}

    async def greet(seat: int, player: str, opponent: str) -> None:
        t = (appearance_of(actor.profile) if seat else await own_appearance(store, player)).t
        greeting = t.text("Reminders of your match with {name} come here.", name=user_text(opponent))
        if reached := await platforms.greet(player, Screen(greeting)):
            private[seat] = reached

    async with _accepting.turn(challenger):
        with suppress(cards.WouldBegin):
            return await accept(None)
        await asyncio.gather(greet(0, challenger, actor.profile.name), greet(1, actor.id, name))
        return await accept(cards.Reach(private, platforms.shows_pictures(chat)))


@link(_MENU_LINK)
async def follow_link(ctx: Context, match_id: str, *, store: Store) -> None:
    await open_menu(ctx, registry.linked_number(match_id), store=store)


@button(MORE)
async def open_menu(ctx: Context, match_id: int, *, store: Store) -> None:
    """Show a player the menu, in their private chat where a card can have no private answer."""
    stored, me = await get_match(store, match_id), ctx.actor.id
    seat = stored.seat_of(me)
    if ctx.chat.is_visited and not ctx.platform.shows_privately:
        return await ctx.confirm(link=ctx.platform.start_link(f"{_MENU_LINK}{match_id}"))
    menu = card_menu(stored, seat, lambda choice: CARD_MENU(me, match_id, choice), BLOCK(me, match_id), ctx.t)
    return await ctx.post(menu)


@button(CARD_MENU)
async def choose(ctx: Context, match_id: int, choice: str, *, store: Store) -> None:
    if registry.one_of(choice, ("resign", "dice", "forget")) == "forget":
        return await ask_to_forget(ctx, store=store)
    stored, t = await get_match(store, match_id), ctx.t
    stored.seat_of(ctx.actor.id)
    if choice == "resign" and stored.is_live:
        return await ask_to_resign(ctx, store, stored)
    if choice == "resign":
        raise Refusal("This match is over.")
    if not (stored.has_ended and stored.has_begun):
        return await ctx.post(dice_screen(stored, None, (), ctx.actor.id, t))
    events = (await queries.record_of(store, stored, seat_names(stored, t))).events
    return await ctx.post(dice_screen(None, stored, events, ctx.actor.id, t))
