"""`Direct`: a director's menu. Each act is chosen, then asked about, and only then done."""

from collections import Counter

from bot.core import profiles
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.tournament.actions import directing, queries
from bot.features.tournament.actions.directing import Act, DirectorAction
from bot.features.tournament.actions.queries import Overview
from bot.features.tournament.model import progress
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import State
from bot.features.tournament.screens.director import question_text
from bot.features.tournament.screens.draft import EDIT
from bot.features.tournament.screens.phrases import name_of, title_of, versus
from bot.features.tournament.screens.summary import DIRECT
from bot.i18n.language import Language
from bot.i18n.text import Text, lines, plain, user_text
from bot.messaging import registry
from bot.messaging.context import Context, named_player
from bot.messaging.menus import cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button
from bot.messaging.screen import Button, Screen, Tone, in_rows

MENU = ButtonType("t-menu", "nw", owned=True)
"""The tournament, and the user whom the menu is narrowed to, if any."""
CHOOSE = ButtonType("t-choose", "nwwn", owned=True)
"""The tournament, the deed, that user, and the page."""
WINNER = ButtonType("t-winner", "nn", owned=True)
ASK = ButtonType("t-ask", "nwnnw", owned=True)
"""The tournament and an `Act`."""
DO = ButtonType("t-do", "nwnnwn", owned=True)
"""The same, and how many acts there had been."""

_PAGE = 8


async def acts_as_admin(ctx: Context, stored: StoredTournament) -> bool:
    """Asking can cost a request, which its own director is spared."""
    return ctx.actor.id != stored.director and await ctx.is_admin()


@button(DIRECT)
async def open_menu(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await ctx.post(await _menu(ctx, store, await _directed(ctx, store, tournament_id), ""))


@button(MENU)
async def back_to_menu(ctx: Context, tournament_id: int, user: str, *, store: Store) -> None:
    await ctx.update(await _menu(ctx, store, await _directed(ctx, store, tournament_id), user))


async def about_player(ctx: Context, command: Command, store: Store) -> None:
    """/tournament with a person: the way to add one, and in a large field the short way to any other act."""
    t, me, is_admin = ctx.t, ctx.actor.id, await ctx.is_admin()
    here = [] if ctx.chat.private else await queries.open_here(store, ctx.actor)
    directed = [stored for stored in here if is_admin or stored.director == me]
    if not directed:
        raise Refusal("Only the director of an open tournament here, or an admin, can add or drop a player.")
    player = await named_player(ctx, command, store)
    await profiles.introduce(store, player)
    user = player.id.partition(":")[2]
    if len(directed) == 1:
        return await ctx.post(await _menu(ctx, store, await queries.overview_of(store, directed[0]), user))
    buttons = [
        Button(f"{here.index(stored) + 1}. {title_of(stored, t).text}", MENU(me, stored.id, user))
        for stored in directed
    ]
    return await ctx.post(Screen(t.text("In which tournament?"), in_rows(buttons, 1), private=True))


@button(CHOOSE)
async def choose(ctx: Context, tournament_id: int, kind: str, user: str, page: int, *, store: Store) -> None:
    t, me, overview = ctx.t, ctx.actor.id, await _directed(ctx, store, tournament_id)
    chosen = registry.one_of(kind, list(DirectorAction))
    if chosen is DirectorAction.ADD:
        raise Refusal("To add someone, send /tournament and give their @name as its player.")
    text, buttons = (
        _players(overview, me, t) if chosen is DirectorAction.DROP else _matches(ctx, overview, chosen, user)
    )
    if not buttons:
        raise Refusal("There is nothing to choose from yet.")
    pages = in_rows(buttons, _PAGE)
    page %= len(pages)
    turn = Button(f"↻ {page + 1} / {len(pages)}", CHOOSE(me, tournament_id, kind, user, page + 1))
    last_row = (Button(t("Back"), MENU(me, tournament_id, user)), *[turn] * (len(pages) > 1))
    await ctx.update(Screen(text, (*in_rows(pages[page], 2), last_row), private=True))


@button(WINNER)
async def choose_winner(ctx: Context, tournament_id: int, number: int, *, store: Store) -> None:
    t, me, overview = ctx.t, ctx.actor.id, await _directed(ctx, store, tournament_id)
    pairing = overview.stored.tournament.pairing(number)
    if pairing is None:
        raise Refusal("That match is no longer part of this tournament.")
    row = tuple(
        Button(
            name_of(overview, each, t).text, _ask_token(me, overview.stored.id, Act(DirectorAction.AWARD, number, each))
        )
        for each in pairing.present
    )
    text = t.text("Who gets {match}?", match=versus(overview, pairing.present, t))
    await ctx.update(Screen(text, (row, (Button(t("Back"), MENU(me, tournament_id, "")),)), private=True))


@button(ASK)
async def ask(
    ctx: Context, tournament_id: int, kind: str, pairing: int, entrant: int, user: str, *, store: Store
) -> None:
    t, me, overview = ctx.t, ctx.actor.id, await _directed(ctx, store, tournament_id)
    stored, act = overview.stored, _read_act(ctx, kind, pairing, entrant, user)
    after = directing.after(stored, me, act)
    added = await profiles.stored_profile(store, act.player)
    grave = act.kind not in (DirectorAction.ADD, DirectorAction.EXTEND)
    sure = Button(
        t("Confirm"), DO(me, stored.id, kind, pairing, entrant, user, stored.acts), Tone.GRAVE if grave else Tone.GOOD
    )
    text = lines(question_text(overview, me, act, after.tournament, added, t), t("The chat will be told."))
    await ctx.update(Screen(text, ((sure, cancel_button(ctx, t("No"))),), private=True))


@button(DO)
async def do(
    ctx: Context, tournament_id: int, kind: str, pairing: int, entrant: int, user: str, acts: int, *, store: Store
) -> None:
    is_admin = await acts_as_admin(ctx, await queries.find(store, tournament_id))
    act = _read_act(ctx, kind, pairing, entrant, user)
    await directing.direct(store, ctx.actor, tournament_id, acts, act, is_admin=is_admin)
    await ctx.update(Screen(ctx.t.text("Done.")))


async def _directed(ctx: Context, store: Store, tournament_id: int) -> Overview:
    stored = await queries.find(store, tournament_id)
    stored.require_director(ctx.actor, await acts_as_admin(ctx, stored))
    progress.require_open(stored.tournament)
    return await queries.overview_of(store, stored)


def _player(ctx: Context, user: str) -> str:
    return f"{ctx.chat.platform}:{user}" if user else ""


def _read_act(ctx: Context, kind: str, pairing: int, entrant: int, user: str) -> Act:
    return Act(registry.one_of(kind, list(DirectorAction)), pairing, entrant, _player(ctx, user))


def _ask_token(me: str, tournament_id: int, act: Act) -> str:
    return ASK(me, tournament_id, act.kind, act.pairing, act.entrant, act.player.partition(":")[2])


async def _menu(ctx: Context, store: Store, overview: Overview, user: str) -> Screen:
    t, me, stored = ctx.t, ctx.actor.id, overview.stored
    tournament, title = stored.tournament, title_of(stored, t)
    player = await profiles.stored_profile(store, _player(ctx, user))

    def choosing(label: str, kind: DirectorAction) -> Button:
        return Button(label, CHOOSE(me, stored.id, kind, user, 0))

    def asking(label: str, act: Act) -> Button:
        return Button(label, _ask_token(me, stored.id, act))

    buttons = []
    if tournament.is_running and (player is None or player.id in stored.players):
        buttons += [
            choosing(t("Award a match"), DirectorAction.AWARD),
            choosing(t("Replay a match"), DirectorAction.REPLAY),
        ]
    if player is None:
        text = t.text("You are directing {title}. I ask before each act.", title=title)
        if tournament.is_signing_up:
            buttons.append(Button(t("Edit"), EDIT(me, stored.id)))
        buttons += [choosing(t("Add a player"), DirectorAction.ADD), choosing(t("Drop a player"), DirectorAction.DROP)]
        if tournament.is_running or stored.schedule:
            buttons.append(asking(t("Extend the time"), Act(DirectorAction.EXTEND)))
        buttons.append(asking(t("Cancel the tournament"), Act(DirectorAction.CANCEL)))
    else:
        text = t.text("{title}: choose what to do about {name}.", title=title, name=user_text(player.name))
        entrant = stored.number_of(player.id)
        if entrant is not None and entrant in tournament.active:
            label, act = t("Drop {name}", name=player.name), Act(DirectorAction.DROP, entrant=entrant)
        else:
            label, act = t("Add {name}", name=player.name), Act(DirectorAction.ADD, player=player.id)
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
        Button(
            name_of(overview, entrant, t).text,
            _ask_token(me, overview.stored.id, Act(DirectorAction.DROP, entrant=entrant)),
        )
        for entrant in tournament.active
        if entrant not in spared
    ]
    return t.text("Drop whom?"), sorted(buttons, key=lambda each: each.label.casefold())


def _matches(ctx: Context, overview: Overview, kind: DirectorAction, user: str) -> tuple[Text, list[Button]]:
    """Those in progress first, and then the latest."""
    t, me, stored = ctx.t, ctx.actor.id, overview.stored
    entrant = stored.number_of(_player(ctx, user))
    pairings = stored.tournament.pairings if entrant is None else stored.tournament.pairings_of(entrant)
    offered = [
        each
        for each in pairings
        if len(each.present) == 2 and (kind is DirectorAction.AWARD or each.state is not State.WAITING)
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
            if kind is DirectorAction.AWARD
            else _ask_token(me, overview.stored.id, Act(kind, each.number)),
            Tone.MAIN if each.state is State.PLAYING else Tone.PLAIN,
        )
        for each in offered
    ]
    question = t("Award which match?") if kind is DirectorAction.AWARD else t("Replay which match?")
    return lines(question, t("Those in progress come first, and then the latest.")), buttons
