"""`Direct`: a director's menu. Each act is chosen, then asked about, and only then done."""

from collections import Counter

from bot.engine import Refusal
from bot.i18n.language import Language
from bot.i18n.text import Text, lines, plain, user_text
from bot.play import profiles
from bot.play.store import Store
from bot.play.tournaments import directing, finding, progress
from bot.play.tournaments.directing import Act, Deed
from bot.play.tournaments.finding import Overview
from bot.play.tournaments.stored import StoredTournament
from bot.play.tournaments.tournament import State
from bot.presentation.phrases import in_rows
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.tournaments.acts import question_text
from bot.presentation.tournaments.phrases import name_of, title_of, versus

from .. import tokens
from ..exchange import Exchange
from ..menus import cancel_button
from ..naming import named_player
from ..ports import Command
from ..registry import button
from ..tokens import Verb
from ..tournament_draft_screens import EDIT
from ..tournament_poster import DIRECT

MENU = Verb("t-menu", "nw", owned=True)
"""The tournament, and the user whom the menu is narrowed to, if any."""
CHOOSE = Verb("t-choose", "nwwn", owned=True)
"""The tournament, the deed, that user, and the page."""
WINNER = Verb("t-winner", "nn", owned=True)
ASK = Verb("t-ask", "nwnnw", owned=True)
"""The tournament and an `Act`."""
DO = Verb("t-do", "nwnnwn", owned=True)
"""The same, and how many acts there had been."""

_PAGE = 8


async def acts_as_admin(exchange: Exchange, stored: StoredTournament) -> bool:
    """Asking can cost a request, which its own director is spared."""
    return exchange.actor.id != stored.director and await exchange.is_admin()


@button(DIRECT)
async def open_menu(exchange: Exchange, tournament_id: int, *, store: Store) -> None:
    await exchange.post(await _menu(exchange, store, await _directed(exchange, store, tournament_id), ""))


@button(MENU)
async def back_to_menu(exchange: Exchange, tournament_id: int, user: str, *, store: Store) -> None:
    await exchange.update(await _menu(exchange, store, await _directed(exchange, store, tournament_id), user))


async def about_player(exchange: Exchange, command: Command, store: Store) -> None:
    """/tournament with a person: the way to add one, and in a large field the short way to any other act."""
    t, me, is_admin = exchange.t, exchange.actor.id, await exchange.is_admin()
    here = [] if exchange.chat.private else await finding.open_here(store, exchange.actor)
    directed = [stored for stored in here if is_admin or stored.director == me]
    if not directed:
        raise Refusal("Only the director of an open tournament here, or an admin, can add or drop a player.")
    player = await named_player(exchange, command, store)
    await profiles.introduce(store, player)
    user = player.id.partition(":")[2]
    if len(directed) == 1:
        return await exchange.post(await _menu(exchange, store, await finding.overview_of(store, directed[0]), user))
    buttons = [
        Button(f"{here.index(stored) + 1}. {title_of(stored, t).text}", MENU(me, stored.id, user))
        for stored in directed
    ]
    return await exchange.post(Screen(t.text("In which tournament?"), in_rows(buttons, 1), private=True))


@button(CHOOSE)
async def choose(exchange: Exchange, tournament_id: int, deed: str, user: str, page: int, *, store: Store) -> None:
    t, me, overview = exchange.t, exchange.actor.id, await _directed(exchange, store, tournament_id)
    chosen = tokens.one_of(deed, list(Deed))
    if chosen is Deed.ADD:
        raise Refusal("To add someone, send /tournament and give their @name as its player.")
    text, buttons = _players(overview, me, t) if chosen is Deed.DROP else _matches(exchange, overview, chosen, user)
    if not buttons:
        raise Refusal("There is nothing to choose from yet.")
    pages = in_rows(buttons, _PAGE)
    page %= len(pages)
    turn = Button(f"↻ {page + 1} / {len(pages)}", CHOOSE(me, tournament_id, deed, user, page + 1))
    last_row = (Button(t("Back"), MENU(me, tournament_id, user)), *[turn] * (len(pages) > 1))
    await exchange.update(Screen(text, (*in_rows(pages[page], 2), last_row), private=True))


@button(WINNER)
async def choose_winner(exchange: Exchange, tournament_id: int, number: int, *, store: Store) -> None:
    t, me, overview = exchange.t, exchange.actor.id, await _directed(exchange, store, tournament_id)
    pairing = overview.stored.tournament.pairing(number)
    if pairing is None:
        raise Refusal("That match is no longer part of this tournament.")
    row = tuple(
        Button(name_of(overview, each, t).text, _ask_token(me, overview.stored.id, Act(Deed.AWARD, number, each)))
        for each in pairing.present
    )
    text = t.text("Who gets {match}?", match=versus(overview, pairing.present, t))
    await exchange.update(Screen(text, (row, (Button(t("Back"), MENU(me, tournament_id, "")),)), private=True))


@button(ASK)
async def ask(
    exchange: Exchange, tournament_id: int, deed: str, pairing: int, entrant: int, user: str, *, store: Store
) -> None:
    t, me, overview = exchange.t, exchange.actor.id, await _directed(exchange, store, tournament_id)
    stored, act = overview.stored, _read_act(exchange, deed, pairing, entrant, user)
    after = directing.after(stored, me, act)
    added = await profiles.stored_profile(store, act.player)
    grave = act.deed not in (Deed.ADD, Deed.EXTEND)
    sure = Button(
        t("Confirm"), DO(me, stored.id, deed, pairing, entrant, user, stored.acts), Tone.GRAVE if grave else Tone.GOOD
    )
    text = lines(question_text(overview, me, act, after.tournament, added, t), t("The chat will be told."))
    await exchange.update(Screen(text, ((sure, cancel_button(exchange, t("No"))),), private=True))


@button(DO)
async def do(
    exchange: Exchange, tournament_id: int, deed: str, pairing: int, entrant: int, user: str, acts: int, *, store: Store
) -> None:
    is_admin = await acts_as_admin(exchange, await finding.find(store, tournament_id))
    act = _read_act(exchange, deed, pairing, entrant, user)
    await directing.direct(store, exchange.actor, tournament_id, acts, act, is_admin=is_admin)
    await exchange.update(Screen(exchange.t.text("Done.")))


async def _directed(exchange: Exchange, store: Store, tournament_id: int) -> Overview:
    stored = await finding.find(store, tournament_id)
    stored.require_director(exchange.actor, await acts_as_admin(exchange, stored))
    progress.require_open(stored.tournament)
    return await finding.overview_of(store, stored)


def _player(exchange: Exchange, user: str) -> str:
    return f"{exchange.chat.platform}:{user}" if user else ""


def _read_act(exchange: Exchange, deed: str, pairing: int, entrant: int, user: str) -> Act:
    return Act(tokens.one_of(deed, list(Deed)), pairing, entrant, _player(exchange, user))


def _ask_token(me: str, tournament_id: int, act: Act) -> str:
    return ASK(me, tournament_id, act.deed, act.pairing, act.entrant, act.player.partition(":")[2])


async def _menu(exchange: Exchange, store: Store, overview: Overview, user: str) -> Screen:
    t, me, stored = exchange.t, exchange.actor.id, overview.stored
    tournament, title = stored.tournament, title_of(stored, t)
    player = await profiles.stored_profile(store, _player(exchange, user))

    def choosing(label: str, deed: Deed) -> Button:
        return Button(label, CHOOSE(me, stored.id, deed, user, 0))

    def asking(label: str, act: Act) -> Button:
        return Button(label, _ask_token(me, stored.id, act))

    buttons = []
    if tournament.is_running and (player is None or player.id in stored.players):
        buttons += [choosing(t("Award a match"), Deed.AWARD), choosing(t("Replay a match"), Deed.REPLAY)]
    if player is None:
        text = t.text("You are directing {title}. I ask before each act.", title=title)
        if tournament.is_signing_up:
            buttons.append(Button(t("Edit"), EDIT(me, stored.id)))
        buttons += [choosing(t("Add a player"), Deed.ADD), choosing(t("Drop a player"), Deed.DROP)]
        if tournament.is_running or stored.schedule:
            buttons.append(asking(t("Extend the time"), Act(Deed.EXTEND)))
        buttons.append(asking(t("Cancel the tournament"), Act(Deed.CANCEL)))
    else:
        text = t.text("{title}: choose what to do about {name}.", title=title, name=user_text(player.name))
        entrant = stored.number_of(player.id)
        if entrant is not None and entrant in tournament.active:
            label, act = t("Drop {name}", name=player.name), Act(Deed.DROP, entrant=entrant)
        else:
            label, act = t("Add {name}", name=player.name), Act(Deed.ADD, player=player.id)
        try:
            directing.after(stored, me, act)
        except Refusal as reason:
            text = lines(text, t.refusal(reason))
        else:
            buttons.append(asking(label, act))
    return Screen(text, in_rows(buttons, 2), private=True)


def _players(overview: Overview, me: str, t: Language) -> tuple[Text, list[Button]]:
    """But for the director, and whoever they are to play."""
    tournament, own = overview.stored.tournament, overview.stored.number_of(me)
    spared = {own, *(entrant for each in tournament.unsettled if own in each.present for entrant in each.present)}
    buttons = [
        Button(name_of(overview, entrant, t).text, _ask_token(me, overview.stored.id, Act(Deed.DROP, entrant=entrant)))
        for entrant in tournament.active
        if entrant not in spared
    ]
    return t.text("Drop whom?"), sorted(buttons, key=lambda each: each.label.casefold())


def _matches(exchange: Exchange, overview: Overview, deed: Deed, user: str) -> tuple[Text, list[Button]]:
    """Those in progress first, and then the latest."""
    t, me, stored = exchange.t, exchange.actor.id, overview.stored
    entrant = stored.number_of(_player(exchange, user))
    pairings = stored.tournament.pairings if entrant is None else stored.tournament.pairings_of(entrant)
    offered = [
        each for each in pairings if len(each.present) == 2 and (deed is Deed.AWARD or each.state is not State.WAITING)
    ]
    own = stored.number_of(me)
    if offered and not (offered := [each for each in offered if own not in each.present]):
        raise Refusal("You cannot decide your own match, or one that leads to it. Ask an admin who is not in it.")
    offered.sort(key=lambda each: (each.state is not State.PLAYING, each.state is State.WAITING, -each.round))
    meetings = Counter(frozenset(each.present) for each in offered)
    buttons = [
        Button(
            plain(versus(overview, each.present, t)) + f" · {each.round}" * (meetings[frozenset(each.present)] > 1),
            WINNER(me, stored.id, each.number)
            if deed is Deed.AWARD
            else _ask_token(me, overview.stored.id, Act(deed, each.number)),
            Tone.MAIN if each.state is State.PLAYING else Tone.PLAIN,
        )
        for each in offered
    ]
    question = t("Award which match?") if deed is Deed.AWARD else t("Replay which match?")
    return lines(question, t("Those in progress come first, and then the latest.")), buttons
