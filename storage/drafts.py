"""Drafts of tournaments, which wait for their directors to post them."""

from typing import NamedTuple

from .database import Session
from .tables import Table


class DraftRow(NamedTuple):
    """A tournament that waits for its director to post it."""

    id: int
    version: int
    director: str
    community: str
    options: str
    """JSON."""
    unused: str
    tournament_id: int | None
    acts: int
    changed_at: float


_TABLE = Table("tournament_drafts", DraftRow)
add = _TABLE.add
get = _TABLE.get
put = _TABLE.put


async def latest(db: Session, director: str, community: str, since: float) -> DraftRow | None:
    clause = "WHERE director = ? AND community = ? AND changed_at > ? ORDER BY changed_at DESC, id DESC"
    return await _TABLE.first(db, clause, director, community, since)


async def remove(db: Session, draft_id: int) -> None:
    await db.run("DELETE FROM tournament_drafts WHERE id = ?", draft_id)


async def keep_newest(db: Session, director: str, count: int) -> None:
    newest = "SELECT id FROM tournament_drafts WHERE director = ? ORDER BY id DESC LIMIT ?"
    await db.run(
        f"DELETE FROM tournament_drafts WHERE director = ? AND id NOT IN ({newest})", director, director, count
    )


async def drop_stale(db: Session, before: float) -> None:
    await db.run("DELETE FROM tournament_drafts WHERE changed_at < ?", before)
