"""Between a stored match and its row."""

import json
import logging
from collections.abc import Iterable

from bot.computer import Level
from bot.core.people import Chat
from bot.engine import Refusal
from bot.engine.codec import dump_clock, dump_match, load_clock, load_match
from storage.matches import MatchRow
from storage.ratings import RatedResult as RatedResult

from .lesson import Lesson
from .snapshot import Snapshot
from .stored import Due, EndReason, MatchDice, Origin, Overruled, Overruling, Place, Seat, Status, StoredMatch, Timer

log = logging.getLogger(__name__)


class Damaged(Refusal):
    """A stored match that cannot be read. Its row is left as it is."""


def from_row(row: MatchRow) -> StoredMatch:
    """Return the match in a row. Raises Damaged."""
    try:
        return StoredMatch(
            id=row.id,
            snapshot=Snapshot.loads(row.state),
            seats=(
                Seat(row.player0, row.name0, row.touched0, *_flags(row, 0), row.series0),
                Seat(row.player1, row.name1, row.touched1, *_flags(row, 1), row.series1),
            ),
            dice=MatchDice(row.seed, json.loads(row.dice_words), row.rolls),
            origin=Origin(row.origin),
            place=Place(row.place),
            chat=Chat.stored(row.chat, row.topic, row.community),
            pace=row.pace,
            created_at=row.created_at,
            level=Level(row.level) if row.level else None,
            language=row.language,
            status=Status(row.status),
            invited=row.invited,
            code=row.code,
            hinted=bool(row.hinted),
            end_reason=EndReason(row.remark) if row.remark else None,
            due=Due(Timer(row.due), row.due_at or 0, row.due_since, row.due_version) if row.due else None,
            ended_at=row.ended_at,
            version=row.version,
            public_version=row.public_version,
            steps_version=row.steps_version,
            events=row.events,
            friendly=bool(row.friendly),
            untimed=bool(row.untimed),
            reported=bool(row.reported),
            rated_at_deadline=bool(row.rated_at_deadline),
            taken_back=bool(row.taken_back),
            overruling=_overruling(row),
            lesson=Lesson.loads(row.lesson) if row.lesson else None,
            start=load_match(json.loads(row.start)) if row.start else None,
            clock=load_clock(json.loads(row.clock)) if row.clock else None,
        )
    except (ValueError, LookupError, TypeError) as error:
        raise Damaged("The stored record of match {id} cannot be read. Please tell the host.", id=row.id) from error


def _overruling(row: MatchRow) -> Overruling | None:
    if row.overruled is None:
        return None
    return Overruling(Overruled(row.overruled), row.overruled_by, row.overruled_by_name, row.awarded_to)


def _flags(row: MatchRow, seat: int) -> tuple[bool, bool, bool]:
    return bool(row.moved >> seat & 1), bool(row.rolling >> seat & 1), bool(row.rolling >> seat & 4)


def to_row(stored: StoredMatch, state: str) -> MatchRow:
    """Return a match's row. `state` is its snapshot's JSON, which a row that is only compared can do without."""
    first, second = stored.seats
    overruled, overruled_by, overruled_by_name, awarded_to = stored.overruling or (None, None, "", None)
    return MatchRow(
        id=stored.id,
        state=state,
        player0=first.player,
        player1=second.player,
        name0=first.name,
        name1=second.name,
        touched0=first.touched,
        touched1=second.touched,
        moved=first.has_moved | second.has_moved << 1,
        rolling=first.auto_roll | second.auto_roll << 1 | first.holds_roll << 2 | second.holds_roll << 3,
        series0=first.series,
        series1=second.series,
        seed=stored.dice.seed,
        dice_words=json.dumps(stored.dice.words) if stored.dice.words else "{}",
        rolls=stored.dice.rolls,
        origin=stored.origin,
        place=stored.place,
        chat=stored.chat.key,
        topic=stored.chat.topic,
        community=stored.chat.community_key,
        pace=stored.pace,
        created_at=stored.created_at,
        level=stored.level or "",
        language=stored.language,
        status=stored.status,
        invited=stored.invited,
        code=stored.code,
        hinted=stored.hinted,
        remark=stored.end_reason or "",
        due=stored.timer,
        due_at=stored.due.at if stored.due else None,
        due_since=stored.due.since if stored.due else 0.0,
        due_version=stored.due.version if stored.due else 0,
        ended_at=stored.ended_at,
        version=stored.version,
        public_version=stored.public_version,
        steps_version=stored.steps_version,
        events=stored.events,
        friendly=stored.friendly,
        untimed=stored.untimed,
        reported=stored.reported,
        rated_at_deadline=stored.rated_at_deadline,
        taken_back=stored.taken_back,
        overruled=overruled,
        awarded_to=awarded_to,
        overruled_by=overruled_by,
        overruled_by_name=overruled_by_name,
        lesson=stored.lesson.dumps() if stored.lesson else None,
        start=json.dumps(dump_match(stored.start)) if stored.start else None,
        clock=json.dumps(dump_clock(stored.clock)) if stored.clock else None,
    )


def readable(rows: Iterable[MatchRow | None]) -> list[StoredMatch]:
    """Return the matches of these rows. A damaged one is logged and left out, so that the others still open."""
    found = []
    for row in filter(None, rows):
        try:
            found.append(from_row(row))
        except Damaged:
            log.error("match %d cannot be read", row.id)
    return found
