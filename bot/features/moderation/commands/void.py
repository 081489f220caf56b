"""`Void`, under a finished match in an admin's /history."""

from bot.core.store import Store
from bot.features.moderation.actions import voids
from bot.features.moderation.model import Effect
from bot.features.moderation.screens import VOID, VOID_ASK, void_question
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.registry import button
from bot.messaging.screen import Screen


@button(VOID_ASK)
async def ask_to_void(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(void_question(await voids.preview(store, ctx.actor, match_id), ctx.actor.id, ctx.t))


@button(VOID)
async def void(ctx: Context, match_id: int, effect: str, gives_up: int, *, store: Store) -> None:
    await ctx.require_admin()
    await voids.void(store, ctx.actor, match_id, registry.one_of(effect, list(Effect)), gives_up=bool(gives_up))
    await ctx.update(Screen(ctx.t.text("Done.")))
