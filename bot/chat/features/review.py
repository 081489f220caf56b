"""/review: asking for one, and showing its progress."""

import json

from bot.computer import Computer
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.formats import Reading, check_size, read_leniently
from bot.i18n.text import user_text
from bot.play import limits, reviews, uploads
from bot.play.matches import finding
from bot.play.notices import Notice, chat_of
from bot.play.reviews import NoRoom, ReviewRow
from bot.play.store import Store
from bot.presentation.review_texts import progress_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen, Tone
from bot.presentation.viewing import Viewing
from bot.runtime.jobs import ChildJobs

from ..exchange import Exchange
from ..menus import cancel_button
from ..ports import Command, DeliveryFailed, Upload
from ..registry import Option, button, command, notice
from ..tokens import Verb
from .review_pages import ReviewPages
from .study import StudyDoor

REVIEW = Verb("review", "n")
CANCEL_REVIEW = Verb("review-stop", "n", owned=True)
MAKE_ROOM = Verb("review-room", "nn", owned=True)


def review_button(viewing: Viewing) -> Button:
    return Button(viewing.t("Review"), REVIEW(viewing.stored.id))


@command(
    "review", N_("Find the errors in a match"), Option("file", N_("A .mat, .sgf or .txt match file"), "file"), order=110
)
async def review(
    exchange: Exchange, command: Command, *, store: Store, computer: Computer, door: StudyDoor, jobs: ChildJobs
) -> None:
    actor = exchange.actor
    if command.upload:
        row = await uploads.review_of(store, actor, await _read(exchange, command.upload, store, jobs))
    else:
        row = await reviews.of_match(store, actor, await finding.require_finished(store, actor))
    await _open(exchange, row, store, computer, door)


@button(REVIEW)
async def review_match(exchange: Exchange, match_id: int, *, store: Store, computer: Computer, door: StudyDoor) -> None:
    await _open(
        exchange, await reviews.of_match(store, exchange.actor, await store.load(match_id)), store, computer, door
    )


@button(CANCEL_REVIEW)
async def cancel_review(exchange: Exchange, review_id: int, *, store: Store) -> None:
    await reviews.cancel(store, exchange.actor, review_id)
    await exchange.confirm()


@button(MAKE_ROOM)
async def make_room(exchange: Exchange, review_id: int, oldest_id: int, *, store: Store) -> None:
    full = await reviews.enqueue_in_place_of(store, exchange.actor, review_id, oldest_id)
    await exchange.update(
        _ask_for_room(exchange, full) if full else Screen(exchange.t.text("The old review is deleted."))
    )


@notice(reviews.REVIEW)
async def progress_or_result(notice: Notice, look: Look, *, store: Store, door: StudyDoor) -> Screen:
    t, detail = look.t, json.loads(notice.detail)
    if not notice.final:
        cancel = Button(t("Cancel"), CANCEL_REVIEW(notice.player or "", notice.subject))
        return Screen(progress_text(reviews.share_done(notice), t), ((cancel,),))
    try:
        if "failure" in detail:
            raise Refusal(detail["failure"], **detail.get("values", {}))
        row = await reviews.finished(store, notice.player or "", chat_of(notice), notice.subject)
        return await (await ReviewPages.load(store, row, notice.player or "", look, door)).summary()
    except Refusal as refusal:
        return Screen(t.refusal(refusal))


async def _read(exchange: Exchange, upload: Upload, store: Store, jobs: ChildJobs) -> Reading:
    check_size(upload.size)
    await reviews.require_room(store, exchange.actor.id)
    try:
        data = await upload.read()
    except DeliveryFailed:
        raise Refusal("I could not download that file. Please send it again.") from None
    async with limits.errand(store, exchange.actor.id):
        return await jobs.run(exchange.actor.id, read_leniently, data)


async def _open(exchange: Exchange, row: ReviewRow, store: Store, computer: Computer, door: StudyDoor) -> None:
    if row.result is not None:
        pages = await ReviewPages.load(store, row, exchange.actor.id, await exchange.look(store), door)
        return await exchange.post(await pages.summary())
    if refusal := await computer.unavailable((await reviews.record_of(store, row)).start.variant):
        raise refusal
    if full := await reviews.enqueue(store, exchange.actor, row):
        return await exchange.post(_ask_for_room(exchange, full))
    return await exchange.confirm(exchange.t.text("The review is on its way."))


def _ask_for_room(exchange: Exchange, full: NoRoom) -> Screen:
    t = exchange.t
    first, second = map(user_text, uploads.reading_of(full.oldest).record.names)
    text = t.text(
        "I keep the reviews of {most} files for you. To make room, delete the oldest, of {first} and {second}?",
        most=uploads.MOST_KEPT,
        first=first,
        second=second,
    )
    agree = Button(t("Delete it"), MAKE_ROOM(exchange.actor.id, full.waiting.id, full.oldest.id), Tone.GRAVE)
    return Screen(text, ((agree, cancel_button(exchange)),), private=True)
