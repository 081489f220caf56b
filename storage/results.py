"""Each player's rated results."""

from typing import NamedTuple

from .database import Session
from .standings import Ladder
from .tables import Table


class RatedResult(NamedTuple):
    match_id: int
    seat: int
    player: str
    opponent: str | None
    """None for the computer, and for a player who has been forgotten."""
    community: str
    variant: str
    level: str
    won: bool
    rating: float
    """After the match."""
    change: float
    at: float


class HeadToHead(NamedTuple):
    name: str | None
    wins: int
    losses: int


_TABLE = Table("results", RatedResult)
_IN_LADDER = "player = ? AND community = ? AND variant = ? AND level = ?"


async def add(db: Session, result: RatedResult) -> None:
    await _TABLE.put(db, result, key="match_id, seat")


async def of_match(db: Session, match_id: int) -> list[RatedResult]:
    return await _TABLE.all(db, "WHERE match_id = ? ORDER BY seat", match_id)


async def latest(db: Session, ladder: Ladder, player: str, count: int) -> list[RatedResult]:
    """Oldest first."""
    clause = f"WHERE {_IN_LADDER} ORDER BY at DESC, match_id DESC LIMIT ?"
    return (await _TABLE.all(db, clause, player, *ladder[:3], count))[::-1]


async def between(db: Session, player: str, opponent: str, since: float) -> int:
    sql = "SELECT count(*) FROM results WHERE player = ? AND at > ? AND opponent = ?"
    return int((await db.fetch(sql, player, since, opponent))[0][0])


async def head_to_head(db: Session, ladder: Ladder, player: str, count: int) -> list[HeadToHead]:
    """Against the opponents most often met."""
    found = await db.fetch(
        "SELECT max(name), count(*) FILTER (WHERE won), count(*) FILTER (WHERE NOT won)"
        f" FROM results LEFT JOIN players ON players.id = opponent WHERE {_IN_LADDER}"
        " GROUP BY opponent ORDER BY count(*) DESC, opponent LIMIT ?",
        player,
        *ladder[:3],
        count,
    )
    return [HeadToHead(*row) for row in found]
