"""A review: asking for one, showing its progress, turning its pages, and opening it on the web board."""

import json
from collections.abc import Iterator
from dataclasses import replace

from bot.computer import Computer
from bot.core.guests import is_guest
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.coach import model
from bot.features.coach.actions import archives, reviews, uploads
from bot.features.coach.actions.reviews import ReviewRow, TooManyFiles
from bot.features.coach.commands.studies import StudyButtons
from bot.features.coach.model import review_name
from bot.features.coach.screens.archives import batch_screen
from bot.features.coach.screens.review import AS_PLAYED, BOTH, ERROR_PAGE, SLIPS_PAGE, ReviewPages, progress_text
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import Status
from bot.i18n.text import user_text
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.notices import Notice, chat_of
from bot.messaging.registry import ButtonType, button, notice
from bot.messaging.screen import Button, Screen, Tone

REVIEW = ButtonType("review", "n")
CANCEL_REVIEW = ButtonType("review-stop", "n", owned=True)
MAKE_ROOM = ButtonType("review-room", "nn", owned=True)

# The last field keeps apart two buttons that lead to the same page.
REVIEW_PAGE = ButtonType("page", "nnw", owned=True)
"""Pages through both players' errors. It is only on messages that are already posted."""


def _offer_review(at: SeatState) -> Iterator[Choice]:
    if at.stored.status is Status.FINISHED and at.stored.has_play and not is_guest(at.stored.players[at.seat]):
        yield Choice(at.t("Review"))


@match_action(REVIEW, Placement.RESULT, _offer_review, order=20, own_chat_handler=True)
async def review_on_web(tap: Tap) -> Response:
    if is_guest(tap.actor.id):
        raise Refusal("A guest can only play their own matches here.")
    stored = await get_match(tap.store, tap.match_id)
    return Response(
        study=model.review_name(await reviews.request_for_board(tap.store, tap.computer, tap.actor, stored))
    )


@button(REVIEW)
async def review_match(
    ctx: Context, match_id: int, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    await show_or_queue(
        ctx, await reviews.of_match(store, ctx.actor, await get_match(store, match_id)), store, computer, study_buttons
    )


@button(CANCEL_REVIEW)
async def cancel_review(ctx: Context, review_id: int, *, store: Store) -> None:
    await reviews.cancel(store, ctx.actor, review_id)
    await ctx.confirm()


@button(MAKE_ROOM)
async def make_room(ctx: Context, review_id: int, oldest_id: int, *, store: Store) -> None:
    full = await reviews.enqueue_in_place_of(store, ctx.actor, review_id, oldest_id)
    await ctx.update(_ask_for_room(ctx, full) if full else Screen(ctx.t.text("The old review is deleted.")))


@notice(reviews.REVIEW)
async def progress_or_result(
    notice: Notice, appearance: Appearance, *, store: Store, study_buttons: StudyButtons
) -> Screen:
    t, detail = appearance.t, json.loads(notice.detail)
    player, progress = notice.player or "", progress_text(reviews.share_done(notice), t)
    cancel = Button(t("Cancel"), CANCEL_REVIEW(player, notice.subject))
    failure = t.refusal(Refusal(detail["failure"], **detail.get("values", {}))) if "failure" in detail else ()
    if batch := reviews.batch_of(notice):
        counts = await archives.count_reviewed(store, player, batch), len(batch)
        if notice.final:
            return batch_screen(*counts, failure, player, t)
        return batch_screen(*counts, progress, player, t, cancel)
    if not notice.final:
        return Screen(progress, ((cancel,),))
    if failure:
        return Screen(failure)
    try:
        row = await reviews.finished(store, player, chat_of(notice), notice.subject)
        return await (await pages_of(store, row, player, appearance, study_buttons)).summary()
    except Refusal as refusal:
        return Screen(t.refusal(refusal))


async def show_or_queue(
    ctx: Context, row: ReviewRow, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    """Post a review's summary if it is done, and otherwise queue it."""
    if row.result is not None:
        pages = await pages_of(store, row, ctx.actor.id, await ctx.appearance(store), study_buttons)
        return await ctx.post(await pages.summary())
    if refusal := await computer.unavailable((await reviews.record_of(store, row)).start.variant):
        raise refusal
    if full := await reviews.enqueue(store, ctx.actor, row):
        return await ctx.post(_ask_for_room(ctx, full))
    return await ctx.confirm(ctx.t.text("The review is on its way."))


def _ask_for_room(ctx: Context, full: TooManyFiles) -> Screen:
    """The question whether to delete the actor's oldest file."""
    t = ctx.t
    first, second = map(user_text, uploads.reading_of(full.oldest).record.names)
    text = t.text(
        "I keep the reviews of {most} files for you. To make room, delete the oldest, of {first} and {second}?",
        most=uploads.MOST_KEPT,
        first=first,
        second=second,
    )
    agree = Button(t("Delete it"), MAKE_ROOM(ctx.actor.id, full.waiting.id, full.oldest.id), Tone.GRAVE)
    return Screen(text, ((agree, cancel_button(ctx)),), private=True)


@button(REVIEW_PAGE)
async def turn_old_page(
    ctx: Context, review_id: int, page: int, pressed: str, *, store: Store, study_buttons: StudyButtons
) -> None:
    await turn_page(ctx, review_id, BOTH, page, pressed, store=store, study_buttons=study_buttons)


@button(ERROR_PAGE)
async def turn_page(
    ctx: Context, review_id: int, whose: int, page: int, pressed: str, *, store: Store, study_buttons: StudyButtons
) -> None:
    if whose > BOTH:
        raise registry.unknown_button()
    pages = replace(await load_pages(ctx, store, study_buttons, review_id), whose=whose)
    await ctx.update(await pages.error(page, as_played=pressed == AS_PLAYED))


@button(SLIPS_PAGE)
async def turn_slips(
    ctx: Context, review_id: int, page: int, pressed: str, *, store: Store, study_buttons: StudyButtons
) -> None:
    await ctx.update(await (await load_pages(ctx, store, study_buttons, review_id)).slips_page(page))


async def load_pages(ctx: Context, store: Store, study_buttons: StudyButtons, review_id: int) -> "ReviewPages":
    """The pages of a finished review. Refuses one that the actor may not read here."""
    row = await reviews.finished(store, ctx.actor.id, ctx.chat, review_id)
    return await pages_of(store, row, ctx.actor.id, await ctx.appearance(store), study_buttons)


async def pages_of(
    store: Store, row: ReviewRow, player: str, appearance: Appearance, study_buttons: StudyButtons
) -> "ReviewPages":
    viewed = await reviews.viewed_by(store, player, row, appearance.t)
    # Another's match is read only in its own community, which a page cannot show that it is in.
    is_own = row.owner is not None or viewed.own_seat is not None
    buttons = study_buttons.buttons(appearance.t("Step through the match"), player, review_name(row.id))
    whose = 0 if viewed.against_computer else BOTH
    return ReviewPages(viewed, player, appearance, whose, (buttons,) if buttons and is_own else ())
