"""/tournament: opening one, listing them, and what a player or a watcher does with one."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.match.actions import chats
from bot.features.match.actions.saving import get_match
from bot.features.match.commands import endings
from bot.features.match.commands.open_board import WebBoard, board_button
from bot.features.match.model.stored import Place
from bot.features.match.screens.phrases import PACE_LABELS
from bot.features.tournament.actions import directing, queries, sign_up
from bot.features.tournament.model import changes, progress
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Stage
from bot.features.tournament.screens.draft import NEW
from bot.features.tournament.screens.phrases import FORMATS, name_of, present_round, title_of
from bot.features.tournament.screens.picture import draw_page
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
    WATCH,
    _running_buttons,
    _sign_up_buttons,
    join_again_button,
    main_screen,
    main_text,
    match_line,
    place_text,
    standing_text,
)
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.messaging import registry
from bot.messaging.context import Context, PrivateChatClosed
from bot.messaging.menus import GAME, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command, link
from bot.messaging.screen import Button, Screen, Tone, in_rows
from bot.messaging.zones import moment_text

from . import director, draft

WITHDRAW = ButtonType("t-withdraw", "n", owned=True)

_LINK = "tournament-"
_LISTED = 8

WATCH_PAGE = ButtonType("t-watch-page", "nn", owned=True)

_PAGE = 8


@command(
    "tournament",
    N_("Open a tournament, or list them"),
    Option("format", N_("What kind to open"), choices={each.value: label for each, label in FORMATS.items()}),
    GAME,
    Option("length", N_("Points to play each match to, or single")),
    Option("pace", N_("Time for a turn; relaxed gives a week a round"), choices=PACE_LABELS),
    Option("name", N_("What to call it")),
    Option("start", N_("When it starts by itself: 20:00, friday 20:00 UTC+3, in 90m")),
    Option("weekly", N_("Repeat it every week"), "flag"),
    Option("rounds", N_("How many rounds a Swiss has"), "number"),
    Option("consolation", N_("Give a knockout a second bracket for first-match losers"), "flag"),
    Option("rated", N_("Whether it counts for the ratings"), "flag"),
    Option("player", N_("For a director: a player to add, drop or rule on"), "person"),
    order=80,
    online=True,
    help=N_("/tournament opens a knockout, a Swiss or a round robin, and /club has an admin's settings."),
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
    checked_in = stored.tournament.stage is Stage.CHECK_IN
    said, address = t.text("You are checked in.") if checked_in else t.text("You are in."), None
    if stored.place is Place.PRIVATE:
        try:
            await ctx.private_chat(greeting=_welcome(stored, t))
        except PrivateChatClosed:
            address = ctx.platform.start_link(f"{_LINK}{stored.id}")
    await (ctx.note(said) if under == CALL and not address else ctx.confirm(said, address))
    await _refresh(ctx, store, stored, under)


@link(_LINK)
async def greet(ctx: Context, tournament_id: str, *, store: Store) -> None:
    """Join leads here, since a bot cannot write first."""
    stored = await queries.find(store, registry.linked_number(tournament_id))
    if not ctx.chat.private or stored.number_of(ctx.actor.id) not in stored.tournament.active:
        raise Refusal("You are not in this tournament.")
    await ctx.post(Screen(_welcome(stored, ctx.t)))
    await chats.fetch_from_group(store, ctx.actor)


@button(LEAVE)
async def leave(ctx: Context, tournament_id: int, under: str, *, store: Store) -> None:
    before = await readable(ctx, store, tournament_id)
    if changes.may_come_back(before.tournament, before.number_of(ctx.actor.id)):
        return await my_match(ctx, tournament_id, store=store)
    t, stored = ctx.t, await sign_up.leave(store, ctx.actor, tournament_id, is_sure=False)
    if not stored.tournament.is_running:
        await ctx.confirm(t.text("You have left."))
        return await _refresh(ctx, store, stored, under)
    text = t.text(
        "Leave {title}? A match of yours that is in progress is conceded, and you forfeit those that come up.",
        title=title_of(stored, t),
    )
    text = joined(text, await _concession_price(ctx, store, stored))
    sure = Button(t("Leave the tournament"), WITHDRAW(ctx.actor.id, stored.id), Tone.GRAVE)
    return await ctx.post(Screen(text, ((sure, cancel_button(ctx, t("Stay"))),), private=True))


@button(WITHDRAW)
async def withdraw(ctx: Context, tournament_id: int, *, store: Store) -> None:
    stored = await sign_up.leave(store, ctx.actor, tournament_id, is_sure=True)
    await ctx.update(Screen(ctx.t.text("You have left {title}.", title=title_of(stored, ctx.t))))


@button(START)
async def start(ctx: Context, tournament_id: int, under: str, *, store: Store) -> None:
    is_admin = await director.acts_as_admin(ctx, await queries.find(store, tournament_id))
    stored = await directing.start(store, ctx.actor, tournament_id, is_admin=is_admin)
    await ctx.confirm(ctx.t.text("The tournament has started."))
    await _refresh(ctx, store, stored, under)


@button(MINE)
async def my_match(ctx: Context, tournament_id: int, *, store: Store) -> None:
    stored = await readable(ctx, store, tournament_id)
    overview, entrant = await queries.overview_of(store, stored), stored.number_of(ctx.actor.id)
    board = await queries.board_of(store, stored, entrant)
    text = standing_text(overview, entrant, board, ctx.t, ctx.platform.address_of)
    if changes.may_come_back(stored.tournament, entrant):
        await ctx.post(Screen(text, ((join_again_button(stored, ctx.t, CALL),),), private=True))
    else:
        await ctx.note(text)


@button(SHOW)
async def show(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await ctx.post(await own_copy(ctx, store, await readable(ctx, store, tournament_id)))


@button(PAGE)
async def turn_page(ctx: Context, tournament_id: int, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    await ctx.update(await own_copy(ctx, store, await readable(ctx, store, tournament_id), page))


async def readable(ctx: Context, store: Store, tournament_id: int) -> StoredTournament:
    stored = await queries.find(store, tournament_id)
    stored.require_reader(ctx.actor)
    return stored


async def _concession_price(ctx: Context, store: Store, stored: StoredTournament) -> str | None:
    """Of conceding the asker's match in progress."""
    entrant = stored.number_of(ctx.actor.id)
    pairing = None if entrant is None else stored.tournament.next_pairing(entrant)
    if not (pairing and pairing.match_id):
        return None
    playing = await get_match(store, pairing.match_id)
    return endings.price_text(playing.match, playing.seat_of(ctx.actor.id), ctx.t)


async def _refresh(ctx: Context, store: Store, stored: StoredTournament, under: str) -> None:
    if under == COPY:
        await ctx.update(await own_copy(ctx, store, stored))


def _welcome(stored: StoredTournament, t: Language) -> Text:
    title = title_of(stored, t)
    if stored.tournament.stage is Stage.CHECK_IN:
        return t.text("You are checked in for {title}. Your boards will appear in this chat.", title=title)
    return t.text("You are in {title}. Your boards will appear in this chat.", title=title)


async def _list_screen(ctx: Context, store: Store) -> Screen:
    t = ctx.t
    current = (await queries.open_here(store, ctx.actor))[:_LISTED]
    past = await queries.lately_won(store, ctx.actor)
    listed = [
        joined(f"{number}.", joined(title_of(stored, t), await _state(store, stored, t), by=" · "))
        for number, stored in enumerate((*current, *past), 1)
    ]
    nothing = t.text("You are in no open tournament.") if ctx.chat.private else t.text("No tournament is open here.")
    text = lines(
        bold(t("Tournaments")),
        *(listed[: len(current)] or [nothing]),
        lines("", bold(t("Lately won")), *listed[len(current) :]) if past else None,
        "",
        t.text("To open one, send /tournament with a format: knockout, swiss or round-robin."),
        t("A tournament belongs to a group or a server. Send this there.") if ctx.chat.private else None,
    )
    buttons = [Button(t("Show {number}", number=n), SHOW(stored.id)) for n, stored in enumerate((*current, *past), 1)]
    new = () if ctx.chat.private else ((Button(t("New tournament"), NEW(ctx.actor.id), Tone.MAIN),),)
    return Screen(text, (*in_rows(buttons, 3), *new), private=True)


async def _state(store: Store, stored: StoredTournament, t: Language) -> Text:
    tournament, schedule = stored.tournament, stored.schedule
    if tournament.champion is not None:
        return joined("🏆", name_of(await queries.overview_of(store, stored), tournament.champion, t))
    players = t.plural("{n} player", "{n} players", len(tournament.active))
    if tournament.is_running:
        return joined(players, present_round(tournament, t), by=" · ")
    return joined(players, moment_text(schedule.start, schedule.zone, t) if schedule else t("signing up"), by=" · ")


@button(WATCH)
async def watch(ctx: Context, tournament_id: int, *, store: Store, web: WebBoard) -> None:
    await ctx.post(await _watch_screen(ctx, store, web, tournament_id, 0))


@button(WATCH_PAGE)
async def turn_watch_page(ctx: Context, tournament_id: int, page: int, *, store: Store, web: WebBoard) -> None:
    await ctx.update(await _watch_screen(ctx, store, web, tournament_id, page))


async def _watch_screen(ctx: Context, store: Store, web: WebBoard, tournament_id: int, page: int) -> Screen:
    t, stored = ctx.t, await readable(ctx, store, tournament_id)
    pages = in_rows(stored.tournament.playing, _PAGE)
    if not pages:
        raise Refusal("No match of this tournament is being played now.")
    page, overview = page % len(pages), await queries.overview_of(store, stored)
    listed, boards = [], []
    for number, pairing in enumerate(pages[page], page * _PAGE + 1):
        played = await get_match(store, pairing.match_id or 0)
        line, score = match_line(overview, pairing, t, ctx.platform.address_of), played.match.score
        listed.append(joined(f"{number}.", joined(line, f"{score[0]} : {score[1]}", by=" · ")))
        if web.address:
            boards.append(board_button(played, t, web)._replace(label=t("Board {number}", number=number)))
    turn = Button(f"↻ {page + 1} / {len(pages)}", WATCH_PAGE(ctx.actor.id, stored.id, page + 1))
    rows = (*in_rows(boards, 3), *[(turn,)] * (len(pages) > 1))
    return Screen(lines(bold(t("Playing now")), *listed), rows, private=True)


async def own_copy(ctx: Context, store: Store, stored: StoredTournament, page: int | None = None) -> Screen:
    """The poster for the asker: at their own page, with their line lit and their next opponent named."""
    t, me, overview = ctx.t, ctx.actor.id, await queries.overview_of(store, stored)
    tournament, entrant = stored.tournament, stored.number_of(me)
    if not tournament.rounds:
        sign_up = await main_screen(overview, await ctx.appearance(store), ctx.platform)
        return Screen(sign_up.text, _sign_up_buttons(stored, t, COPY), private=True)
    drawn = await draw_page(overview, await ctx.appearance(store), page, entrant)
    if tournament.is_running:
        board = await queries.board_of(store, stored, entrant)
        mine = standing_text(overview, entrant, board, t, ctx.platform.address_of)
    else:
        mine = joined(place_text(tournament, entrant, t))
    text = main_text(overview, t, ctx.platform.address_of, mine or None)
    is_out = entrant is not None and entrant not in tournament.active and progress.has_more_to_play(tournament, entrant)
    rows = _running_buttons(stored, t, is_out=is_out)
    if drawn.of > 1:
        turns = (("◀", -1, "back"), ("▶", 1, "next"))
        rows += (tuple(Button(a, PAGE(me, stored.id, (drawn.number + by) % drawn.of, w)) for a, by, w in turns),)
    return Screen(text, rows, drawn.picture, private=True)
