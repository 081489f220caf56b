"""/history."""

from datetime import datetime, tzinfo

from babel.dates import format_date

from bot.core import profiles, sharing
from bot.core.child_jobs import ChildJobs
from bot.core.people import Actor, Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club import actions as club_actions
from bot.features.coach.commands.review import REVIEW
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import result_line, seat_names
from bot.features.tournament.actions.queries import Overruling, overruling_of
from bot.formats import write_match
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.context import Context, named_player
from bot.messaging.menus import page_turns
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, File, Keyboard, Screen
from bot.messaging.zones import zone_of

HISTORY = ButtonType("history", "wnw", owned=True)
"""Its first field is the user whose matches to list, or empty for the community's."""
EXPORT = ButtonType("export", "n")

HISTORY_PAGE = 4


@command(
    "history",
    N_("Finished matches, to review or export"),
    Option("player", N_("Whose matches"), "person"),
    order=100,
    help=N_("/history lists finished matches, yours or this community's."),
)
async def show_history(ctx: Context, command: Command, *, store: Store) -> None:
    me = ctx.actor.profile
    player: Profile | None = me
    if command.other or command.text.strip().removeprefix("@").casefold() not in ("", me.username):
        player = await named_player(ctx, command, store)
    elif not (ctx.chat.private or (await queries.finished_page(store, ctx.chat, me.id, 0, 1)).matches):
        player = None
    await ctx.post(await _read_history(ctx, store, player, 0))


@button(HISTORY)
async def turn_history_page(ctx: Context, user: str, page: int, pressed: str, *, store: Store) -> None:
    """Show another page. `pressed` only keeps two buttons that lead to the same page apart."""
    wanted, me = f"{ctx.chat.platform}:{user}", ctx.actor.profile
    player = me if wanted == me.id else await profiles.stored_profile(store, wanted)
    if user and player is None:
        raise Refusal("That player is no longer here.")
    await ctx.update(await _read_history(ctx, store, player, page))


@button(EXPORT)
async def export(ctx: Context, match_id: int, *, store: Store, jobs: ChildJobs) -> None:
    t, stored = ctx.t, await get_match(store, match_id)
    queries.require_readable(stored, ctx.actor.id, ctx.chat)
    record = await queries.record_of(store, stored, seat_names(stored, t))
    async with sharing.job_slot(store, ctx.actor.id):
        suffix, text = await jobs.run(ctx.actor.id, write_match, record)
    await ctx.post(
        Screen(result_line(stored, t), file=File(f"nardbot-{stored.id}{suffix}", text.encode()), private=True)
    )


async def _read_history(ctx: Context, store: Store, player: Profile | None, page: int) -> Screen:
    """Read a page of a player's finished matches, or of the community's, and return its screen."""
    _require_readable(ctx, player)
    found = await queries.finished_page(store, ctx.chat, player.id if player else None, page, HISTORY_PAGE)
    zone = zone_of((await club_actions.club_of(store, ctx.chat.community_key)).time_zone)
    matches = [(stored, await overruling_of(store, stored.id)) for stored in found.matches]
    return history_screen(matches, player, page, zone, ctx.actor, ctx.t, has_more=found.has_more)


def _require_readable(ctx: Context, player: Profile | None) -> None:
    """Refuse, in a private chat, any records but the asker's own."""
    if ctx.chat.private and not (player and player.id == ctx.actor.id):
        raise Refusal("In private I show only your own records. Ask in a group that you share.")


def history_screen(
    matches: list[tuple[StoredMatch, Overruling | None]],
    player: Profile | None,
    page: int,
    zone: tzinfo,
    reader: Actor,
    t: Language,
    *,
    has_more: bool,
) -> Screen:
    """A page of finished matches, each with a director's overruling if any, and buttons to review and export them."""
    me = reader.id
    listed = []
    rows: Keyboard = ()
    for number, (stored, overruling) in enumerate(matches, page * HISTORY_PAGE + 1):
        day = format_date(datetime.fromtimestamp(stored.ended_at or 0, zone), t("d MMM y"), t.code)
        listed.append(joined(f"{number}.", joined(result_line(stored, t), day, _overruled(overruling, t), by=" · ")))
        review = Button(t("Review {number}", number=number), REVIEW(stored.id))
        rows += ((review, Button(t("Export {number}", number=number), EXPORT(stored.id))),)

    user = player.id.partition(":")[2] if player else ""
    turns = page_turns(page, has_more)
    last_row = [Button(arrow, HISTORY(me, user, to, "page")) for arrow, to in turns]
    if not reader.chat.private:
        label, whose = (t("Everyone's"), "") if player else (t("Mine"), me.partition(":")[2])
        last_row.append(Button(label, HISTORY(me, whose, 0, "whose")))
    heading = joined(bold(t("Finished matches")), user_text(player.name) if player else t("everyone here"), by=" · ")
    text = lines(heading, *(listed or [t.text("There are none yet. Try /play.")]))
    return Screen(text, (*rows, tuple(last_row)) if last_row else rows, private=True)


def _overruled(found: Overruling | None, t: Language) -> Text | None:
    if found and found.awarded:
        name = user_text(found.winner.name if found.winner else t("A former player"))
        return t.text("the director awarded it to {name}", name=name)
    return found and t.text("it does not count in the tournament")
