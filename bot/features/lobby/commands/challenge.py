"""The buttons of a waiting match, joining by a code, and /fair."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club.actions import require_asker_unbanned
from bot.features.lobby.actions import challenges, invitations
from bot.features.lobby.screens import (
    ACCEPT,
    CHANGE_TERMS,
    DECLINE,
    JOIN,
    NEW_TERMS,
    WITHDRAW,
    dice_screen,
    new_terms_screen,
    terms_menu_screen,
)
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import EndReason, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import read_terms, require_prompt, wants_more
from bot.features.match.screens.phrases import seat_names, terms_text
from bot.i18n.text import lines
from bot.messaging.context import Context, PrivateChatClosed, text_option
from bot.messaging.platform import Command, Platforms, Press
from bot.messaging.registry import ButtonType, Option, button, command, is_menu_of, unknown_button

from .cards import accept_posted

TAKE_UP = ButtonType("takeup", "n", on_board=True)
"""Accepts an invitation without naming its terms. Only messages that are already posted have it."""
TERMS = ButtonType("terms", "nwnw", on_board=True)
"""Changes the terms from under the challenge itself. Only messages that are already posted have it."""


@button(ACCEPT)
async def accept(
    ctx: Context, match_id: int, variant: str, length: int, pace: str, *, store: Store, platforms: Platforms
) -> None:
    stored, terms = await get_match(store, match_id), read_terms(variant, length, pace)
    if ctx.chat.is_visited and not stored.code:
        await accept_posted(ctx, stored, terms, store, platforms)
    elif stored.code and (stored.invited or not stored.is_waiting):
        challenges.require_settled_terms(invitations.joinable(stored, ctx.actor), store.uptime.now())
        await _join(ctx, store, stored, terms)
    else:
        await challenges.accept(store, ctx.actor, match_id, terms)
        await ctx.confirm(ctx.t.text("The match is on. You play ⚫."))


@button(TAKE_UP)
async def accept_first_terms(ctx: Context, match_id: int, *, store: Store) -> None:
    invitation = invitations.joinable(await get_match(store, match_id), ctx.actor)
    if not invitation.invited:
        raise unknown_button()  # An invitation to anyone never had this button, and only its code opens it.
    await _join(ctx, store, invitation, None)


@button(JOIN)
async def accept_new_terms(ctx: Context, code: str, variant: str, length: int, pace: str, *, store: Store) -> None:
    invitation, _ = await invitations.find(store, ctx.actor, code)
    await _join(ctx, store, invitation, read_terms(variant, length, pace))


async def join_by_code(ctx: Context, text: str, store: Store) -> None:
    """Accept the invitation whose code begins the text."""
    invitation, word = await invitations.find(store, ctx.actor, text)
    await _join(ctx, store, invitation, None, word)


async def _join(ctx: Context, store: Store, invitation: StoredMatch, shown: Terms | None, word: str = "") -> None:
    """Seat the asker in an invitation, or ask them first if its terms are not those that they were told."""
    await require_asker_unbanned(store, ctx.actor)
    try:
        invitations.require_terms(invitation, shown)  # Before the private chat is told to expect a board.
        await invitations.join(store, ctx.actor, invitation.id, await ctx.private_chat(), word, shown)
    except challenges.TermsChanged as changed:
        if word:
            await invitations.keep_word(store, ctx.actor, invitation.id, word)
        await ctx.post(new_terms_screen(changed.stored, ctx.actor.id, ctx.t))
    except PrivateChatClosed:
        if isinstance(ctx.request, Press):
            await ctx.confirm(link=ctx.platform.start_link(invitation.code or ""))
        raise
    else:
        await point_to_private(ctx)


async def point_to_private(ctx: Context) -> None:
    """Confirm a request, and in a group say that it goes on in the private chat."""
    if not ctx.chat.private:
        await ctx.note(ctx.t.text("See our private chat."))
    await ctx.confirm()


@button(DECLINE)
async def decline(ctx: Context, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, ctx.actor, match_id, EndReason.DECLINED)
    await ctx.confirm()


@button(WITHDRAW)
async def withdraw(ctx: Context, match_id: int, *, store: Store) -> None:
    await challenges.turn_down(store, ctx.actor, match_id, EndReason.WITHDRAWN)
    await ctx.confirm()


@button(CHANGE_TERMS)
async def open_terms_menu(ctx: Context, match_id: int, *, store: Store, platforms: Platforms) -> None:
    stored = challenges.changeable(await get_match(store, match_id), ctx.actor)
    await ctx.post(terms_menu_screen(stored, ctx.actor.id, ctx.t, clocks=platforms.is_prompt(ctx.chat)))


@button(NEW_TERMS)
@button(TERMS)
async def change_terms(
    ctx: Context, match_id: int, variant: str, length: int, pace: str, *, store: Store, platforms: Platforms
) -> None:
    terms, me = read_terms(variant, length, pace), ctx.actor.id
    require_prompt(terms, ctx.chat, platforms)
    stored = await challenges.change_terms(store, ctx.actor, match_id, terms)
    await ctx.confirm(lines(terms_text(terms, ctx.t)))
    if isinstance(ctx.request, Press) and is_menu_of(ctx.request.token, me):
        clocks = platforms.is_prompt(ctx.chat)
        await ctx.update(terms_menu_screen(stored, me, ctx.t, clocks=clocks, more=wants_more(pace)))


@command("fair", N_("Check the dice"), Option("word", N_("A word of yours to mix into the dice")), order=130)
async def fair(ctx: Context, command: Command, *, store: Store) -> None:
    t = ctx.t
    if word := text_option(command, "word"):
        await challenges.add_word(store, ctx.actor, word)
        await ctx.note(t.text("Your word is mixed into the dice."))
        return await ctx.confirm()

    current = next(iter(await queries.open_here(store, ctx.actor.id, ctx.chat)), None)
    finished = await queries.last_finished(store, ctx.actor)
    if not (current or finished):
        raise Refusal(
            "The 16 digits after 🔒 begin the hash of a secret seed. It fixes a match's dice, and I show it here once "
            "the match is over. While a challenge waits, send /fair with a word of your own to mix that into the dice."
        )
    events = (await queries.record_of(store, finished, seat_names(finished, t))).events if finished else ()
    return await ctx.post(dice_screen(current, finished, events, ctx.actor.id, t))
