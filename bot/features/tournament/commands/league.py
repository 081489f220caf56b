"""A league's buttons and notices."""

import json
from collections.abc import Sequence

from bot.core.store import Store
from bot.features.tournament.actions import league, queries, saving
from bot.features.tournament.model import season
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.screens import league as screens
from bot.features.tournament.screens.notices import awaits_reports_screen
from bot.features.tournament.screens.summary import mine_button, playing_text
from bot.i18n.language import Language
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.notices import Notice
from bot.messaging.platform import Platform, Platforms
from bot.messaging.registry import button, notice
from bot.messaging.screen import Screen


async def matches_screen(store: Store, stored: StoredTournament, me: str, platform: Platform, t: Language) -> Screen:
    """Load what one entrant's list of matches shows."""
    overview, entrant = await queries.overview_of(store, stored), stored.players.index(me)
    playing = [
        playing_text(overview, each, entrant, await queries.board_in(store, each, entrant), t, platform.address_of)
        for each in stored.tournament.playing + season.agreed(stored.tournament)
        if entrant in each.present
    ]
    return screens.matches_screen(overview, me, playing, store.uptime.now(), t)


@button(screens.READY)
async def ready(ctx: Context, tournament_id: int, opponent: int, *, store: Store) -> None:
    await _ready(ctx, store, tournament_id, [opponent])


@button(screens.READY_FOR_ALL)
async def ready_for_all(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await _ready(ctx, store, tournament_id, [])


async def _ready(ctx: Context, store: Store, tournament_id: int, opponents: Sequence[int]) -> None:
    stored = await league.ready(store, ctx.actor, tournament_id, opponents)
    await ctx.update(await matches_screen(store, stored, ctx.actor.id, ctx.platform, ctx.t))


@button(screens.NOT_READY)
async def not_ready(ctx: Context, tournament_id: int, *, store: Store) -> None:
    stored = await league.not_ready(store, ctx.actor, tournament_id)
    await ctx.update(await matches_screen(store, stored, ctx.actor.id, ctx.platform, ctx.t))


@button(screens.ANSWER)
async def answer(ctx: Context, tournament_id: int, opponent: int, *, store: Store) -> None:
    t, stored = ctx.t, await league.ready(store, ctx.actor, tournament_id, [opponent])
    if opponent in season.left_to(stored.tournament, stored.number_of(ctx.actor.id)):
        await ctx.note(t.text("You are ready. The match starts when your opponent is too."))
    else:
        await ctx.confirm(t.text("You are both ready, so your match is starting."))


@notice(saving.OFFER)
async def offer(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    detail, overview = json.loads(notice.detail), await queries.find_overview(store, notice.subject)
    if detail.get("taken_back"):
        return screens.offer_taken_back_screen(overview, detail["from"], appearance.t) if notice.message else None
    return screens.offer_screen(overview, detail["from"], detail["entrants"], appearance.t)


@notice(league.REMINDER)
async def reminder(notice: Notice, appearance: Appearance, *, store: Store, platforms: Platforms) -> Screen | None:
    stored, me = await queries.find(store, notice.subject), notice.player or ""
    if not (stored.tournament.is_running and season.left_to(stored.tournament, stored.number_of(me))):
        return None
    return await matches_screen(store, stored, me, platforms[stored.chat.platform], appearance.t)


@notice(league.LAST_CALL)
async def last_call(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    t, overview = appearance.t, await queries.find_overview(store, notice.subject)
    if not overview.stored.tournament.is_running:
        return None
    text = screens.last_call_text(overview, json.loads(notice.detail)["entrants"], t)
    return Screen(text, ((mine_button(overview.stored, t),),))


@notice(league.AWAITS_REPORTS)
async def awaits_reports(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    return awaits_reports_screen(
        await queries.find_overview(store, notice.subject), json.loads(notice.detail)["entrants"], appearance.t
    )


@notice(league.NEW_SEASON)
async def new_season(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    overview = await queries.find_overview(store, notice.subject)
    return Screen(screens.new_season_text(overview, json.loads(notice.detail)["entrants"], appearance.t))
