"""Between a stored match and its row."""

import json
import logging
from collections.abc import Iterable

from bot.computer import Level
from bot.engine import Refusal
from storage.matches import MatchRow

from ..people import Chat
from .snapshot import Snapshot
from .stored import Due, Duty, MatchDice, Origin, Place, Remark, Seat, Status, StoredMatch

log = logging.getLogger(__name__)


class Damaged(Refusal):
    """A stored match that cannot be read. Its row is left as it is."""


def from_row(row: MatchRow) -> StoredMatch:
    try:
        return StoredMatch(
            id=row.id,
            snapshot=Snapshot.loads(row.state),
            seats=(
                Seat(row.player0, row.name0, row.touched0, bool(row.moved & 1)),
                Seat(row.player1, row.name1, row.touched1, bool(row.moved & 2)),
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
            remark=Remark(row.remark) if row.remark else None,
            due=Due(Duty(row.due), row.due_at or 0) if row.due else None,
            ended_at=row.ended_at,
            version=row.version,
            public_version=row.public_version,
            events=row.events,
        )
    except (ValueError, LookupError, TypeError) as error:
        raise Damaged("The stored record of match {id} cannot be read. Please tell the host.", id=row.id) from error


def to_row(stored: StoredMatch, state: str) -> MatchRow:
    """`state` is its snapshot's JSON, which is too dear to make for a row that is only compared."""
    first, second = stored.seats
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
        remark=stored.remark or "",
        due=stored.duty,
        due_at=stored.due.at if stored.due else None,
        ended_at=stored.ended_at,
        version=stored.version,
        public_version=stored.public_version,
        events=stored.events,
    )


def readable(rows: Iterable[MatchRow | None]) -> list[StoredMatch]:
    """One damaged match must not keep a player from the others."""
    found = []
    for row in filter(None, rows):
        try:
            found.append(from_row(row))
        except Damaged:
            log.error("match %d cannot be read", row.id)
    return found
