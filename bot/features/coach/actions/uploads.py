"""Matches that players bring as files: what is kept of them, and how many."""

import hashlib
import json
from collections.abc import Iterable

from bot.core.people import Actor, Profile, tidy_name
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Dice, Event, Match, Opened, Played, Record, Refusal, Rolled, Variant
from bot.engine.codec import dump_event, dump_match, dump_refusal, load_event, load_match, load_refusal
from bot.engine.typed import folded
from bot.features.match.actions import queries
from bot.formats import Reading, read_leniently
from bot.formats.archives import Member, is_archive, read_archive
from bot.formats.files import read_match_or_position
from storage import coach
from storage.coach import ReviewRow

from . import guard

MOST_TURNS = 5000
"""The most in one file: about three times a long match. More would hold up everyone's reviews for hours."""
MOST_KEPT = 30
"""How many files are kept for one player."""
MOST_ARCHIVED_EVENTS = 36_000
"""No file of an archive is read once those before it have this many, so that reading ends within a child's time."""
_IDENTIFYING_ROLLS = 5
"""Two games begin with the same five rolls about once in two million."""


def read_upload(data: bytes) -> Reading | Match | list[Member]:
    """The match, the position or the archive's files that were sent. This is slow."""
    if not is_archive(data):
        return read_match_or_position(data)
    events = 0

    def read_within_limit(member: bytes) -> Reading:
        nonlocal events
        if events >= MOST_ARCHIVED_EVENTS:
            raise Refusal(
                "The files before it have over {most} actions, which is the limit.", most=MOST_ARCHIVED_EVENTS
            )
        reading = read_leniently(member)
        events += len(reading.record.events)
        return reading

    return list(read_archive(data, read_within_limit, MOST_KEPT))


async def review_of(store: Store, actor: Actor, reading: Reading) -> ReviewRow:
    """The stored review of this match, however its file was saved, or else a new one that has no result yet."""
    record = reading.record
    if sum(isinstance(event, Played) for event in record.events) > MOST_TURNS:
        raise Refusal("That file has over {most} turns, which is the limit here. Send a part of it.", most=MOST_TURNS)
    await _refuse_live_match(store, actor, record)
    fields = {
        "names": [tidy_name(name) for name in record.names],
        "start": dump_match(record.start),
        "events": [dump_event(event) for event in record.events],
        "slips": [dump_refusal(slip) for slip in reading.slips],
    }
    text = json.dumps(fields, separators=(",", ":"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    return await coach.review_of_file(store.db.reader, actor.id, digest) or ReviewRow(0, None, actor.id, digest, text)


def reading_of(review: ReviewRow) -> Reading:
    """The record and slips that are stored of an uploaded file."""
    fields = json.loads(review.record or "")
    record = Record(tuple(fields["names"]), load_match(fields["start"]), tuple(map(load_event, fields["events"])))
    return Reading(record, tuple(map(load_refusal, fields.get("slips", ()))))


def own_seat(review: ReviewRow, record: Record, profile: Profile | None) -> int | None:
    """The seat that a file's owner says is theirs, or else the only one that has their name or username."""
    if review.seat is not None:
        return review.seat
    own = {folded(name) for name in (profile.name, profile.username) if name} if profile else set()
    seats = [seat for seat, name in enumerate(record.names) if folded(name) in own]
    return seats[0] if len(seats) == 1 else None


async def _refuse_live_match(store: Store, actor: Actor, record: Record) -> None:
    """Refuse a file of a match that the actor is playing, and any other whose review would judge its position."""
    if record.is_from_position:
        await guard.check(store, actor.id, record.start)
    variant = record.start.variant
    live = [
        stored
        for stored in await queries.open_of(store.db.reader, actor.id)
        if stored.is_live
        and stored.match.variant.contact is variant.contact
        and (not stored.level or guard.win_counts(stored))
    ]
    brought = _openings(variant, record.events)
    for stored in live:
        if brought & _openings(stored.match.variant, (await queries.record_of(store, stored, ("", ""))).events):
            raise Refusal("That file is of a match that you are still playing. Review it when it is over.")
    is_reached = await in_thread(_reaches_any, record, [stored.match for stored in live]) if live else False
    if is_reached:
        raise Refusal(
            "That file reaches the position of a match that you are playing. Send it again after a turn or two there."
        )


def _reaches_any(record: Record, live: list[Match]) -> bool:
    """Whether a record comes to where a live match stands, and has its roll there or stops. This is slow.

    That its game ends later proves nothing, since anyone can add an ending to a file.
    """
    games = [record.start.game, *(after.game for _, _, after in record.walk())]
    rolled = {(game.position, frozenset(game.dice or ())) for game in games}
    reached = {game.position for game in games}
    for match in live:
        position, dice = match.game.position, match.game.dice
        if dice and (position, frozenset(dice)) in rolled:
            return True
        # Every file has the starting position.
        if position != match.variant.start and (position == games[-1].position if dice else position in reached):
            return True
    return False


def _openings(variant: Variant, events: Iterable[Event]) -> set[tuple[Dice, ...]]:
    """The first rolls of each game that has enough to be known by them, with the higher die first."""
    games: list[list[Dice]] = [[]]  # A game from a set position has no opening throw.
    for event in events:
        if isinstance(event, Opened):
            games.append([])
        if isinstance(event, Rolled) or (
            isinstance(event, Opened) and variant.plays_opening_dice and len(set(event.dice)) > 1
        ):
            games[-1].append((max(event.dice), min(event.dice)))
    return {tuple(game[:_IDENTIFYING_ROLLS]) for game in games if len(game) >= _IDENTIFYING_ROLLS}
