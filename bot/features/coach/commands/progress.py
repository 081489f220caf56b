"""/progress, a player's uploads, and the rates on a finished match's result."""

from bot.core.store import Store
from bot.engine import VARIANTS
from bot.engine.errors import N_
from bot.features.coach.actions import automatic, progress
from bot.features.coach.screens import progress as screens
from bot.features.coach.screens.progress import DELETE, FILES_A_PAGE, I_AM, PROGRESS, REOPEN, UPLOADS
from bot.features.coach.screens.review import NEW_MESSAGE, UPLOAD, rates_text
from bot.features.match.actions.queries import result_notes
from bot.features.match.commands.options import game_named
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import seat_names
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging import registry
from bot.messaging.context import Context, text_option
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import button, command
from bot.messaging.screen import Screen

from .review import load_pages
from .studies import StudyButtons


@command(
    "progress",
    N_("Your error rates over time, and by kind"),
    GAME,
    order=112,
    help=N_("/progress shows how you improve."),
)
async def show_progress(ctx: Context, command: Command, *, store: Store) -> None:
    game = text_option(command, "game")
    await ctx.post(await _read_progress(ctx, store, game_named(game).name if game else None))


@button(PROGRESS)
async def change_game(ctx: Context, game: str, *, store: Store) -> None:
    screen = await _read_progress(ctx, store, registry.one_of(game, VARIANTS))
    await (ctx.update if screen.picture else ctx.post)(screen)


async def _read_progress(ctx: Context, store: Store, game: str | None) -> Screen:
    """The actor's progress in a game, by default the one that they played last."""
    player = ctx.actor.id
    weeks, has_uploads = await progress.last_weeks(store.reader, player), bool(await progress.upload_ids(store, player))
    last = await automatic.why_uncounted(store, ctx.actor, game)
    game = game or next(iter(weeks), "")
    if game not in weeks:
        return screens.empty_screen(player, has_uploads, last, ctx.t)
    figures = await progress.progress_of(store, player, VARIANTS[game], weeks[game])
    drilled = await progress.drilled_kinds(store.reader, player, game)
    return await screens.progress_screen(
        figures, [*weeks], drilled, has_uploads, last, player, await ctx.appearance(store)
    )


@button(UPLOADS)
async def list_uploads(ctx: Context, page: int, where: str, *, store: Store) -> None:
    player, ids = ctx.actor.id, await progress.upload_ids(store, ctx.actor.id)
    page = page if page * FILES_A_PAGE < len(ids) else 0
    onward = ids[page * FILES_A_PAGE :]
    files = [await progress.uploaded_file(store, player, review_id) for review_id in onward[:FILES_A_PAGE]]
    show = ctx.post if where == NEW_MESSAGE else ctx.update
    await show(screens.uploads_screen(files, page, len(onward) > FILES_A_PAGE, player, ctx.t))


@button(UPLOAD)
async def show_upload(ctx: Context, review_id: int, where: str, *, store: Store) -> None:
    file = await progress.uploaded_file(store, ctx.actor.id, review_id)
    await (ctx.post if where == NEW_MESSAGE else ctx.update)(screens.upload_screen(file, ctx.actor.id, ctx.t))


@button(I_AM)
async def claim_seat(ctx: Context, review_id: int, seat: int, *, store: Store) -> None:
    await progress.claim_seat(store, ctx.actor, review_id, seat if seat in (0, 1) else None)
    await show_upload(ctx, review_id, "", store=store)


@button(REOPEN)
async def reopen(ctx: Context, review_id: int, *, store: Store, study_buttons: StudyButtons) -> None:
    await ctx.post(await (await load_pages(ctx, store, study_buttons, review_id)).summary())


@button(DELETE)
async def delete_upload(ctx: Context, review_id: int, is_sure: int, *, store: Store) -> None:
    if is_sure:
        await progress.delete_file(store, ctx.actor, review_id)
        await list_uploads(ctx, 0, "", store=store)
    else:
        file = await progress.uploaded_file(store, ctx.actor.id, review_id)
        await ctx.update(screens.deletion_screen(file, ctx.actor.id, ctx.t))


@result_notes.add()
async def rates_on_result(store: Store, stored: StoredMatch, t: Language) -> Text:
    """Return the players' rates for a result that stands."""
    review = None if stored.taken_back else await automatic.finished_review(store, stored.id)
    return rates_text(review, stored.match.variant, seat_names(stored, t), t) if review else ()
