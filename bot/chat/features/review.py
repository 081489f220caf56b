"""/review: asking for one, and showing its progress."""

import json

from bot.computer import Computer
from bot.engine import Record, Refusal
from bot.engine.errors import N_
from bot.formats import check_size, read_match
from bot.play import reviews
from bot.play.matches import finding
from bot.play.notices import Notice
from bot.play.reviews import ReviewRow
from bot.play.store import Store
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen
from bot.presentation.viewing import Viewing
from bot.runtime.jobs import ChildJobs

from ..exchange import Exchange
from ..ports import Command, DeliveryFailed, Upload
from ..registry import Option, button, command, notice
from ..tokens import Verb
from .review_pages import ReviewPages

REVIEW = Verb("review", "n")

_BAR = 10


def review_button(viewing: Viewing) -> Button:
    return Button(viewing.t("Review"), REVIEW(viewing.stored.id))


@command("review", N_("Find the errors in a match"), Option("file", N_("A .mat or .txt match file"), "file"), order=110)
async def review(exchange: Exchange, command: Command, *, store: Store, computer: Computer, jobs: ChildJobs) -> None:
    actor = exchange.actor
    if command.upload:
        row = await reviews.of_file(store, actor, await _read(exchange, command.upload, store, jobs))
    else:
        row = await reviews.of_match(store, actor, await finding.require_finished(store, actor))
    await _open(exchange, row, store, computer)


@button(REVIEW)
async def review_match(exchange: Exchange, match_id: int, *, store: Store, computer: Computer) -> None:
    await _open(exchange, await reviews.of_match(store, exchange.actor, await store.load(match_id)), store, computer)


@notice(reviews.REVIEW)
async def progress_or_result(notice: Notice, look: Look, *, store: Store) -> Screen:
    t, detail = look.t, json.loads(notice.detail)
    if not notice.final:
        share = detail.get("done", 0) / detail.get("total", 1)
        bar = ("▰" * int(_BAR * share)).ljust(_BAR, "▱")
        return Screen(t.text("Reviewing the match… {bar} {share}", bar=bar, share=f"{share:.0%}"))
    try:
        if "failure" in detail:
            raise Refusal(detail["failure"], **detail.get("values", {}))
        row = await reviews.finished(store, notice.player or "", notice.subject)
        return await (await ReviewPages.load(store, row, notice.player or "", look)).screen(0)
    except Refusal as refusal:
        return Screen(t.refusal(refusal))


async def _read(exchange: Exchange, upload: Upload, store: Store, jobs: ChildJobs) -> Record:
    check_size(upload.size)
    await reviews.require_room(store, exchange.actor.id)
    try:
        data = await upload.read()
    except DeliveryFailed:
        raise Refusal("I could not download that file. Please send it again.") from None
    return await jobs.run(exchange.actor.id, read_match, data)


async def _open(exchange: Exchange, row: ReviewRow, store: Store, computer: Computer) -> None:
    if row.result is not None:
        pages = await ReviewPages.load(store, row, exchange.actor.id, await exchange.look(store))
        return await exchange.post(await pages.screen(0))
    if refusal := await computer.unavailable((await reviews.record_of(store, row)).start.variant):
        raise refusal
    await reviews.enqueue(store, exchange.actor, row)
    return await exchange.confirm(exchange.t.text("The review is on its way."))
