"""Match reviews, and the error rates that they found."""

from typing import NamedTuple

from . import progress
from .database import Session, Table


class ReviewRow(NamedTuple):
    id: int
    match_id: int | None = None
    owner: str | None = None
    """Who uploaded the file, if it is not of a match played here."""
    digest: str | None = None
    record: str | None = None
    result: str | None = None
    """Versioned JSON, once it is done."""
    week: int | None = None
    """The week in which it counts, once it has been counted."""
    seat: int | None = None
    """In a file, the seat that its owner says is theirs."""


_TABLE = Table("reviews", ReviewRow)
add_review = _TABLE.add
change_review = _TABLE.change


async def get_review(db: Session, review_id: int) -> ReviewRow | None:
    return await _TABLE.first(db, "WHERE id = ?", review_id)


async def review_of_match(db: Session, match_id: int) -> ReviewRow | None:
    return await _TABLE.first(db, "WHERE match_id = ?", match_id)


async def review_of_file(db: Session, owner: str, digest: str) -> ReviewRow | None:
    return await _TABLE.first(db, "WHERE owner = ? AND digest = ?", owner, digest)


async def files_of(db: Session, owner: str) -> list[tuple[int, bool]]:
    """The id of each upload, oldest first, and whether it has been reviewed."""
    found = await db.fetch("SELECT id, result IS NOT NULL FROM reviews WHERE owner = ? ORDER BY id", owner)
    return [(review_id, bool(done)) for review_id, done in found]


async def latest_reviews(db: Session, player: str, count: int) -> list[tuple[int, int]]:
    """The id and match of finished reviews of a player's matches, the last asked for first."""
    sql = (
        "SELECT id, match_id FROM reviews WHERE result IS NOT NULL AND match_id IN"
        " (SELECT id FROM matches WHERE player0 = ? UNION ALL SELECT id FROM matches WHERE player1 = ?)"
        " ORDER BY id DESC LIMIT ?"
    )
    return [(review_id, match_id) for review_id, match_id in await db.fetch(sql, player, player, count)]


async def remove_file(db: Session, owner: str, review_id: int) -> None:
    await db.lock(owner)
    await progress.remove_file(db, owner, review_id)
    await db.run("DELETE FROM reviews WHERE id = ? AND owner = ?", review_id, owner)


async def add_error_rate(db: Session, player: str, variant: str, match_id: int, rate: float) -> None:
    await db.run("INSERT INTO error_rates VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", player, variant, match_id, rate)


async def error_rates(db: Session, player: str, variant: str, count: int) -> list[float]:
    """Return the error rates of a player's latest reviewed matches, the oldest first."""
    sql = "SELECT rate FROM error_rates WHERE player = ? AND variant = ? ORDER BY match_id DESC LIMIT ?"
    return [rate for (rate,) in reversed(await db.fetch(sql, player, variant, count))]


async def last_measured(db: Session, player: str, variant: str) -> int | None:
    """The match of a player's latest error rate."""
    rows = await db.fetch("SELECT max(match_id) FROM error_rates WHERE player = ? AND variant = ?", player, variant)
    return int(rows[0][0]) if rows[0][0] else None
