"""/ban with its buttons, and the log."""

from dataclasses import replace

from bot.core import profiles
from bot.core.consequences import ConsequencesChanged
from bot.core.people import Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club.actions import club_of
from bot.features.moderation import screens
from bot.features.moderation.actions import bans, log
from bot.features.moderation.screens import BAN, BANS_ON_A_PAGE, BANS_PAGE, LIFT, LIFT_ASK, LOG_PAGE, OPEN_LOG, TERM
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context, named_player, require_one_player
from bot.messaging.menus import ask_again
from bot.messaging.notices import Notice
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command, notice
from bot.messaging.screen import Screen

from .term import checked, cut_name, read_hours


@command(
    "ban",
    N_("Bar a member from the games here, or see the admins' log"),
    Option("player", N_("Whom to ban"), "person"),
    Option("term", N_("For how long: 3 days, 2 weeks, forever")),
    order=91,
    online=True,
    help=N_("/ban lets an admin bar a member, and shows everyone the admins' log."),
)
async def ban(ctx: Context, command: Command, *, store: Store) -> None:
    if ctx.chat.private or ctx.chat.is_visited:
        raise Refusal("/ban is for the admins of a group or a server. To keep a player away from you, use /block.")
    if not (command.other or command.options or command.text.strip()):
        return await ctx.post(await (_bans_page if await ctx.is_known_admin() else _log_page)(ctx, store, 0))
    await ctx.require_admin()
    name, words = cut_name(command.text, is_named=command.other is not None)
    if not (name or command.other):
        raise Refusal("Name the player to ban, or send /ban in reply to them.")
    require_one_player(command, name)
    player = await named_player(ctx, replace(command, text=name), store)
    question = await _question(ctx, store, player, read_hours(command.options.get("term", words)))
    await profiles.introduce(store, player)
    return await ctx.post(question)


@button(TERM)
async def choose_term(ctx: Context, user: str, hours: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(await _question(ctx, store, await _profile(ctx, store, user), hours and checked(hours)))


@button(BAN)
async def confirm_ban(ctx: Context, user: str, hours: int, replacing: int, shown: str, *, store: Store) -> None:
    await ctx.require_admin()
    player = await _profile(ctx, store, user)
    try:
        await bans.ban(store, ctx.actor, player.id, hours and checked(hours), replacing, shown)
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _question(ctx, store, player, hours))
    return await ctx.update(Screen(ctx.t.text("Done.")))


@button(BANS_PAGE)
async def turn_bans_page(ctx: Context, page: int, *, store: Store) -> None:
    await ctx.require_admin()
    await ctx.update(await _bans_page(ctx, store, page))


@button(LIFT_ASK)
async def ask_to_lift(ctx: Context, ban_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    found = await bans.liftable(store.reader, ctx.actor, ban_id, store.uptime.now())
    player = await profiles.stored_profile(store, found.player)
    await ctx.update(screens.lift_question(found, player, await _zone(ctx, store), ctx.actor.id, ctx.t))


@button(LIFT)
async def lift(ctx: Context, ban_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await bans.lift(store, ctx.actor, ban_id)
    await ctx.update(Screen(ctx.t.text("Done.")))


@button(OPEN_LOG)
async def open_log(ctx: Context, *, store: Store) -> None:
    await ctx.post(await _log_page(ctx, store, 0))


@button(LOG_PAGE)
async def turn_log_page(ctx: Context, page: int, *, store: Store) -> None:
    await ctx.update(await _log_page(ctx, store, page))


@notice(log.LOGGED)
async def logged(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """Announce a ban or its lifting. Its copy in the results chat, which has a detail, notifies nobody."""
    line, zone = await log.line_of(store, notice.subject), (await club_of(store, notice.community)).time_zone
    return screens.announcement(line, zone, appearance.t, called=notice.detail == "{}") if line else None


async def _profile(ctx: Context, store: Store, user: str) -> Profile:
    player = f"{ctx.chat.platform}:{user}"
    return await profiles.stored_profile(store, player) or Profile(player, ctx.t("A former player"))


async def _question(ctx: Context, store: Store, player: Profile, hours: int) -> Screen:
    preview = await bans.preview(store, ctx.actor, player.id, store.uptime.now())
    return screens.ban_question(player, hours, preview, await _zone(ctx, store), ctx.actor.id, ctx.t)


async def _bans_page(ctx: Context, store: Store, page: int) -> Screen:
    rest = (await bans.in_force(store, ctx.chat.community_key))[page * BANS_ON_A_PAGE :]
    shown, zone = await bans.with_names(store, rest[:BANS_ON_A_PAGE]), await _zone(ctx, store)
    return screens.bans_screen(shown, page, zone, ctx.actor.id, ctx.t, has_more=len(rest) > len(shown))


async def _log_page(ctx: Context, store: Store, page: int) -> Screen:
    shown, has_more = await log.page_of(store, ctx.chat.community_key, page)
    return screens.log_screen(shown, page, await _zone(ctx, store), ctx.actor.id, ctx.t, has_more=has_more)


async def _zone(ctx: Context, store: Store) -> str:
    return (await club_of(store, ctx.chat.community_key)).time_zone
