"""/games and /export: a player's open matches, and their last one as a file or a replay."""

from bot.core import sharing
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions import chats, queries
from bot.features.match.actions.saving import get_match
from bot.features.match.screens.board import replay_gif
from bot.features.match.screens.menus import GAMES_PAGE, PAGE_SIZE, games_screen
from bot.features.match.screens.menus import SWITCH as SWITCH
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.scenes import plate_names
from bot.formats import write_match
from bot.messaging.context import Context
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, File, Screen

ANIMATE = ButtonType("animate", "n", owned=True)


@button(SWITCH)
async def switch(ctx: Context, match_id: int, *, store: Store) -> None:
    await chats.show_here(store, ctx.actor, match_id)
    await ctx.confirm()


@command("games", N_("My unfinished matches"), order=50)
async def games(ctx: Context, command: Command, *, store: Store) -> None:
    await ctx.post(await _screen(ctx, store, 0))


@button(GAMES_PAGE)
async def turn_page(ctx: Context, page: int, *, store: Store) -> None:
    await ctx.update(await _screen(ctx, store, page))


async def _screen(ctx: Context, store: Store, page: int) -> Screen:
    me, chat = ctx.actor.id, ctx.chat
    others = None if chat.private else await queries.live_page(store, chat, page, PAGE_SIZE, other_than=me)
    if not (others and (others.matches or page) and await ctx.is_known_admin()):
        others = None
    found = await queries.open_in_community(store, me, chat)
    return games_screen(ctx.actor, found, others, page, ctx.platform.address_of, ctx.t)


@command("export", N_("My last match as a file"), order=120)
async def export(ctx: Context, command: Command, *, store: Store, jobs: ChildJobs) -> None:
    t, me, stored = ctx.t, ctx.actor.id, await queries.require_finished(store, ctx.actor)
    async with sharing.job_slot(store, me):
        suffix, text = await jobs.run(me, write_match, await queries.record_of(store, stored, seat_names(stored, t)))
    animate = Button(t("Replay the last game"), ANIMATE(me, stored.id))
    file = File(f"nardbot-{stored.id}{suffix}", text.encode())
    await ctx.post(Screen(t.text("Your last finished match."), ((animate,),), file=file))


@button(ANIMATE)
async def animate(ctx: Context, match_id: int, *, store: Store, jobs: ChildJobs) -> None:
    t, me, stored = ctx.t, ctx.actor.id, await get_match(store, match_id)
    seat = stored.seat_of(me)
    if not (stored.has_ended and stored.has_begun):
        raise Refusal("Finish this match first.")
    await ctx.confirm(t.text("Drawing the replay…"))
    record = await queries.record_of(store, stored, await plate_names(store, stored, t))
    async with sharing.job_slot(store, me):
        gif = await jobs.run(me, replay_gif, record, await ctx.appearance(store), seat)
    await ctx.post(Screen(t.text("The last game, move by move."), file=File(f"nardbot-{stored.id}.gif", gif)))
