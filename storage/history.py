"""Lists of a community's matches, and of a player's finished ones."""

from .database import Session
from .matches import MatchRow
from .tables import Table

_TABLE = Table("matches", MatchRow)
_FINISHED = "(status = 'finished' OR rolls > 0) AND ended_at IS NOT NULL"
"""A stopped match counts too: it has its moves, and may have settled a pairing or rated a session's games."""
_LATEST_FIRST = "ORDER BY ended_at DESC, id DESC"


async def live_in(db: Session, community: str, other_than: str, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a community's live matches, leaving out one player's."""
    # In the index's order. By the id alone, PostgreSQL would walk through all the finished matches to reach them.
    clause = (
        "WHERE community = ? AND ended_at IS NULL AND status = 'live'"
        " AND ? NOT IN (coalesce(player0, ''), coalesce(player1, '')) ORDER BY ended_at, id LIMIT ? OFFSET ?"
    )
    return await _TABLE.all(db, clause, community, other_than, count, skip)


async def finished_in(db: Session, community: str, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a community's finished matches between people, the latest first."""
    clause = f"WHERE community = ? AND {_FINISHED} AND level = '' {_LATEST_FIRST} LIMIT ? OFFSET ?"
    return await _TABLE.all(db, clause, community, count, skip)


async def finished_of(db: Session, player: str, community: str | None, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a player's finished matches, in one community or in any, the latest first."""
    latest = " UNION ALL ".join(
        f"SELECT id FROM (SELECT id FROM matches WHERE player{seat} = ? AND {_FINISHED}"
        f" AND community = coalesce(?, community) {_LATEST_FIRST} LIMIT ?) AS seat{seat}"
        for seat in (0, 1)
    )
    clause = f"WHERE id IN ({latest}) {_LATEST_FIRST} LIMIT ? OFFSET ?"
    return await _TABLE.all(db, clause, *(player, community, skip + count) * 2, count, skip)
