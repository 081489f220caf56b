"""`Direct`: a director's menu. Each act is chosen, then asked about, and only then done."""

from bot.core import profiles
from bot.core.consequences import ConsequencesChanged
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.tournament.actions import directing, queries
from bot.features.tournament.model import progress
from bot.features.tournament.model.changes import Act, DirectorAction
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.screens.director import (
    ASK,
    CHOOSE,
    DIVISION,
    DO,
    DO_AS_SHOWN,
    MENU,
    WINNER,
    DirectorScreens,
    which_tournament_screen,
)
from bot.features.tournament.screens.notices import ADMIT, DECLINE
from bot.features.tournament.screens.summary import DIRECT
from bot.messaging import registry
from bot.messaging.context import Context, named_player
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import button
from bot.messaging.screen import Screen


async def acts_as_admin(ctx: Context, stored: StoredTournament) -> bool:
    """Whether the actor is an admin, and not the director. Asking can cost a request, which a director is spared."""
    return ctx.actor.id != stored.director and await ctx.is_admin()


@button(DIRECT)
async def open_menu(ctx: Context, tournament_id: int, *, store: Store) -> None:
    await ctx.post((await _screens(ctx, store, tournament_id)).menu())


@button(MENU)
async def back_to_menu(ctx: Context, tournament_id: int, user: str, *, store: Store) -> None:
    screens = await _screens(ctx, store, tournament_id)
    player = await profiles.stored_profile(store, _player(ctx, user))
    await ctx.update(screens.player_menu(player) if player else screens.menu())


async def about_player(ctx: Context, command: Command, store: Store) -> None:
    """Open the menu for one player. That is how one is added, and in a large field the short way to any act."""
    t, me, is_admin = ctx.t, ctx.actor.id, await ctx.is_admin()
    here = [] if ctx.chat.private else await queries.open_here(store, ctx.actor)
    directed = {number: stored for number, stored in enumerate(here, 1) if is_admin or stored.director == me}
    if not directed:
        raise Refusal("Only the director of an open tournament here, or an admin, can add or drop a player.")
    player = await named_player(ctx, command, store)
    await profiles.introduce(store, player)
    if len(directed) > 1:
        return await ctx.post(which_tournament_screen(directed, me, player, t))
    screens = DirectorScreens(await queries.overview_of(store, *directed.values()), me, t)
    return await ctx.post(screens.player_menu(await profiles.stored_profile(store, player.id) or player))


@button(CHOOSE)
async def choose(ctx: Context, tournament_id: int, kind: str, user: str, page: int, *, store: Store) -> None:
    screens = await _screens(ctx, store, tournament_id)
    await ctx.update(screens.choices(registry.one_of(kind, list(DirectorAction)), _player(ctx, user), page))


@button(WINNER)
async def choose_winner(ctx: Context, tournament_id: int, number: int, *, store: Store) -> None:
    await ctx.update((await _screens(ctx, store, tournament_id)).winners(number))


@button(DIVISION)
async def choose_division(ctx: Context, tournament_id: int, entrant: int, *, store: Store) -> None:
    await ctx.update((await _screens(ctx, store, tournament_id)).divisions(entrant))


@button(ADMIT)
async def admit(ctx: Context, tournament_id: int, entrant: int, *, store: Store) -> None:
    await _answer_request(ctx, store, tournament_id, entrant, DirectorAction.ADD)


@button(DECLINE)
async def decline(ctx: Context, tournament_id: int, entrant: int, *, store: Store) -> None:
    await _answer_request(ctx, store, tournament_id, entrant, DirectorAction.DECLINE)


async def _answer_request(ctx: Context, store: Store, tournament_id: int, entrant: int, kind: DirectorAction) -> None:
    is_admin = await acts_as_admin(ctx, await queries.find(store, tournament_id))
    await directing.answer_request(store, ctx.actor, tournament_id, entrant, kind, is_admin=is_admin)
    await ctx.confirm(ctx.t.text("Done."))


@button(ASK)
async def ask(
    ctx: Context, tournament_id: int, kind: str, pairing: int, entrant: int, user: str, *, store: Store
) -> None:
    await ctx.update(await _question(ctx, store, tournament_id, _read_act(ctx, kind, pairing, entrant, user)))


@button(DO)
@button(DO_AS_SHOWN)
async def do(
    ctx: Context,
    tournament_id: int,
    kind: str,
    pairing: int,
    entrant: int,
    user: str,
    acts: int,
    shown: str | None = None,
    *,
    store: Store,
) -> None:
    act = _read_act(ctx, kind, pairing, entrant, user)
    is_admin = await acts_as_admin(ctx, await queries.find(store, tournament_id))
    try:
        await directing.direct(store, ctx.actor, tournament_id, acts, act, is_admin=is_admin, shown=shown)
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _question(ctx, store, tournament_id, act))
    return await ctx.update(Screen(ctx.t.text("Done.")))


async def _question(ctx: Context, store: Store, tournament_id: int, act: Act) -> Screen:
    screens = await _screens(ctx, store, tournament_id)
    return screens.question(act, await profiles.stored_profile(store, act.player), cancel_button(ctx, ctx.t("No")))


async def _screens(ctx: Context, store: Store, tournament_id: int) -> DirectorScreens:
    """Return the screens of an open tournament, or refuse one who may not direct it."""
    stored = await queries.find(store, tournament_id)
    stored.require_director(ctx.actor, await acts_as_admin(ctx, stored))
    progress.require_open(stored.tournament)
    return DirectorScreens(await queries.overview_of(store, stored), ctx.actor.id, ctx.t)


def _player(ctx: Context, user: str) -> str:
    return f"{ctx.chat.platform}:{user}" if user else ""


def _read_act(ctx: Context, kind: str, pairing: int, entrant: int, user: str) -> Act:
    return Act(registry.one_of(kind, list(DirectorAction)), pairing, entrant, _player(ctx, user))
