"""/tournament: opening one, listing them, and what a player or a watcher does with one."""

from bot.core.consequences import ConsequencesChanged, digest
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions import chats
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.giving_up import price_text
from bot.features.match.commands.open_board import WebBoard, board_button
from bot.features.match.model.stored import Place
from bot.features.tournament.actions import directing, queries, sign_up
from bot.features.tournament.model import changes
from bot.features.tournament.model.consequences import consequences_of
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Stage
from bot.features.tournament.screens.lists import MATCHES_A_PAGE, WATCH_PAGE, list_screen, watch_screen
from bot.features.tournament.screens.notices import TAKE_REQUEST_BACK
from bot.features.tournament.screens.phrases import ending_text, title_of, versus
from bot.features.tournament.screens.summary import (
    CALL,
    CHECK_IN,
    COPY,
    JOIN,
    LEAVE,
    MINE,
    PAGE,
    SHOW,
    START,
    START_EARLY,
    WATCH,
    WITHDRAW,
    WITHDRAW_AS_SHOWN,
    join_again_button,
    own_screen,
    standing_text,
)
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines
from bot.messaging import registry
from bot.messaging.context import Context, PrivateChatClosed
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command, link
from bot.messaging.screen import Button, Screen, Tone, in_rows
from bot.messaging.zones import moment_text

from . import director, draft, league
from .options import OPTIONS

_LINK = "tournament-"
_LISTED = 8


@command(
    "tournament",
    N_("Open a tournament, or list them"),
    *OPTIONS,
    Option("player", N_("For a director: a player to add, drop or rule on"), "person"),
    order=80,
    online=True,
    help=N_("/tournament opens a knockout, a Swiss, a round robin or a league, and /club has an admin's settings."),
)
async def tournament(ctx: Context, command: Command, *, store: Store) -> None:
    words = command.text.split()
    names_a_player = len(words) == 1 and words[0].startswith("@") if words else command.other
    if names_a_player and not command.options:
        return await director.about_player(ctx, command, store)
    if not (words or command.options):
        return await ctx.post(await _list_screen(ctx, store))
    return await draft.open_tournament(ctx, command, store)


@button(JOIN)
@button(CHECK_IN)
async def join(ctx: Context, tournament_id: int, under: str, *, store: Store) -> None:
    t, stored = ctx.t, await sign_up.join(store, ctx.actor, tournament_id)
    asks, address = stored.number_of(ctx.actor.id) in stored.tournament.asking, None
    if stored.place is Place.PRIVATE:
        try:
            await ctx.private_chat(greeting=_welcome(stored, ctx.actor.id, t))
        except PrivateChatClosed:
            address = ctx.platform.start_link(f"{_LINK}{stored.id}")
    if asks:
        said = t.text("This tournament is closed, so I have asked its director to admit you.")
        return await (ctx.confirm(said, address) if address else ctx.note(said))
    said = t.text("You are checked in.") if stored.tournament.stage is Stage.CHECK_IN else t.text("You are in.")
    await (ctx.note(said) if under == CALL and not address else ctx.confirm(said, address))
    return await _refresh(ctx, store, stored, under)


@link(_LINK)
async def greet(ctx: Context, tournament_id: str, *, store: Store) -> None:
    """Welcome an entrant in private. Join links here, since a bot cannot write first."""
    stored = await queries.find(store, registry.linked_number(tournament_id))
    if (
        not ctx.chat.private
        or stored.number_of(ctx.actor.id) not in stored.tournament.active + stored.tournament.asking
    ):
        raise Refusal("You are not in this tournament.")
    await ctx.post(Screen(_welcome(stored, ctx.actor.id, ctx.t)))
    await chats.fetch_from_group(store, ctx.actor)


@button(LEAVE)
async def leave(ctx: Context, tournament_id: int, under: str, *, store: Store) -> None:
    before = await _readable(ctx, store, tournament_id)
    if changes.may_come_back(before.tournament, before.number_of(ctx.actor.id)):
        return await my_match(ctx, tournament_id, store=store)
    t, stored = ctx.t, await sign_up.leave(store, ctx.actor, tournament_id, is_sure=False)
    if before.number_of(ctx.actor.id) in before.tournament.asking:
        await ctx.confirm(t.text("You have taken your request back."))
        return await _refresh(ctx, store, stored, under)
    if not stored.tournament.is_running:
        await ctx.confirm(t.text("You have left."))
        return await _refresh(ctx, store, stored, under)
    return await ctx.post(await _leave_question(ctx, store, stored))


async def _leave_question(ctx: Context, store: Store, stored: StoredTournament) -> Screen:
    t, me, entrant = ctx.t, ctx.actor.id, stored.players.index(ctx.actor.id)
    text = t.text(
        "Leave {title}? A match of yours that is in progress is conceded, and you forfeit those that come up.",
        title=title_of(stored, t),
    )
    if stored.tournament.format is Format.LEAGUE:
        text = t.text(
            "Leave {title}? Your matches in progress are conceded. If you have others left, you are placed last, and "
            "none of your results count in the table.",
            title=title_of(stored, t),
        )
    foreseen = consequences_of(stored.tournament, changes.leave(stored.tournament, entrant), entrant)
    playing, overview = await sign_up.match_to_concede(store, stored, entrant), await queries.overview_of(store, stored)
    conceded = [versus(overview, each.present, t) for each in stored.tournament.playing if entrant in each.present]
    text = lines(
        joined(text, price_text(playing.match, playing.seat_of(me), t) if playing else None),
        t.text("In progress: {matches}.", matches=joined(*conceded, by=t.comma)) if conceded else None,
        ending_text(stored, t) if foreseen.ends else None,
    )
    token = WITHDRAW_AS_SHOWN(me, stored.id, digest(foreseen, sign_up.stake_of(playing, me)))
    sure = Button(t("Leave the tournament"), token, Tone.GRAVE)
    return Screen(text, ((sure, cancel_button(ctx, t("Stay"))),), private=True)


@button(TAKE_REQUEST_BACK)
async def take_request_back(ctx: Context, tournament_id: int, entrant: int, *, store: Store) -> None:
    await sign_up.take_request_back(store, ctx.actor, tournament_id, entrant)
    await ctx.confirm(ctx.t.text("You have taken your request back."))


@button(WITHDRAW)
@button(WITHDRAW_AS_SHOWN)
async def withdraw(ctx: Context, tournament_id: int, shown: str | None = None, *, store: Store) -> None:
    try:
        stored = await sign_up.leave(store, ctx.actor, tournament_id, is_sure=True, shown=shown)
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _leave_question(ctx, store, await queries.find(store, tournament_id)))
    return await ctx.update(Screen(ctx.t.text("You have left {title}.", title=title_of(stored, ctx.t))))


@button(START)
async def start(ctx: Context, tournament_id: int, under: str, *, store: Store) -> None:
    """Start the tournament, or ask first if it has a set start."""
    t, stored = ctx.t, await _start(ctx, store, tournament_id, is_sure=False)
    if stored.schedule and stored.tournament.is_signing_up:
        text = t.text(
            "{title} is set for {time}. Start it now instead? Whoever has joined and does not come will forfeit.",
            title=title_of(stored, t),
            time=moment_text(stored.schedule.start, stored.schedule.zone, t),
        )
        sure = Button(t("Start now"), START_EARLY(ctx.actor.id, stored.id), Tone.GRAVE)
        return await ctx.post(Screen(text, ((sure, cancel_button(ctx, t("No"))),), private=True))
    await ctx.confirm(t.text("The tournament has started."))
    return await _refresh(ctx, store, stored, under)


@button(START_EARLY)
async def start_early(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await _start(ctx, store, tournament_id, is_sure=True)
    await ctx.update(Screen(ctx.t.text("The tournament has started.")))


async def _start(ctx: Context, store: Store, tournament_id: int, *, is_sure: bool) -> StoredTournament:
    is_admin = await director.acts_as_admin(ctx, await queries.find(store, tournament_id))
    return await directing.start(store, ctx.actor, tournament_id, is_admin=is_admin, is_sure=is_sure)


@button(MINE)
async def my_match(ctx: Context, tournament_id: int, *, store: Store) -> None:
    stored = await _readable(ctx, store, tournament_id)
    tournament, entrant = stored.tournament, stored.number_of(ctx.actor.id)
    if tournament.format is Format.LEAGUE and tournament.is_running and entrant in tournament.active:
        return await ctx.post(await league.matches_screen(store, stored, ctx.actor.id, ctx.platform, ctx.t))
    overview = await queries.overview_of(store, stored)
    board = await queries.board_of(store, stored, entrant)
    text = standing_text(overview, entrant, board, ctx.t, ctx.platform.address_of)
    if changes.may_come_back(stored.tournament, entrant):
        return await ctx.post(Screen(text, ((join_again_button(stored, ctx.t, CALL),),), private=True))
    return await ctx.note(text)


@button(SHOW)
async def show(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await ctx.post(await _own_screen(ctx, store, await _readable(ctx, store, tournament_id)))


@button(PAGE)
async def turn_page(ctx: Context, tournament_id: int, page: int, pressed: str, *, store: Store) -> None:
    """Show another page of a reader's copy. `pressed` only keeps apart two buttons that lead to the same page."""
    await ctx.update(await _own_screen(ctx, store, await _readable(ctx, store, tournament_id), page))


async def _readable(ctx: Context, store: Store, tournament_id: int) -> StoredTournament:
    stored = await queries.find(store, tournament_id)
    stored.require_reader(ctx.actor)
    return stored


async def _refresh(ctx: Context, store: Store, stored: StoredTournament, under: str) -> None:
    if under == COPY:
        await ctx.update(await _own_screen(ctx, store, stored))


def _welcome(stored: StoredTournament, player: str, t: Language) -> Text:
    title = title_of(stored, t)
    if stored.number_of(player) in stored.tournament.asking:
        return t.text("If you are admitted to {title}, your boards will appear in this chat.", title=title)
    if stored.tournament.stage is Stage.CHECK_IN:
        return t.text("You are checked in for {title}. Your boards will appear in this chat.", title=title)
    return t.text("You are in {title}. Your boards will appear in this chat.", title=title)


async def _list_screen(ctx: Context, store: Store) -> Screen:
    current = [await queries.overview_of(store, each) for each in (await queries.open_here(store, ctx.actor))[:_LISTED]]
    past = [await queries.overview_of(store, each) for each in await queries.lately_won(store, ctx.actor)]
    return list_screen(current, past, ctx.actor, ctx.t)


@button(WATCH)
async def watch(ctx: Context, tournament_id: int, *, store: Store, web: WebBoard) -> None:
    await ctx.post(await _watch_screen(ctx, store, web, tournament_id, 0))


@button(WATCH_PAGE)
async def turn_watch_page(ctx: Context, tournament_id: int, page: int, *, store: Store, web: WebBoard) -> None:
    await ctx.update(await _watch_screen(ctx, store, web, tournament_id, page))


async def _watch_screen(ctx: Context, store: Store, web: WebBoard, tournament_id: int, page: int) -> Screen:
    stored = await _readable(ctx, store, tournament_id)
    pages = in_rows(stored.tournament.playing, MATCHES_A_PAGE)
    if not pages:
        raise Refusal("No match of this tournament is being played now.")
    page, shown = page % len(pages), []
    for pairing in pages[page]:
        played = await get_match(store, pairing.match_id or 0)
        shown.append((pairing, played, board_button(played, ctx.t, web) if web.address else None))
    overview = await queries.overview_of(store, stored)
    return watch_screen(overview, shown, page, ctx.actor.id, ctx.t, ctx.platform.address_of)


async def _own_screen(ctx: Context, store: Store, stored: StoredTournament, page: int | None = None) -> Screen:
    me, overview = ctx.actor.id, await queries.overview_of(store, stored)
    board = await queries.board_of(store, stored, stored.number_of(me))
    may_direct = not ctx.chat.private and (me == stored.director or await ctx.is_known_admin())
    return await own_screen(overview, me, board, await ctx.appearance(store), ctx.platform, page, may_direct=may_direct)
