"""/report, its buttons and its notices."""

from bot.core import profiles
from bot.core.people import platform_of, tidy_name
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.features.club.actions import last_terms
from bot.features.lobby.actions.challenges import Invitee
from bot.features.match.commands.options import USERNAME
from bot.features.rating.actions.queries import rated_players
from bot.features.report.actions import answering, queries, reporting, saving
from bot.features.report.model import keys_of
from bot.features.report.screens import (
    CONFIRM,
    DISPUTE,
    ELSEWHERE,
    LISTED,
    WITHDRAW,
    list_screen,
    report_screen,
    unconfirmed_screen,
)
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.notices import Notice
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command, notice
from bot.messaging.screen import Screen

from .words import read_report


@command(
    "report",
    N_("Enter a result played over the board"),
    Option("opponent", N_("Whom you played"), "person"),
    Option("score", N_("Your points first: 5-3")),
    GAME,
    Option("length", N_("Points played to, or single")),
    order=105,
    online=True,
    help=N_("/report enters a result played over the board."),
)
async def report(ctx: Context, command: Command, *, store: Store) -> None:
    if not ctx.chat.ladder_key:
        raise Refusal("Send /report in your club's group or server, where your opponent can confirm it.")
    if not (command.text.strip() or command.options or command.other):
        found = await queries.open_for(store, ctx.actor, LISTED)
        return await ctx.post(list_screen(found, ctx.actor.profile, ctx.t))
    claim, name = read_report(command)
    opponent = await _opponent(ctx, command, name, store)
    await reporting.report(store, ctx.actor, opponent, claim, (await last_terms(store, ctx.chat, ctx.t)).variant)
    return await ctx.confirm()


async def _opponent(ctx: Context, command: Command, name: str, store: Store) -> Invitee:
    """Return whom the command names: by an option, a mention, a reply, a @username, or a name in the tables."""
    other = command.other
    is_bots_name = USERNAME.fullmatch(name) and name.lower().endswith("bot")
    if is_bots_name or (other and (other.is_bot or other.anonymous)):
        raise Refusal("Name a person, not a bot or a chat.")
    if other and name.removeprefix("@").casefold() in ("", (other.username or "").casefold()):
        return Invitee(other.id, tidy_name(other.name))
    if not name:
        raise Refusal("Name your opponent too, or send /report in reply to them.")
    if other is None and USERNAME.fullmatch(name):
        known = await profiles.find_by_username(store, name)
        if known and platform_of(known.id) == ctx.chat.platform:
            return Invitee(known.id, known.name)
        if not command.options:  # Where options are named, so is the opponent, and a username finds nobody.
            return Invitee(name.lower(), name)
    found = [] if other else await rated_players(store, ctx.chat.community_key, name)
    if len(found) > 1:
        raise Refusal(
            "Several players here are called “{name}”. Give a @username, or reply to one.", name=excerpt(name)
        )
    if not found:
        raise Refusal(
            "I did not understand “{words}”. Give your opponent's @name and the score, your points first: 5-3.",
            words=excerpt(name),
        )
    return Invitee(found[0].id, found[0].name)


@button(CONFIRM)
async def confirm(ctx: Context, report_id: int, tournament_id: int, *, store: Store) -> None:
    seen = await saving.get(store, report_id)
    is_player = not keys_of(ctx.actor.profile).isdisjoint((seen.reporter, seen.opponent))
    is_admin = bool(seen.tournament_id) and not is_player and await ctx.is_admin()
    await answering.confirm(store, ctx.actor, report_id, tournament_id, is_admin=is_admin)
    await ctx.confirm(ctx.t.text("The result is recorded."))


@button(DISPUTE)
async def dispute(ctx: Context, report_id: int, *, store: Store) -> None:
    await answering.dispute(store, ctx.actor, report_id)
    await ctx.confirm()


@button(WITHDRAW)
async def withdraw(ctx: Context, report_id: int, *, store: Store) -> None:
    await reporting.withdraw(store, ctx.actor, report_id)
    await ctx.confirm(ctx.t.text("The report was withdrawn."))


@button(ELSEWHERE)
async def count_elsewhere(ctx: Context, report_id: int, *, store: Store) -> None:
    await reporting.count_elsewhere(store, ctx.actor, report_id)
    await ctx.confirm()


@notice(saving.MESSAGE)
async def message(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    return report_screen(await queries.overview_of(store, notice.subject), appearance.t)


@notice(saving.UNCONFIRMED)
async def unconfirmed(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    overview = await queries.overview_of(store, notice.subject)
    if overview is None:
        return None
    return unconfirmed_screen(overview, await queries.league_still_waiting(store, overview), appearance.t)
