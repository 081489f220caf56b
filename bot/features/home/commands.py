"""/start, /help, /home, /history and /stats."""

from bot.core import profiles, sharing
from bot.core.child_jobs import ChildJobs
from bot.core.people import Profile, tidy_name
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import VARIANTS, Refusal
from bot.engine.errors import N_, excerpt
from bot.engine.typed import folded
from bot.features.account import commands as account_commands
from bot.features.club.actions import club_of
from bot.features.coach.actions import reviews
from bot.features.coach.commands import learn
from bot.features.lobby.commands import challenge, play
from bot.features.match.actions import chats, queries
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.sign_ins import HOME, NO_MATCH
from bot.features.match.commands.board import result_buttons
from bot.features.match.commands.open_board import WebBoard, note_link
from bot.features.match.commands.options import game_and_rest
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.match.screens.scenes import ShownGame
from bot.features.rating import commands as rating_commands
from bot.features.rating.actions import queries as rating_queries
from bot.features.tournament.actions.queries import champions_called, ruling_on, titles_of
from bot.formats import write_match
from bot.i18n.text import lines, user_text
from bot.messaging import registry
from bot.messaging.context import Context, named_player
from bot.messaging.menus import GAME
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import Option, button, command, link
from bot.messaging.screen import Button, File, MiniApp, Screen
from bot.messaging.zones import zone_of
from renderer import draw_rating_graph

from .screens import (
    EXPORT,
    HISTORY,
    HISTORY_PAGE,
    HOME_LINK,
    OPEN,
    STATS,
    commands_screen,
    help_screen,
    history_screen,
    past_stats_screen,
    play_button,
    stats_screen,
    stray_text_screen,
    table_title,
    titles_text,
    welcome_screen,
)


@link("")
async def follow_link(ctx: Context, payload: str, *, store: Store) -> None:
    """Handle a link that no other feature knows: a greeting, or else an invitation's code."""
    if payload != "hello" and ctx.chat.private:
        await challenge.join_by_code(ctx, payload, store)
    else:
        await welcome(ctx, store=store)


@command("start", N_("Begin here"), order=180, anonymous=True)
async def welcome(ctx: Context, command: Command | None = None, *, store: Store) -> None:
    await ctx.post(welcome_screen(ctx.t))
    await chats.fetch_from_group(store, ctx.actor)


@command("help", N_("What this bot does"), order=170, anonymous=True)
async def show_help(ctx: Context, command: Command | None = None) -> None:
    await ctx.post(help_screen(ctx.t))


@registry.text_takers.add(100)
async def answer_stray_text(ctx: Context, command: Command) -> bool:
    await ctx.post(stray_text_screen(ctx.t))
    return True


@command(
    "home",
    N_("My matches and more, in a browser"),
    order=55,
    online=True,
    help=N_("/home opens your matches in a browser."),
)
async def offer_home(ctx: Context, command: Command | None = None, *, store: Store, web: WebBoard) -> None:
    """Lead to the web app's home: by a private link, or where there are Mini Apps by a button."""
    if ctx.platform.has_board_beside:
        raise Refusal("The home is beside this chat.")
    if ctx.platform.shows_privately:
        return await give_home_link(ctx, store=store, web=web)
    opener = Button(ctx.t("Home"), HOME_LINK(), app=MiniApp(web.address_of(HOME), HOME, HOME))
    return await ctx.post(Screen(ctx.t.text("Your home:"), ((opener,),)))


@link(HOME)
async def offer_home_in_private(ctx: Context, payload: str, *, store: Store, web: WebBoard) -> None:
    await offer_home(ctx, store=store, web=web)


@button(HOME_LINK)
async def give_home_link(ctx: Context, *, store: Store, web: WebBoard) -> None:
    if not ctx.platform.shows_privately:
        raise registry.unknown_button()
    address = web.address_of(HOME)
    await profiles.store_player(store, ctx.actor.profile)
    await note_link(ctx, store, ctx.t("Your home:"), address, NO_MATCH)


@result_buttons.add()
def play_after_lesson(shown_game: ShownGame) -> list[Button]:
    return [play_button(shown_game.t)] if shown_game.stored.lesson else []


@button(OPEN)
async def open_screen(ctx: Context, screen: str, *, store: Store, platforms: Platforms) -> None:
    match registry.one_of(screen, ("learn", "help", "commands", "play", "rules", "leaderboard", "settings")):
        case "learn":
            await learn.open_menu(ctx)
        case "help":
            await show_help(ctx)
        case "commands":
            await ctx.post(commands_screen(ctx.t, online=bool(ctx.platform.start_link(""))))
        case "play":
            await play.open_menu(ctx, store, platforms)
        case "rules":
            await learn.open_rules(ctx, store)
        case "leaderboard":
            await rating_commands.open_leaderboard(ctx, store)
        case _:
            await account_commands.settings(ctx)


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
    zone = zone_of((await club_of(store, ctx.chat.community_key)).time_zone)
    matches = [(stored, await ruling_on(store, stored.id)) for stored in found.matches]
    is_admin = bool(matches) and await ctx.is_known_admin()
    return history_screen(matches, player, page, zone, ctx.actor, ctx.t, has_more=found.has_more, is_admin=is_admin)


def _require_readable(ctx: Context, player: Profile | None) -> None:
    """Refuse, in a private chat, any records but the asker's own."""
    if ctx.chat.private and not (player and player.id == ctx.actor.id):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")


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
        found = await rating_queries.rated_players(store, community, name) or await champions_called(
            store, ctx.chat, name
        )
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
    held = {(s.variant, s.level): s for s in await rating_queries.standings_of(store, player.id, community)}
    titles = await titles_of(store, player.id, ctx.chat)
    keys = [key for key in held if wanted in (None, key[0])]
    if not keys and (past := await rating_queries.past_rivals(store, player.id, community, wanted)):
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
    records = await rating_queries.records_of(store, standing)
    decisions = await reviews.latest_decisions(store, player.id, standing.variant)
    theme = (await ctx.appearance(store)).theme
    graph = await in_thread(draw_rating_graph, records.curve, table_title(standing, t), theme)
    # This game's other tables, and the first of each other game.
    others = [held[each] for each in sorted(keys) if each[0] == key[0] and each != key]
    others += [
        held[min(each for each in held if each[0] == game)] for game in sorted({game for game, _ in held} - {key[0]})
    ]
    return stats_screen(player, standing, records, titles, decisions, graph, others, ctx.actor.id, t)
