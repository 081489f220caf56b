"""/resign, and an admin's cancelling of a match."""

from bot.core.consequences import ConsequencesChanged
from bot.core.store import Store
from bot.engine import Match, Refusal
from bot.engine.errors import N_
from bot.features.match.action_list import (
    SeatState,
)
from bot.features.match.actions import endings
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.menus import CANCEL, CANCEL_AS_SHOWN, CANCEL_ASK, cancel_screen, resign_screen
from bot.features.match.screens.phrases import concession_price, rated_text
from bot.i18n.language import Language
from bot.messaging.context import Context
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import button, command
from bot.messaging.screen import Screen

from .turns import match_here


@command("resign", N_("Resign the game or concede the match"), order=40)
async def resign_menu(ctx: Context, command: Command, *, store: Store) -> None:
    await ask_to_resign(ctx, store, await match_here(ctx, store))


async def ask_to_resign(ctx: Context, store: Store, stored: StoredMatch) -> None:
    if stored.between_games and not stored.counts_down:
        raise Refusal("No game is in progress. Press End session under the board, or find it with /board.")
    seat = stored.seat_of(ctx.actor.id)
    at = SeatState(stored, seat, ctx.t, loss_is_rated=await endings.loss_is_rated(store, stored, seat))
    await ctx.post(resign_screen(at, ctx.actor.id, cancel_button(ctx)))


def price_text(match: Match, seat: int, t: Language) -> str | None:
    """Say what conceding costs where a game is paid for, which is more than it seems."""
    if match.length or match.game.result:
        return None
    stake = concession_price(match, seat, t)
    return t("Giving up loses {stake}, the most that this game could still cost.", stake=stake)


async def loss_text(store: Store, stored: StoredMatch, seat: int, t: Language) -> str:
    return rated_text(await endings.loss_is_rated(store, stored, seat), t)


@button(CANCEL_ASK)
async def ask_to_cancel(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(await _cancel_question(ctx, store, match_id))


@button(CANCEL)
@button(CANCEL_AS_SHOWN)
async def cancel(ctx: Context, match_id: int, shown: str | None = None, *, store: Store) -> None:
    await ctx.require_admin()
    try:
        await endings.cancel_as_admin(store, ctx.actor, match_id, shown)
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _cancel_question(ctx, store, match_id))
    return await ctx.update(Screen(ctx.t.text("The match is cancelled.")))


async def _cancel_question(ctx: Context, store: Store, match_id: int) -> Screen:
    stored = await get_match(store, match_id)
    endings.require_cancellable(stored, ctx.actor)
    return cancel_screen(stored, ctx.actor.id, cancel_button(ctx, ctx.t("Keep it")), ctx.t)
