"""/tournament: opening one, listing them, and what a player or a watcher does with one."""

from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines
from bot.play.matches import places
from bot.play.matches.stored import Place
from bot.play.store import Store
from bot.play.tournaments import acts, directing, entering, finding
from bot.play.tournaments.stored import StoredTournament
from bot.play.tournaments.tournament import Stage
from bot.presentation.phrases import PACE_LABELS, in_rows
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.tournaments.phrases import FORMATS, moment_text, name_of, present_round, title_of
from bot.presentation.tournaments.poster import standing_text

from .. import tokens
from ..exchange import Exchange, PrivateChatClosed
from ..menus import GAME, cancel_button
from ..ports import Command
from ..registry import Option, button, command, link
from ..tokens import Verb
from ..tournament_draft_screens import NEW
from ..tournament_poster import CALL, CHECK_IN, COPY, JOIN, LEAVE, MINE, PAGE, SHOW, START, join_again_button, own_copy
from . import endings, tournament_director, tournament_draft

WITHDRAW = Verb("t-withdraw", "n", owned=True)

_LINK = "tournament-"
_LISTED = 8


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
async def tournament(exchange: Exchange, command: Command, *, store: Store) -> None:
    words = command.text.split()
    names_a_player = len(words) == 1 and words[0].startswith("@") if words else command.other
    if names_a_player and not command.options:
        return await tournament_director.about_player(exchange, command, store)
    if not (words or command.options):
        return await exchange.post(await _list_screen(exchange, store))
    return await tournament_draft.open_tournament(exchange, command, store)


@button(JOIN)
@button(CHECK_IN)
async def join(exchange: Exchange, tournament_id: int, under: str, *, store: Store) -> None:
    t, stored = exchange.t, await entering.join(store, exchange.actor, tournament_id)
    checked_in = stored.tournament.stage is Stage.CHECK_IN
    said, address = t.text("You are checked in.") if checked_in else t.text("You are in."), None
    if stored.place is Place.PRIVATE:
        try:
            await exchange.private_chat(greeting=_welcome(stored, t))
        except PrivateChatClosed:
            address = exchange.platform.start_link(f"{_LINK}{stored.id}")
    await (exchange.note(said) if under == CALL and not address else exchange.confirm(said, address))
    await _refresh(exchange, store, stored, under)


@link(_LINK)
async def greet(exchange: Exchange, tournament_id: str, *, store: Store) -> None:
    """Join leads here, since a bot cannot write first."""
    stored = await finding.find(store, tokens.linked_number(tournament_id))
    if not exchange.chat.private or stored.number_of(exchange.actor.id) not in stored.tournament.active:
        raise Refusal("You are not in this tournament.")
    await exchange.post(Screen(_welcome(stored, exchange.t)))
    await places.fetch_from_group(store, exchange.actor)


@button(LEAVE)
async def leave(exchange: Exchange, tournament_id: int, under: str, *, store: Store) -> None:
    before = await readable(exchange, store, tournament_id)
    if acts.may_come_back(before.tournament, before.number_of(exchange.actor.id)):
        return await my_match(exchange, tournament_id, store=store)
    t, stored = exchange.t, await entering.leave(store, exchange.actor, tournament_id, is_sure=False)
    if not stored.tournament.is_running:
        await exchange.confirm(t.text("You have left."))
        return await _refresh(exchange, store, stored, under)
    text = t.text(
        "Leave {title}? A match of yours that is in progress is conceded, and you forfeit those that come up.",
        title=title_of(stored, t),
    )
    text = joined(text, await _price(exchange, store, stored))
    sure = Button(t("Leave the tournament"), WITHDRAW(exchange.actor.id, stored.id), Tone.GRAVE)
    return await exchange.post(Screen(text, ((sure, cancel_button(exchange, t("Stay"))),), private=True))


@button(WITHDRAW)
async def withdraw(exchange: Exchange, tournament_id: int, *, store: Store) -> None:
    stored = await entering.leave(store, exchange.actor, tournament_id, is_sure=True)
    await exchange.update(Screen(exchange.t.text("You have left {title}.", title=title_of(stored, exchange.t))))


@button(START)
async def start(exchange: Exchange, tournament_id: int, under: str, *, store: Store) -> None:
    is_admin = await tournament_director.acts_as_admin(exchange, await finding.find(store, tournament_id))
    stored = await directing.start(store, exchange.actor, tournament_id, is_admin=is_admin)
    await exchange.confirm(exchange.t.text("The tournament has started."))
    await _refresh(exchange, store, stored, under)


@button(MINE)
async def my_match(exchange: Exchange, tournament_id: int, *, store: Store) -> None:
    stored = await readable(exchange, store, tournament_id)
    overview, entrant = await finding.overview_of(store, stored), stored.number_of(exchange.actor.id)
    board = await finding.board_of(store, stored, entrant)
    text = standing_text(overview, entrant, board, exchange.t, exchange.platform.address_of)
    if acts.may_come_back(stored.tournament, entrant):
        await exchange.post(Screen(text, ((join_again_button(stored, exchange.t, CALL),),), private=True))
    else:
        await exchange.note(text)


@button(SHOW)
async def show(exchange: Exchange, tournament_id: int, *, store: Store) -> None:
    await exchange.post(await own_copy(exchange, store, await readable(exchange, store, tournament_id)))


@button(PAGE)
async def turn_page(exchange: Exchange, tournament_id: int, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    await exchange.update(await own_copy(exchange, store, await readable(exchange, store, tournament_id), page))


async def readable(exchange: Exchange, store: Store, tournament_id: int) -> StoredTournament:
    stored = await finding.find(store, tournament_id)
    stored.require_reader(exchange.actor)
    return stored


async def _price(exchange: Exchange, store: Store, stored: StoredTournament) -> str | None:
    """Of conceding the asker's match in progress."""
    entrant = stored.number_of(exchange.actor.id)
    pairing = None if entrant is None else stored.tournament.next_pairing(entrant)
    if not (pairing and pairing.match_id):
        return None
    playing = await store.load(pairing.match_id)
    return endings.price_text(playing.match, playing.seat_of(exchange.actor.id), exchange.t)


async def _refresh(exchange: Exchange, store: Store, stored: StoredTournament, under: str) -> None:
    if under == COPY:
        await exchange.update(await own_copy(exchange, store, stored))


def _welcome(stored: StoredTournament, t: Language) -> Text:
    title = title_of(stored, t)
    if stored.tournament.stage is Stage.CHECK_IN:
        return t.text("You are checked in for {title}. Your boards will appear in this chat.", title=title)
    return t.text("You are in {title}. Your boards will appear in this chat.", title=title)


async def _list_screen(exchange: Exchange, store: Store) -> Screen:
    t = exchange.t
    current = (await finding.open_here(store, exchange.actor))[:_LISTED]
    past = await finding.lately_won(store, exchange.actor)
    listed = [
        joined(f"{number}.", joined(title_of(stored, t), await _state(store, stored, t), by=" · "))
        for number, stored in enumerate((*current, *past), 1)
    ]
    nothing = (
        t.text("You are in no open tournament.") if exchange.chat.private else t.text("No tournament is open here.")
    )
    text = lines(
        bold(t("Tournaments")),
        *(listed[: len(current)] or [nothing]),
        lines("", bold(t("Lately won")), *listed[len(current) :]) if past else None,
        "",
        t.text("To open one, send /tournament with a format: knockout, swiss or round-robin."),
        t("A tournament belongs to a group or a server. Send this there.") if exchange.chat.private else None,
    )
    buttons = [Button(t("Show {number}", number=n), SHOW(stored.id)) for n, stored in enumerate((*current, *past), 1)]
    new = () if exchange.chat.private else ((Button(t("New tournament"), NEW(exchange.actor.id), Tone.MAIN),),)
    return Screen(text, (*in_rows(buttons, 3), *new), private=True)


async def _state(store: Store, stored: StoredTournament, t: Language) -> Text:
    tournament, schedule = stored.tournament, stored.schedule
    if tournament.champion is not None:
        return joined("🏆", name_of(await finding.overview_of(store, stored), tournament.champion, t))
    players = t.plural("{n} player", "{n} players", len(tournament.active))
    if tournament.is_running:
        return joined(players, present_round(tournament, t), by=" · ")
    return joined(players, moment_text(schedule.start, schedule.zone, t) if schedule else t("signing up"), by=" · ")
