"""/review and /export."""

from bot.engine import Record, Refusal
from bot.formats import check_size, read_match, write_match
from bot.play import places, reviewing
from bot.play.table import Status, Table
from storage import reviews
from storage.reviews import ReviewRow

from .. import tokens
from ..ask import Ask
from ..ports import Command, DeliveryFailed, Upload
from ..review_desk import progress_screen
from ..screen import Button, File, Screen
from ..screens.film import film
from ..screens.phrases import seat_names
from ..screens.review import ReviewPages


async def review(ask: Ask, command: Command) -> None:
    if command.upload:
        await _open(ask, await reviewing.of_file(ask.club, ask.actor, await _read(ask, command.upload)))
    else:
        await _open(ask, await reviewing.of_match(ask.club, ask.actor, await places.last_finished(ask.club, ask.actor)))


async def review_match(ask: Ask, match_id: int) -> None:
    await _open(ask, await reviewing.of_match(ask.club, ask.actor, await ask.club.load(match_id)))


async def turn_page(ask: Ask, review_id: int, page: int, button: str) -> None:
    """`button` only keeps two buttons that lead to the same page apart."""
    row = await reviews.get(ask.club.db.reader, review_id)
    if row is None or row.result is None or row.owner not in (None, ask.actor.id):
        raise Refusal("That review no longer exists.")
    if row.match_id:
        (await ask.club.load(row.match_id)).seat_of(ask.actor.id)
    await ask.update(await _page(ask, row, page))


async def export(ask: Ask, command: Command) -> None:
    table = await places.last_finished(ask.club, ask.actor)
    suffix, text = await ask.services.chores.run(ask.actor.id, write_match, await _record(ask, table))
    animate = Button(ask.t("Replay the last game"), tokens.ANIMATE(ask.actor.id, table.id))
    file = File(f"nardbot-{table.id}{suffix}", text.encode())
    await ask.post(Screen(ask.t.text("Your last finished match."), ((animate,),), file=file))


async def animate(ask: Ask, match_id: int) -> None:
    table = await ask.club.load(match_id)
    seat = table.seat_of(ask.actor.id)
    if table.row.status != Status.FINISHED:
        raise Refusal("Finish this match first.")
    await ask.confirm(ask.t.text("Drawing the replay…"))
    gif = await ask.services.chores.run(ask.actor.id, film, await _record(ask, table), await ask.look(), seat)
    await ask.post(Screen(ask.t.text("The last game, move by move."), file=File(f"nardbot-{table.id}.gif", gif)))


async def _record(ask: Ask, table: Table) -> Record:
    return await ask.club.record(table, seat_names(table, ask.t))


async def _read(ask: Ask, upload: Upload) -> Record:
    check_size(upload.size)
    await reviewing.require_room(ask.club.db.reader, ask.actor.id)
    try:
        data = await upload.read()
    except DeliveryFailed:
        raise Refusal("I could not download that file. Please send it again.") from None
    return await ask.services.chores.run(ask.actor.id, read_match, data)


async def _open(ask: Ask, row: ReviewRow) -> None:
    if row.result is not None:
        return await ask.post(await _page(ask, row, 0))
    if refusal := await ask.services.computer.unavailable((await reviewing.record_of(ask.club, row)).start.variant):
        raise refusal
    request = await reviewing.enqueue(ask.club, ask.actor, row)
    await ask.confirm(ask.t.text("The review is on its way."))
    return await ask.services.reviews.announce(request, ask.deliver(progress_screen(ask.t)))


async def _page(ask: Ask, row: ReviewRow, page: int) -> Screen:
    pages = await ReviewPages.load(ask.club, row, ask.actor.id, await ask.look())
    return await pages.screen(page, ask.services.background)
