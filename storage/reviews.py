"""Match reviews, who is waiting for one, and the error rates that they found."""

from typing import NamedTuple

from .database import Session
from .rows import Rows


class ReviewRow(NamedTuple):
    id: int
    match_id: int | None = None
    owner: str | None = None
    """Who uploaded the file, if it is not of a match played here."""
    digest: str | None = None
    record: str | None = None
    result: str | None = None
    """Versioned JSON, once it is done."""


class RequestRow(NamedTuple):
    id: int
    review_id: int
    player: str
    chat: str
    topic: str
    community: str
    message: str | None = None
    """The one that shows the progress."""


_REVIEWS = Rows("reviews", ReviewRow)
_REQUESTS = Rows("review_requests", RequestRow)
add = _REVIEWS.add
change = _REVIEWS.change
add_request = _REQUESTS.add
change_request = _REQUESTS.change


async def get(db: Session, review_id: int) -> ReviewRow | None:
    return await _REVIEWS.first(db, "WHERE id = ?", review_id)


async def of_match(db: Session, match_id: int) -> ReviewRow | None:
    return await _REVIEWS.first(db, "WHERE match_id = ?", match_id)


async def of_file(db: Session, owner: str, digest: str) -> ReviewRow | None:
    return await _REVIEWS.first(db, "WHERE owner = ? AND digest = ?", owner, digest)


async def requests(db: Session) -> list[RequestRow]:
    """The whole queue, oldest first."""
    return await _REQUESTS.all(db, "ORDER BY id")


async def remove_request(db: Session, request_id: int) -> None:
    await db.run("DELETE FROM review_requests WHERE id = ?", request_id)


async def add_error_rate(db: Session, player: str, game: str, match_id: int, rate: float) -> None:
    await db.run("INSERT INTO error_rates VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", player, game, match_id, rate)


async def error_rates(db: Session, player: str, game: str, count: int) -> list[float]:
    """Of a player's latest reviewed matches, oldest first."""
    sql = "SELECT rate FROM error_rates WHERE player = ? AND game = ? ORDER BY match_id DESC LIMIT ?"
    return [rate for (rate,) in reversed(await db.fetch(sql, player, game, count))]
