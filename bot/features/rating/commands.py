"""/leaderboard, and the notices about results."""

import json

from bot.core.store import Store
from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.features.club import actions as club_actions
from bot.features.club.actions import club_of, last_terms, season_period
from bot.features.match.actions.saving import find_match
from bot.features.match.commands.options import game_option
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.rating.actions import queries, taking_back
from bot.features.rating.actions.queries import ALL_TIME, Ladder, month_of
from bot.features.rating.screens import _LEVELS, LADDER, MORE_GAMES, leaderboard_screen
from bot.i18n.text import joined, lines, user_text
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.notices import Notice
from bot.messaging.platform import Command
from bot.messaging.registry import button, command, notice
from bot.messaging.screen import Screen


@command(
    "leaderboard",
    N_("The ratings table"),
    GAME,
    order=60,
    help=N_("/leaderboard and /stats show the ratings, and /fair checks the dice."),
)
async def leaderboard(ctx: Context, command: Command, *, store: Store) -> None:
    await open_leaderboard(ctx, store, game_option(command))


async def open_leaderboard(ctx: Context, store: Store, variant: Variant | None = None) -> None:
    community, me = ctx.chat.community_key, ctx.actor.id
    usual = (await last_terms(store, ctx.chat, ctx.t)).variant.name
    name = variant.name if variant else await queries.first_variant(store, community, usual, me)
    level = await queries.first_level(store, community, name, me)
    await ctx.post(await _read_page(ctx, store, name, level, span=0, page=0))


@button(LADDER)
async def turn_page(
    ctx: Context, variant: str, level: str, span: int, page: int, pressed: str, *, store: Store
) -> None:
    variant, level = registry.one_of(variant, VARIANTS), registry.one_of(level, _LEVELS)
    await ctx.update(await _read_page(ctx, store, variant, level, span=span, page=page, more=pressed == MORE_GAMES))


async def _read_page(
    ctx: Context, store: Store, variant: str, level: str, *, span: int, page: int, more: bool = False
) -> Screen:
    """Read a page of a leaderboard, and return its screen."""
    season = (await club_of(store, ctx.chat.community_key)).season
    period = {0: ALL_TIME, 1: month_of(store.uptime.now())}.get(span, season_period(span - 1))
    ladder = Ladder(ctx.chat.community_key, variant, level, period)
    found = await queries.page_of(store, ladder, page, ctx.actor.profile)
    return leaderboard_screen(found, ladder, season, span, page, ctx.actor, ctx.t, more=more)


@notice(club_actions.RESULT)
async def result(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """A match's line in the results chat."""
    if (stored := await find_match(store, notice.subject)) is None:
        return None
    return Screen(joined("❌" if stored.taken_back else "🎲", result_line(stored, appearance.t)))


@notice(taking_back.TAKEN_BACK)
async def taken_back(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    """The announcement that a result no longer counts, with the corrected ratings."""
    if (stored := await find_match(store, notice.subject)) is None:
        return None
    t, names = appearance.t, seat_names(stored, appearance.t)
    changes = [
        joined(user_text(names[seat]), f"{rating:.0f} ({change:+.1f})")
        for seat, rating, change in json.loads(notice.detail)["corrections"]
    ]
    return Screen(
        lines(
            joined("↩️", result_line(stored, t)),
            t.text("Ratings corrected: {changes}", changes=joined(*changes, by=t.comma)) if changes else None,
        )
    )


@notice(club_actions.CHAT_LOST)
async def chat_lost(notice: Notice, appearance: Appearance) -> Screen:
    return Screen(
        appearance.t.text(
            "⚠️ The results chat is gone, or I may no longer post there, so I have stopped using it. "
            "An admin can choose one again with /club. /history has every result."
        )
    )
