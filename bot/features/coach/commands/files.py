"""/review, and the file that may come with it: a match, a position or an archive of matches."""

from bot.computer import Computer
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Match
from bot.engine.errors import N_
from bot.features.coach.actions import archives, reviews, uploads
from bot.features.coach.actions.archives import NoRoom
from bot.features.coach.screens.archives import batch_screen, unread_screens
from bot.features.match.actions import queries
from bot.formats import Reading
from bot.formats.archives import Member
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.platform import Command, Upload
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, Screen, Tone

from .downloads import is_position_file, read_attached
from .hint import show_hint
from .review import show_or_queue
from .studies import StudyButtons

MAKE_ROOM_FOR_ARCHIVE = ButtonType("archive-room", "nn", owned=True)

_FILE = Option("file", N_("A .mat, .sgf, .xg or .txt match, a .zip of them, or an .xgp position"), "file")


@command("review", N_("Find the errors in a match"), _FILE, order=110)
async def review(
    ctx: Context, command: Command, *, store: Store, computer: Computer, study_buttons: StudyButtons, jobs: ChildJobs
) -> None:
    actor = ctx.actor
    found = await _read_upload(ctx, command.upload, store, jobs) if command.upload else None
    if isinstance(found, Match):
        return await show_hint(ctx, store, computer, study_buttons, found)
    if isinstance(found, list):
        return await _review_archive(ctx, found, store, computer)
    if found:
        row = await uploads.review_of(store, actor, found)
    else:
        row = await reviews.of_match(store, actor, await queries.require_finished(store, actor))
    return await show_or_queue(ctx, row, store, computer, study_buttons)


async def _read_upload(ctx: Context, upload: Upload, store: Store, jobs: ChildJobs) -> Reading | Match | list[Member]:
    if not is_position_file(upload):
        await reviews.require_room(store.reader, ctx.actor.id)
    return await read_attached(ctx, upload, store, jobs, uploads.read_upload)


async def _review_archive(ctx: Context, members: list[Member], store: Store, computer: Computer) -> None:
    t = ctx.t
    rows, unread = await archives.reviews_of(store, computer, ctx.actor, members)
    for screen in unread_screens(unread, t):
        await ctx.post(screen)
    new = [row for row in rows if row.result is None]
    if known := len(rows) - len(new):
        await ctx.post(batch_screen(known, len(rows), t.text("You have sent me those before."), ctx.actor.id, t))
    if new and (full := await archives.enqueue(store, ctx.actor, new)):
        await ctx.post(_ask_for_room(ctx, full))
    elif new:
        await ctx.confirm(t.text("The review is on its way."))


@button(MAKE_ROOM_FOR_ARCHIVE)
async def make_room_for_archive(ctx: Context, first_waiting: int, last_oldest: int, *, store: Store) -> None:
    full = await archives.enqueue_in_place_of(store, ctx.actor, first_waiting, last_oldest)
    await ctx.update(_ask_for_room(ctx, full) if full else Screen(ctx.t.text("The review is on its way.")))


def _ask_for_room(ctx: Context, full: NoRoom) -> Screen:
    t = ctx.t
    text = t.text(
        "I keep the reviews of {most} files for you. To make room for this archive, delete the oldest {count}?",
        most=uploads.MOST_KEPT,
        count=len(full.oldest),
    )
    agree = Button(t("Make room"), MAKE_ROOM_FOR_ARCHIVE(ctx.actor.id, full.first_waiting, full.oldest[-1]), Tone.GRAVE)
    return Screen(text, ((agree, cancel_button(ctx)),), private=True)
