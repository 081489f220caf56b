"""/stats."""

from bot.core import profiles
from bot.core.people import Profile, tidy_name
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import VARIANTS, Refusal
from bot.engine.errors import N_, excerpt
from bot.engine.typed import folded
from bot.features.club.actions import club_of
from bot.features.coach.actions import reviews
from bot.features.home.screens import STATS, past_stats_screen, stats_screen, table_title, titles_text
from bot.features.match.commands.options import game_and_rest
from bot.features.rating.actions import queries
from bot.features.tournament.actions.queries import champions_called, titles_of
from bot.i18n.text import lines, user_text
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command
from bot.messaging.screen import Screen, next_choice
from renderer import draw_rating_graph

from .history import _require_readable


@command("stats", N_("Rating graph and records"), Option("player", N_("Whose records"), "person"), GAME, order=70)
async def stats(ctx: Context, command: Command, *, store: Store) -> None:
    variant, name = game_and_rest(command)
    player, community = ctx.actor.profile, ctx.chat.community_key
    if command.other and not command.other.is_us:
        player = await profiles.stored_profile(store, command.other.id) or Profile(
            command.other.id, tidy_name(command.other.name)
        )
    elif name and folded(name).removeprefix("@") not in (player.username, folded(player.name)):
        _require_readable(ctx, None)
        found = await queries.rated_players(store, community, name) or await champions_called(store, ctx.chat, name)
        if not found:
            raise Refusal(
                "Nobody called “{name}” has a rated result here. Try their @username, or reply to them.",
                name=excerpt(name),
            )
        if len(found) > 1:
            raise Refusal(
                "Several players here are called “{name}”. Give a @username, or reply to one.", name=excerpt(name)
            )
        player = found[0]
    await ctx.post(await _read_stats(ctx, store, player, variant.name if variant else None))


@button(STATS)
async def switch_table(ctx: Context, user: str, variant: str, level: str, *, store: Store) -> None:
    player = await profiles.stored_profile(store, f"{ctx.chat.platform}:{user}")
    if player is None:
        raise Refusal("That player is no longer here.")
    await ctx.update(await _read_stats(ctx, store, player, registry.one_of(variant, VARIANTS), level))


async def _read_stats(
    ctx: Context, store: Store, player: Profile, wanted: str | None, wanted_level: str | None = None
) -> Screen:
    """Read a player's records in one table, and return their screen. The game and the level choose the table."""
    t, community = ctx.t, ctx.chat.community_key
    _require_readable(ctx, player)
    held = {(s.variant, s.level): s for s in await queries.standings_of(store, player.id, community)}
    titles = await titles_of(store, player.id, ctx.chat)
    keys = [key for key in held if wanted in (None, key[0])]
    if not keys and (past := await queries.past_rivals(store, player.id, community, wanted)):
        return past_stats_screen(player, titles, past, (await club_of(store, community)).season, t)
    if titles and not held:
        return Screen(
            lines(user_text(player.name), titles_text(titles, t), t("There are no rated results to show here yet."))
        )
    if not held:
        raise Refusal("There are no rated results to show here yet. A finished match with /play gives one.")
    if not keys:
        raise Refusal(
            "{name} has no rated results in that game here. Send /stats with no game to see the others.",
            name=player.name,
        )
    key = max(keys, key=lambda key: key[1] == wanted_level)
    standing = held[key]
    records = await queries.records_of(store, standing)
    decisions = await reviews.latest_decisions(store, player.id, standing.variant)
    theme = (await ctx.appearance(store)).theme
    graph = await in_thread(draw_rating_graph, records.curve, table_title(standing, t), theme)
    following = held[next_choice(sorted(held), key)] if len(held) > 1 else None
    return stats_screen(player, standing, records, titles, decisions, graph, following, ctx.actor.id, t)
