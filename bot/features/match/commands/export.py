"""/export, and the animated replay."""

from bot.core import sharing
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.screens.board import replay_gif
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.scenes import plate_names
from bot.formats import write_match
from bot.messaging.context import Context
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, File, Screen

ANIMATE = ButtonType("animate", "n", owned=True)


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
