"""The Export buttons of a tournament and of a club. A file holds only what its asker could already read there."""

from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.club.screens import EXPORT_CLUB
from bot.features.tournament.actions import queries
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.screens.summary import EXPORT_TOURNAMENT
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.registry import button

from . import screens
from .actions import Exporter, nothing_to_export
from .screens import CLUB_FILE, CLUB_FILES, MATCHES, RATINGS, STANDINGS, TOURNAMENT_FILE, TOURNAMENT_FILES


@button(EXPORT_TOURNAMENT)
async def offer_tournament_files(ctx: Context, tournament_id: int, *, store: Store) -> None:
    stored = await _exportable(ctx, store, tournament_id)
    await ctx.post(screens.tournament_menu(stored, ctx.t, with_matches=not ctx.chat.private))


@button(TOURNAMENT_FILE)
async def send_tournament_file(ctx: Context, tournament_id: int, kind: str, *, store: Store, jobs: ChildJobs) -> None:
    t, stored = ctx.t, await _exportable(ctx, store, tournament_id)
    exporter = Exporter(store, jobs, ctx.actor.id, t)
    if registry.one_of(kind, TOURNAMENT_FILES) != MATCHES:
        data = await (exporter.standings if kind == STANDINGS else exporter.pairings)(stored)
        return await ctx.post(screens.tournament_file(stored, kind, data, t))
    # An entrant may see the table in private, but others' matches are read only in their community.
    _require_community(ctx)
    parts = await exporter.archive_parts(stored)
    await ctx.confirm(t.text("Packing the matches…"))
    for number, part in enumerate(parts):
        await ctx.post(screens.tournament_file(stored, kind, await exporter.zip_of(stored, part), t, number))
    return None


@button(EXPORT_CLUB)
async def offer_club_files(ctx: Context) -> None:
    _require_community(ctx)
    await ctx.post(screens.club_menu(ctx.t))


@button(CLUB_FILE)
async def send_club_file(ctx: Context, kind: str, part: int, *, store: Store, jobs: ChildJobs) -> None:
    exporter = Exporter(store, jobs, ctx.actor.id, ctx.t)
    export = exporter.ratings if registry.one_of(kind, CLUB_FILES) == RATINGS else exporter.results
    data, has_more = await export(_require_community(ctx), part)
    await ctx.post(screens.club_file(kind, part, data, ctx.t, has_more=has_more))


async def _exportable(ctx: Context, store: Store, tournament_id: int) -> StoredTournament:
    stored = await queries.find(store, tournament_id)
    stored.require_reader(ctx.actor)
    if not stored.tournament.pairings:
        raise nothing_to_export()
    return stored


def _require_community(ctx: Context) -> str:
    if ctx.chat.private or not ctx.chat.community_key:
        raise Refusal("Ask for that in the group or the server that it belongs to.")
    return ctx.chat.community_key
