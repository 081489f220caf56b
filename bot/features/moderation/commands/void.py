"""`Void`, under a finished match in an admin's /history."""

from bot.core.consequences import ConsequencesChanged
from bot.core.store import Store
from bot.features.moderation.actions import voids
from bot.features.moderation.screens import VOID, VOID_ASK, void_question
from bot.messaging.context import Context
from bot.messaging.menus import ask_again
from bot.messaging.registry import button
from bot.messaging.screen import Screen


@button(VOID_ASK)
async def ask_to_void(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(await _question(ctx, store, match_id))


@button(VOID)
async def void(ctx: Context, match_id: int, shown: str, *, store: Store) -> None:
    await ctx.require_admin()
    try:
        await voids.void(store, ctx.actor, match_id, shown)
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _question(ctx, store, match_id))
    return await ctx.update(Screen(ctx.t.text("Done.")))


async def _question(ctx: Context, store: Store, match_id: int) -> Screen:
    return void_question(await voids.preview(store, ctx.actor, match_id), ctx.actor.id, ctx.t)
