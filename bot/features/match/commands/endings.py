"""An admin's cancelling of a match."""

from bot.core.consequences import ConsequencesChanged
from bot.core.store import Store
from bot.features.match.actions import endings
from bot.features.match.actions.saving import get_match
from bot.features.match.screens.menus import CANCEL, CANCEL_AS_SHOWN, CANCEL_ASK, cancel_screen
from bot.messaging.context import Context
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.registry import button
from bot.messaging.screen import Screen


@button(CANCEL_ASK)
async def ask_to_cancel(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(await _cancel_question(ctx, store, match_id))


@button(CANCEL)
@button(CANCEL_AS_SHOWN)
async def cancel(ctx: Context, match_id: int, shown: str = "", *, store: Store) -> None:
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
