"""/club with its buttons, and the notices of a new season and of the results chat."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions import rooms
from bot.features.match.screens.buttons import read_terms, wants_more
from bot.i18n.text import joined
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context, named_player, text_option
from bot.messaging.notices import Notice
from bot.messaging.platform import Command, Threads
from bot.messaging.registry import Option, button, command, notice
from bot.messaging.screen import Screen
from bot.messaging.zones import read_zone

from . import actions
from .actions import Club, Purpose, last_terms
from .screens import (
    DRAFT,
    PAGE,
    REMOVE_DIRECTOR,
    SEASON,
    SET,
    TERMS,
    THREADS_NEED,
    directors_screen,
    main_screen,
    season_screen,
    terms_screen,
)

_PAGES = ("main", "terms", "directors", "season")
_SETTINGS = ("play-here", "anywhere", "results", "threads", "anyone", "last-terms")


@command(
    "club",
    N_("An admin's settings for this community"),
    Option("director", N_("Someone who may open tournaments"), "person"),
    Option("zone", N_("The club's time zone: Europe/Moscow, UTC+3")),
    order=90,
    online=True,
)
async def club(ctx: Context, command: Command, *, store: Store) -> None:
    if ctx.chat.private:
        raise Refusal("/club is for the admins of a group or a server. Your own settings are in /settings.")
    await ctx.require_admin()
    zone, page = text_option(command, "zone"), "main"
    if zone.startswith("@") or (command.other and not zone):
        await actions.name_director(store, ctx.actor, await named_player(ctx, command, store))
        page = "directors"
    elif command.other and command.options:
        raise Refusal("Give a director or a time zone, one at a time.")
    elif zone:
        await actions.save(store, ctx.actor, _blank(ctx)._replace(time_zone=read_zone(zone)), "time_zone")
    await _show(ctx, store, page)


@button(PAGE)
async def turn_page(ctx: Context, page: str, *, store: Store) -> None:
    await ctx.require_admin()
    await _show(ctx, store, registry.one_of(page, _PAGES))


@button(SET)
async def change(ctx: Context, setting: str, on: int, *, store: Store) -> None:
    await ctx.require_admin()
    actor, blank, page = ctx.actor, _blank(ctx), "main"
    match registry.one_of(setting, _SETTINGS):
        case "play-here" | "results" if on:
            purpose = Purpose.RESULTS if setting == "results" else Purpose.PLAY
            if purpose is Purpose.RESULTS:
                await ctx.post_unasked(Screen(ctx.t.text("This club's results will be posted here.")))
            await actions.add_chat(store, actor, purpose, ctx.platform.address_of(ctx.chat) or "")
        case "play-here" | "anywhere":
            await actions.remove_chats(store, actor, Purpose.PLAY, only_this=setting == "play-here")
        case "results":
            await actions.remove_chats(store, actor, Purpose.RESULTS, only_this=False)
        case "threads":
            await actions.save(
                store, actor, blank._replace(threads=bool(on) and isinstance(ctx.platform, Threads)), "threads"
            )
        case "anyone":
            await actions.save(store, actor, blank._replace(anyone_directs=bool(on)), "anyone_directs")
            page = "directors"
        case _:
            await actions.save(store, actor, blank, "variant", "length", "pace")
    await _show(ctx, store, page)


@button(DRAFT)
async def draft_terms(ctx: Context, variant: str, length: int, pace: str, *, store: Store) -> None:
    await ctx.require_admin()
    club = await actions.club_of(store, ctx.chat.community_key)
    await ctx.update(terms_screen(club, read_terms(variant, length, pace), ctx.actor.id, ctx.t, more=wants_more(pace)))


@button(TERMS)
async def set_terms(ctx: Context, variant: str, length: int, pace: str, *, store: Store) -> None:
    await ctx.require_admin()
    terms = read_terms(variant, length, pace)
    chosen = _blank(ctx)._replace(variant=terms.variant.name, length=terms.stored_length, pace=terms.pace)
    await actions.save(store, ctx.actor, chosen, "variant", "length", "pace")
    await _show(ctx, store, "terms")


@button(REMOVE_DIRECTOR)
async def remove_director(ctx: Context, user: str, *, store: Store) -> None:
    await ctx.require_admin()
    await actions.remove_director(store, ctx.actor, f"{ctx.chat.platform}:{user}")
    await _show(ctx, store, "directors")


@button(SEASON)
async def start_season(ctx: Context, ending: int, *, store: Store) -> None:
    await ctx.require_admin()
    await actions.start_season(store, ctx.actor, ending)
    await _show(ctx, store, "main")


@notice(actions.NEW_SEASON)
async def new_season(notice: Notice, appearance: Appearance) -> Screen:
    return Screen(
        appearance.t.text(
            "🏁 Season {number} has begun, and every rating here starts afresh. /leaderboard keeps the old tables.",
            number=notice.subject,
        )
    )


def _blank(ctx: Context) -> Club:
    """A club with default values, to carry the fields that `actions.save` is to write."""
    return Club(ctx.chat.community_key)


async def _show(ctx: Context, store: Store, page: str) -> None:
    """Read the club's settings, and show a page of them."""
    t, me, chosen = ctx.t, ctx.actor.id, await actions.settings_of(store, ctx.chat.community_key)
    match page:
        case "terms":
            screen = terms_screen(chosen.club, await last_terms(store, ctx.chat, t), me, t)
        case "directors":
            screen = directors_screen(chosen, me, t)
        case "season":
            screen = season_screen(chosen.club, me, t)
        case _:
            screen = main_screen(chosen, ctx.chat, ctx.platform, me, t)
    await ctx.update(screen)


@notice(rooms.NO_THREAD)
async def no_thread(notice: Notice, appearance: Appearance) -> Screen:
    """Say why a match has not got the thread that the club wants for it."""
    return Screen(joined(appearance.t("This match is played here."), appearance.t(THREADS_NEED)))
