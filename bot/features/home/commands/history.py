"""/history."""

from bot.core import profiles, sharing
from bot.core.child_jobs import ChildJobs
from bot.core.people import Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club import actions as club_actions
from bot.features.home.screens import EXPORT, HISTORY, HISTORY_PAGE, history_screen
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.tournament.actions.queries import overruling_of
from bot.formats import write_match
from bot.messaging.context import Context, named_player
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command
from bot.messaging.screen import File, Screen
from bot.messaging.zones import zone_of


@command(
    "history",
    N_("Finished matches, to review or export"),
    Option("player", N_("Whose matches"), "person"),
    order=100,
    help=N_("/history lists finished matches, yours or this community's."),
)
async def show_history(ctx: Context, command: Command, *, store: Store) -> None:
    me = ctx.actor.profile
    player: Profile | None = me
    if command.other or command.text.strip().removeprefix("@").casefold() not in ("", me.username):
        player = await named_player(ctx, command, store)
    elif not (ctx.chat.private or (await queries.finished_page(store, ctx.chat, me.id, 0, 1)).matches):
        player = None
    await ctx.post(await _read_history(ctx, store, player, 0))


@button(HISTORY)
async def turn_history_page(ctx: Context, user: str, page: int, pressed: str, *, store: Store) -> None:
    """Show another page. `pressed` only keeps two buttons that lead to the same page apart."""
    wanted, me = f"{ctx.chat.platform}:{user}", ctx.actor.profile
    player = me if wanted == me.id else await profiles.stored_profile(store, wanted)
    if user and player is None:
        raise Refusal("That player is no longer here.")
    await ctx.update(await _read_history(ctx, store, player, page))


@button(EXPORT)
async def export(ctx: Context, match_id: int, *, store: Store, jobs: ChildJobs) -> None:
    t, stored = ctx.t, await get_match(store, match_id)
    queries.require_readable(stored, ctx.actor.id, ctx.chat)
    record = await queries.record_of(store, stored, seat_names(stored, t))
    async with sharing.job_slot(store, ctx.actor.id):
        suffix, text = await jobs.run(ctx.actor.id, write_match, record)
    await ctx.post(
        Screen(result_line(stored, t), file=File(f"nardbot-{stored.id}{suffix}", text.encode()), private=True)
    )


async def _read_history(ctx: Context, store: Store, player: Profile | None, page: int) -> Screen:
    """Read a page of a player's finished matches, or of the community's, and return its screen."""
    _require_readable(ctx, player)
    found = await queries.finished_page(store, ctx.chat, player.id if player else None, page, HISTORY_PAGE)
    zone = zone_of((await club_actions.club_of(store, ctx.chat.community_key)).time_zone)
    matches = [(stored, await overruling_of(store, stored.id)) for stored in found.matches]
    return history_screen(matches, player, page, zone, ctx.actor, ctx.t, has_more=found.has_more)


def _require_readable(ctx: Context, player: Profile | None) -> None:
    """Refuse, in a private chat, any records but the asker's own."""
    if ctx.chat.private and not (player and player.id == ctx.actor.id):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")
