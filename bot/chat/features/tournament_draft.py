"""Opening a tournament: reading the command, showing its draft, and posting or editing the sign-up."""

import asyncio
import json
from dataclasses import replace

from bot.delivery.ports import Threads
from bot.engine import SINGLE_GAME, Refusal
from bot.i18n.text import joined, lines
from bot.play.club import settings
from bot.play.lobby.terms import MONEY, Terms, club_terms
from bot.play.matches.stored import Place
from bot.play.notices import Notice
from bot.play.store import Store
from bot.play.tournaments import drafts, entering, finding
from bot.play.tournaments.drafts import TournamentDraft
from bot.play.tournaments.options import Options
from bot.play.tournaments.tournament import Format, Rules
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen
from bot.presentation.tournaments.options import options_text
from bot.presentation.tournaments.phrases import name_of, title_of

from ..exchange import Exchange
from ..ports import Command
from ..registry import button, notice
from ..terms import read_terms
from ..tournament_draft_screens import DISCARD, EDIT, NEW, POST, SET, SHOW, TERMS, DraftScreens, with_option
from ..tournament_options import tournament_options


async def open_tournament(exchange: Exchange, command: Command, store: Store) -> None:
    """Post what leaves no doubt, and show anything else as a draft. Words with no format change the draft in hand."""
    usual, zone = await _club_defaults(exchange, store)
    actor, now = exchange.actor, store.uptime.now()
    read = await asyncio.to_thread(tournament_options, command, usual, now, zone)
    if not read.has_format and (draft := await drafts.amendable(store, actor)):
        zone = draft.options.schedule.zone if draft.options.schedule else zone
        amended = await asyncio.to_thread(tournament_options, command, draft.options, now, zone)
        amended.options.check(now)
        draft = await drafts.change(store, actor, draft.id, lambda _: amended.options, amended.unused)
    elif read.is_certain:
        await entering.announce(store, actor, read.options, _place(exchange), is_admin=await exchange.is_admin())
        return await exchange.confirm()
    else:
        draft = await drafts.begin(store, actor, read.options, read.unused, is_admin=await exchange.is_admin())
    return await _show(exchange, store, draft)


@button(NEW)
async def new_draft(exchange: Exchange, *, store: Store) -> None:
    usual, _ = await _club_defaults(exchange, store)
    await _show(
        exchange, store, await drafts.begin(store, exchange.actor, usual, "", is_admin=await exchange.is_admin())
    )


@button(EDIT)
async def edit(exchange: Exchange, tournament_id: int, *, store: Store) -> None:
    draft = await drafts.begin_edit(store, exchange.actor, tournament_id, is_admin=await exchange.is_admin())
    await _show(exchange, store, draft)


@button(SHOW)
async def show_screen(exchange: Exchange, draft_id: int, screen: str, page: int, *, store: Store) -> None:
    await _show(exchange, store, await drafts.find(store, exchange.actor, draft_id), screen, page)


@button(SET)
async def set_option(exchange: Exchange, draft_id: int, option: str, value: int, *, store: Store) -> None:
    now, (_, zone) = store.uptime.now(), await _club_defaults(exchange, store)
    draft = await drafts.change(store, exchange.actor, draft_id, lambda old: with_option(old, option, value, now, zone))
    await _show(exchange, store, draft)


@button(TERMS)
async def set_terms(exchange: Exchange, draft_id: int, variant: str, length: int, pace: str, *, store: Store) -> None:
    terms = _with_an_end(read_terms(variant, length, pace))
    draft = await drafts.change(store, exchange.actor, draft_id, lambda old: replace(old, terms=terms))
    await _show(exchange, store, draft)


@button(POST)
async def post(exchange: Exchange, draft_id: int, version: int, *, store: Store) -> None:
    t, actor, is_admin = exchange.t, exchange.actor, await exchange.is_admin()
    draft = await drafts.find(store, actor, draft_id)
    try:
        stored = await drafts.publish(store, actor, draft_id, version, _place(exchange), is_admin=is_admin)
    except drafts.Outdated:
        await _show(exchange, store, await drafts.find(store, actor, draft_id))
        raise
    title = title_of(stored, t)
    said = (
        t.text("{title} is saved.", title=title) if draft.tournament_id else t.text("{title} is posted.", title=title)
    )
    await exchange.update(Screen(said))


@button(DISCARD)
async def discard(exchange: Exchange, draft_id: int, *, store: Store) -> None:
    await drafts.discard(store, exchange.actor, draft_id)
    await exchange.update(Screen(exchange.t.text("Nothing was changed.")))


@notice(drafts.EDITED)
async def edited(notice: Notice, look: Look, *, store: Store) -> Screen:
    t, overview = look.t, await finding.overview_of(store, await finding.find(store, notice.subject))
    stored = overview.stored
    called = [name_of(overview, entrant, t, called=True) for entrant in json.loads(notice.detail)["entrants"]]
    return Screen(
        lines(
            t.text("📋 {title} has been changed. These are its terms now.", title=title_of(stored, t)),
            options_text(stored.options, store.uptime.now(), t),
            joined(*called, by=t.comma) or None,
        )
    )


async def _club_defaults(exchange: Exchange, store: Store) -> tuple[Options, str]:
    """The options that a new tournament starts from here, and the club's time zone."""
    if exchange.chat.private:
        raise Refusal("A tournament belongs to a group or a server. Send this there.")
    club = await settings.club_of(store, exchange.chat.community_key)
    return Options(Rules(Format.KNOCKOUT), _with_an_end(club_terms(club) or Terms(pace="live"))), club.time_zone


def _with_an_end(terms: Terms) -> Terms:
    """A money session never ends, so it becomes a single game."""
    return terms._replace(length=SINGLE_GAME) if terms.length == MONEY else terms


def _place(exchange: Exchange) -> Place:
    return Place.SHARED if isinstance(exchange.platform, Threads) else Place.PRIVATE


async def _show(exchange: Exchange, store: Store, draft: TournamentDraft, screen: str = "main", page: int = 0) -> None:
    _, zone = await _club_defaults(exchange, store)
    screens = DraftScreens(draft, exchange.actor.id, store.uptime.now(), zone, exchange.t)
    await exchange.update(screens.screen(screen, page))
