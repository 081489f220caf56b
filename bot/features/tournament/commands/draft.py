"""Opening a tournament: reading the command, showing its draft, and posting or editing the sign-up."""

import asyncio
from dataclasses import replace

from bot.core.store import Store
from bot.engine import Refusal
from bot.features.club import actions as club_actions
from bot.features.club.actions import club_terms
from bot.features.match.model.stored import Place
from bot.features.match.model.terms import Terms, usual_games
from bot.features.match.screens.buttons import read_terms, wants_more
from bot.features.tournament.actions import sign_up
from bot.features.tournament.model.options import Options, TournamentDraft
from bot.features.tournament.model.tournament import Format, Rules
from bot.features.tournament.screens.draft import DISCARD, EDIT, NEW, POST, SET, SHOW, TERMS, DraftScreens, with_option
from bot.features.tournament.screens.league import NEXT_SEASON
from bot.features.tournament.screens.phrases import title_of
from bot.messaging.context import Context
from bot.messaging.platform import Command, Threads
from bot.messaging.registry import button
from bot.messaging.screen import Screen

from .options import tournament_options


async def open_tournament(ctx: Context, command: Command, store: Store) -> None:
    """Post what leaves no doubt, and show anything else as a draft. Words with no format change the draft in hand."""
    usual, zone = await _club_defaults(ctx, store)
    actor, now = ctx.actor, store.uptime.now()
    read = await asyncio.to_thread(tournament_options, command, usual, now, zone)
    if not read.has_format and (draft := await sign_up.latest_draft(store, actor)):
        zone = draft.options.schedule.zone if draft.options.schedule else zone
        amended = await asyncio.to_thread(tournament_options, command, draft.options, now, zone)
        amended.options.check(now)
        draft = await sign_up.change_draft(store, actor, draft.id, lambda _: amended.options, amended.unused)
    elif read.is_certain:
        await sign_up.post_sign_up(store, actor, read.options, _place(ctx), is_admin=await ctx.is_admin())
        return await ctx.confirm()
    else:
        draft = await sign_up.begin_draft(store, actor, read.options, read.unused, is_admin=await ctx.is_admin())
    return await _show(ctx, store, draft)


@button(NEW)
async def new_draft(ctx: Context, *, store: Store) -> None:
    usual, _ = await _club_defaults(ctx, store)
    await _show(ctx, store, await sign_up.begin_draft(store, ctx.actor, usual, "", is_admin=await ctx.is_admin()))


@button(NEXT_SEASON)
async def next_season(ctx: Context, tournament_id: int, *, store: Store) -> None:
    _, zone = await _club_defaults(ctx, store)
    draft = await sign_up.begin_next_season(store, ctx.actor, tournament_id, is_admin=await ctx.is_admin())
    await ctx.post(DraftScreens(draft, ctx.actor.id, store.uptime.now(), zone, ctx.t).screen())


@button(EDIT)
async def edit(ctx: Context, tournament_id: int, *, store: Store) -> None:
    draft = await sign_up.begin_edit(store, ctx.actor, tournament_id, is_admin=await ctx.is_admin())
    await _show(ctx, store, draft)


@button(SHOW)
async def show_screen(ctx: Context, draft_id: int, screen: str, page: int, *, store: Store) -> None:
    await _show(ctx, store, await sign_up.find_draft(store, ctx.actor, draft_id), screen, page)


@button(SET)
async def set_option(ctx: Context, draft_id: int, option: str, value: int, *, store: Store) -> None:
    now, (_, zone) = store.uptime.now(), await _club_defaults(ctx, store)
    draft = await sign_up.change_draft(
        store, ctx.actor, draft_id, lambda old: with_option(old, option, value, now, zone)
    )
    await _show(ctx, store, draft)


@button(TERMS)
async def set_terms(ctx: Context, draft_id: int, variant: str, length: int, pace: str, *, store: Store) -> None:
    terms = _with_an_end(read_terms(variant, length, pace))
    draft = await sign_up.change_draft(store, ctx.actor, draft_id, lambda old: replace(old, terms=terms))
    await _show(ctx, store, draft, "terms", wants_more(pace))


@button(POST)
async def post(ctx: Context, draft_id: int, version: int, *, store: Store) -> None:
    t, actor, is_admin = ctx.t, ctx.actor, await ctx.is_admin()
    draft = await sign_up.find_draft(store, actor, draft_id)
    try:
        stored = await sign_up.publish_draft(store, actor, draft_id, version, _place(ctx), is_admin=is_admin)
    except sign_up.Outdated:
        await _show(ctx, store, await sign_up.find_draft(store, actor, draft_id))
        raise
    title = title_of(stored, t)
    said = (
        t.text("{title} is saved.", title=title) if draft.tournament_id else t.text("{title} is posted.", title=title)
    )
    await ctx.update(Screen(said))


@button(DISCARD)
async def discard(ctx: Context, draft_id: int, *, store: Store) -> None:
    await sign_up.discard_draft(store, ctx.actor, draft_id)
    await ctx.update(Screen(ctx.t.text("Nothing was changed.")))


async def _club_defaults(ctx: Context, store: Store) -> tuple[Options, str]:
    """Return the options that a new tournament starts from here, and the club's time zone."""
    if ctx.chat.private:
        raise Refusal("A tournament belongs to a group or a server. Send this there.")
    club = await club_actions.club_of(store, ctx.chat.community_key)
    terms = club_terms(club) or Terms(usual_games(ctx.t.code)[0], pace="live")
    return Options(Rules(Format.KNOCKOUT), _with_an_end(terms)), club.time_zone


def _with_an_end(terms: Terms) -> Terms:
    """Turn a money session, which never ends, into a single game."""
    return terms._replace(money=False)


def _place(ctx: Context) -> Place:
    return Place.SHARED if isinstance(ctx.platform, Threads) else Place.PRIVATE


async def _show(ctx: Context, store: Store, draft: TournamentDraft, screen: str = "main", page: int = 0) -> None:
    _, zone = await _club_defaults(ctx, store)
    screens = DraftScreens(await sign_up.with_real_start(store, draft), ctx.actor.id, store.uptime.now(), zone, ctx.t)
    await ctx.update(screens.screen(screen, page))
