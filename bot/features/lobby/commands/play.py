"""/play, /invite and /join, the menu of a new match, and rematches."""

from collections.abc import Iterator
from functools import partial

from bot.computer import Computer, Level
from bot.core.people import tidy_name
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club.actions import last_terms, require_asker_unbanned
from bot.features.lobby.actions import challenges, invitations
from bot.features.lobby.actions.cards import WouldBegin
from bot.features.lobby.actions.challenges import Invitee
from bot.features.lobby.actions.rematch import rematch, turn_rematch_down
from bot.features.lobby.actions.seating import AlreadyPlaying
from bot.features.lobby.screens import (
    BEGIN,
    DECLINE,
    INVITE,
    MENU,
    QUEUE,
    WITHDRAW,
    invitation_text,
    menu_screen,
    queue_screen,
)
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions.giving_up import Cost
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.options import play_options, terms_named
from bot.features.match.model.stored import EndReason, Origin, Status, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import read_terms, require_prompt, terms_fields, wants_more
from bot.features.match.screens.phrases import LEVELS, PACE_LABELS
from bot.messaging import registry
from bot.messaging.context import Context, text_option
from bot.messaging.menus import GAME
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Screen, Tone

from .against_computer import has_just_begun, start_or_ask
from .cards import greet_and_begin
from .challenge import join_by_code, point_to_private

ANEW = ButtonType("renew", "wwnww", owned=True)
"""The digest of what it costs to give up a match against the computer, and the terms and level of the new one."""
POSTED_ANEW = ButtonType("anew", "nwnww", owned=True)
"""The same with that match's id. It is only on messages that are already posted."""
_OPTIONS = (
    Option("opponent", N_("Whom to challenge"), "person"),
    GAME,
    Option("length", N_("Points to play to, single, or money")),
    Option("level", N_("Play the computer at this level"), choices=LEVELS),
    Option("pace", N_("Time for a turn"), choices=PACE_LABELS),
    Option("rated", N_("Whether it counts for the ratings"), "flag"),
)

REMATCH = ButtonType("rematch", "n", on_card=True)


@command(
    "play",
    N_("Challenge someone, or play the computer"),
    *_OPTIONS,
    order=10,
    help=N_("/play challenges someone here, or with a level plays the computer."),
)
@command(
    "invite",
    N_("Invite anyone to play by private chat"),
    *_OPTIONS,
    order=15,
    online=True,
    help=N_("/invite and /join pair you with anyone, by private chat."),
)
async def play(ctx: Context, command: Command, *, store: Store, computer: Computer, platforms: Platforms) -> None:
    options = play_options(command, await last_terms(store, ctx.chat, ctx.t))
    other, level = command.other, options.level
    invitee = Invitee(options.username.lower(), options.username) if options.username else None
    if other and other.is_us:
        # Naming the bot is asking for the computer.
        level = level or "medium"
    elif (other and (other.is_bot or other.anonymous)) or (invitee and invitee.key.endswith("bot")):
        # A bare username cannot be looked up, but Telegram keeps those that end in "bot" for bots.
        raise Refusal("Only a person can be challenged. To play the computer, name a level: easy, medium or hard.")
    elif other:
        invitee = Invitee(other.id, tidy_name(other.name))
    if invitee and level:
        raise Refusal("Name either an opponent or a level of the computer, not both.")
    if invitee:
        challenges.require_other(ctx.actor, invitee)

    terms = options.terms
    if not options.pace_is_given and (level or not platforms.is_prompt(ctx.chat)):
        terms = terms.without_clock()
    if command.name == "play" or level:
        require_prompt(terms, ctx.chat, platforms)

    if level:
        await _play_computer(ctx, terms, level, store, computer)
    elif command.name == "invite" or (invitee and ctx.chat.private):
        await _invite(ctx, terms, store, platforms, invitee)
    elif ctx.chat.private:
        await ctx.post(_menu(ctx, terms, platforms))
    else:
        await challenges.challenge(store, ctx.actor, terms, invitee)
        await ctx.confirm()


@command(
    "join",
    N_("Take up an invitation, or find an opponent"),
    Option("code", N_("The invitation's code")),
    order=16,
    online=True,
)
async def join(ctx: Context, command: Command, *, store: Store) -> None:
    text, last = text_option(command, "code"), await last_terms(store, ctx.chat, ctx.t)
    if terms := terms_named(text, last):
        await _queue(ctx, terms, store)
    else:
        await join_by_code(ctx, text.removeprefix("/join"), store)


async def open_menu(ctx: Context, store: Store, platforms: Platforms) -> None:
    await ctx.post(_menu(ctx, await last_terms(store, ctx.chat, ctx.t), platforms))


@button(MENU)
async def change_menu(ctx: Context, variant: str, length: int, pace: str, *, platforms: Platforms) -> None:
    await ctx.update(_menu(ctx, read_terms(variant, length, pace), platforms, more=wants_more(pace)))


@button(BEGIN)
async def begin(
    ctx: Context,
    variant: str,
    length: int,
    pace: str,
    against: str,
    *,
    store: Store,
    computer: Computer,
    platforms: Platforms,
) -> None:
    """Start what the menu's last rows offer. `against` is a level of the computer, or else “invite” or “queue”."""
    terms = read_terms(variant, length, pace)
    require_prompt(terms, ctx.chat, platforms)
    if against == QUEUE:
        await _queue(ctx, terms, store)
    elif against != INVITE:
        await _play_computer(ctx, terms, registry.one_of(against, LEVELS), store, computer)
    elif ctx.chat.private:
        await invitations.invite(store, ctx.actor, terms, ctx.chat, None, by_button=True)
        await ctx.confirm()
    else:
        await challenges.challenge(store, ctx.actor, terms, None)
        await ctx.confirm()


@button(ANEW)
@button(POSTED_ANEW)
async def begin_anew(
    ctx: Context,
    old: str | int,
    variant: str,
    length: int,
    pace: str,
    level: str,
    *,
    store: Store,
    computer: Computer,
) -> None:
    terms, level = read_terms(variant, length, pace), registry.one_of(level, LEVELS)
    await _play_computer(
        ctx, terms, level, store, computer, giving_up=old if isinstance(old, str) else Cost(old).digest
    )


async def _play_computer(
    ctx: Context, terms: Terms, level: str, store: Store, computer: Computer, giving_up: str = ""
) -> None:
    """Start a match against the computer, or ask what to do with the one that is still being played here."""
    await require_computer(ctx, computer, terms.variant)
    await start_or_ask(
        ctx,
        store,
        challenges.play_computer(store, ctx.actor, terms, Level(level), giving_up),
        is_same=lambda old: (Terms.of(old), old.level) == (terms, level),
        anew_token=lambda cost: ANEW(ctx.actor.id, cost.digest, *terms_fields(terms), level),
        gives_up=bool(giving_up),
    )


async def _invite(ctx: Context, terms: Terms, store: Store, platforms: Platforms, invitee: Invitee | None) -> None:
    await require_asker_unbanned(store, ctx.actor)
    stored = await invitations.invite(store, ctx.actor, terms, await ctx.private_chat(), invitee)
    if not ctx.chat.private and not invitee:
        await ctx.post(Screen(invitation_text(stored, platforms, ctx.t), private=True))
    await ctx.confirm()


async def _queue(ctx: Context, terms: Terms, store: Store) -> None:
    """Join the queue. If nobody waits on these terms, offer those that others wait on, and the computer."""
    me = ctx.actor.id
    await require_asker_unbanned(store, ctx.actor)
    # Those who wait expect time limits, and a page does not show that its player's chat is open to warnings.
    private = await ctx.private_chat(me if ctx.actor.on_web else None)
    stored = await invitations.join_queue(store, ctx.actor, terms, private)
    if stored.is_waiting:
        await ctx.post(queue_screen(terms, await invitations.others_waiting(store, me), me, ctx.t))
    await point_to_private(ctx)


def _menu(ctx: Context, terms: Terms, platforms: Platforms, *, more: bool = False) -> Screen:
    clocks, online = platforms.is_prompt(ctx.chat), bool(ctx.platform.start_link("")) or platforms.has_web_board
    return menu_screen(terms, ctx.actor, ctx.t, clocks=clocks, online=online, more=more)


def _offer_rematch(at: SeatState) -> Iterator[Choice]:
    stored, asked = at.stored, at.rematch
    if stored.status is not Status.FINISHED or stored.origin is Origin.ARRANGED:
        return
    if asked is None and (stored.level or all(stored.players)):
        yield Choice(at.t("Rematch"), (), Tone.MAIN)
    elif (
        asked and asked.is_waiting and asked.invited == stored.players[at.seat] and Terms.of(asked) == Terms.of(stored)
    ):
        yield Choice(at.t("Accept the rematch"), (), Tone.MAIN)


async def _rematch(tap: Tap) -> StoredMatch:
    """Offer or accept a rematch. One that is on a card begins as by the card's Accept, wherever it is accepted."""
    ask = partial(rematch, tap.store, tap.computer, tap.platforms.private_chat, tap.actor, tap.match_id)
    try:
        return await ask()
    except WouldBegin as tried:
        offer = tried.waiting
    challenger = offer.players[0] or ""
    return await greet_and_begin(tap.actor, offer.chat, tap.store, tap.platforms, challenger, offer.names[0], ask)


@match_action(REMATCH, Placement.RESULT, _offer_rematch, order=10, for_both=True)
async def play_again(tap: Tap) -> Response:
    try:
        stored = await _rematch(tap)
    except AlreadyPlaying as playing:
        if playing.stored.id > tap.match_id and has_just_begun(playing.stored, tap.store):
            raise Refusal("That game has already started. Its board is here.") from None
        raise
    return Response(tap.t.text("The match is on. You play ⚫.") if stored.is_live and not stored.level else ())


def _offer_withdrawal(at: SeatState) -> Iterator[Choice]:
    if at.rematch and at.rematch.is_waiting and at.rematch.players[0] == at.stored.players[at.seat]:
        yield Choice(at.t("Withdraw"))


# In a chat these two stand under the offer's own message.
@match_action(WITHDRAW, Placement.RESULT, _offer_withdrawal, order=11, own_chat_handler=True)
async def withdraw_rematch(tap: Tap) -> None:
    await turn_rematch_down(tap.store, tap.actor, tap.match_id, EndReason.WITHDRAWN)


def _offer_refusal(at: SeatState) -> Iterator[Choice]:
    if at.rematch and at.rematch.is_waiting and at.rematch.invited == at.stored.players[at.seat]:
        yield Choice(at.t("Decline"))


@match_action(DECLINE, Placement.RESULT, _offer_refusal, order=11, own_chat_handler=True)
async def decline_rematch(tap: Tap) -> None:
    await turn_rematch_down(tap.store, tap.actor, tap.match_id, EndReason.DECLINED)
