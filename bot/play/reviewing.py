"""The queue of match reviews, and what is kept of them."""

import hashlib
import json

from bot.computer import Review
from bot.engine import Played, Record, Refusal
from bot.engine.codec import dump_event, dump_match, load_event, load_match
from storage import Session, matches, players, reviews
from storage.reviews import RequestRow, ReviewRow

from .club import Actor, Club
from .people import tidy_name
from .table import Status, Table

MOST_QUEUED = 3
"""Reviews that one player may have waiting."""
MOST_QUEUED_IN_ALL = 100
MOST_TURNS = 5000
"""In an uploaded match: about three times a long one. More would hold up everyone's reviews for hours."""


async def require_room(db: Session, player: str) -> None:
    queue = await reviews.requests(db)
    if sum(request.player == player for request in queue) >= MOST_QUEUED:
        raise Refusal("You already have {most} reviews waiting, which is the limit.", most=MOST_QUEUED)
    if len(queue) >= MOST_QUEUED_IN_ALL:
        raise Refusal("Too many reviews are waiting. Please try again later.")


async def of_match(club: Club, actor: Actor, table: Table) -> ReviewRow:
    """The review of one of the actor's finished matches: the stored one, or else a new one that has no result yet."""
    table.seat_of(actor.id)
    if table.row.status != Status.FINISHED:
        raise Refusal("Finish this match first.")
    return await reviews.of_match(club.db.reader, table.id) or ReviewRow(0, match_id=table.id)


async def of_file(club: Club, actor: Actor, record: Record) -> ReviewRow:
    """The same for an uploaded match, however its file was saved."""
    if sum(isinstance(event, Played) for event in record.events) > MOST_TURNS:
        raise Refusal("That file has over {most} turns, which is the limit here. Send a part of it.", most=MOST_TURNS)
    fields = {
        "names": [tidy_name(name) for name in record.names],
        "start": dump_match(record.start),
        "events": [dump_event(event) for event in record.events],
    }
    text = json.dumps(fields, separators=(",", ":"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    return await reviews.of_file(club.db.reader, actor.id, digest) or ReviewRow(0, None, actor.id, digest, text)


async def enqueue(club: Club, actor: Actor, review: ReviewRow) -> RequestRow:
    chat = actor.chat
    async with club.transaction(actor) as session:
        await require_room(session, actor.id)
        await players.put(session, actor.profile)
        if review.match_id:
            stored = await reviews.of_match(session, review.match_id)
        else:
            stored = await reviews.of_file(session, actor.id, review.digest or "")
        review = stored or await reviews.add(session, review)
        request = RequestRow(0, review.id, actor.id, chat.key, chat.topic, chat.community_key)
        if any(waiting[1:4] == request[1:4] for waiting in await reviews.requests(session)):
            raise Refusal("That review is already on its way.")
        return await reviews.add_request(session, request)


async def record_of(club: Club, review: ReviewRow) -> Record:
    """The names of a match played here are left empty: they are its table's."""
    if review.match_id:
        return await club.record(await club.load(review.match_id), ("", ""))
    fields = json.loads(review.record or "")
    return Record(tuple(fields["names"]), load_match(fields["start"]), tuple(map(load_event, fields["events"])))


async def store_result(club: Club, review: ReviewRow, result: Review) -> ReviewRow:
    done = review._replace(result=result.to_json())
    async with club.db.transaction() as session:
        await reviews.change(session, review, done)
        if review.match_id and (row := await matches.get(session, review.match_id)):
            table = Table.read(row)
            for player, performance in zip(table.players, result.players, strict=True):
                if player and performance.decisions:
                    game, rate = table.match.variant.name, performance.loss_per_decision
                    await reviews.add_error_rate(session, player, game, table.id, rate)
    return done
