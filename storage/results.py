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
    game_number: int = 0
    """In a money session, whose games are rated one by one."""
    capped: bool = False
    """Whether the day's limit made the change smaller."""


class HeadToHead(NamedTuple):
    name: str | None
    wins: int
    losses: int


_TABLE = Table("results", RatedResult)
_IN_LADDER = "player = ? AND community = ? AND variant = ? AND level = ?"
_LATEST_FIRST = f"WHERE {_IN_LADDER} ORDER BY at DESC, match_id DESC, game_number DESC"
_LATEST = f"{_LATEST_FIRST} LIMIT ?"


async def add(db: Session, result: RatedResult) -> None:
    await _TABLE.put(db, result, key="match_id, game_number, seat")


async def of_match(db: Session, match_id: int, game_number: int = 0) -> list[RatedResult]:
    return await _TABLE.all(db, "WHERE match_id = ? AND game_number = ? ORDER BY seat", match_id, game_number)


async def of_all_games(db: Session, match_id: int) -> list[RatedResult]:
    return await _TABLE.all(db, "WHERE match_id = ? ORDER BY seat, game_number", match_id)


async def remove(db: Session, result: RatedResult) -> None:
    sql = "DELETE FROM results WHERE match_id = ? AND game_number = ? AND seat = ?"
    await db.run(sql, result.match_id, result.game_number, result.seat)


async def in_ladder(db: Session, ladder: Ladder, player: str) -> list[RatedResult]:
    """Return a player's results in a ladder, of every season, the latest first."""
    return await _TABLE.all(db, _LATEST_FIRST, player, *ladder[:3])


async def latest(db: Session, ladder: Ladder, player: str, count: int) -> list[RatedResult]:
    """Return a player's last `count` results in a ladder, the oldest first."""
    return (await _TABLE.all(db, _LATEST, player, *ladder[:3], count))[::-1]


async def changes_against(db: Session, player: str, opponent: str, since: float) -> list[float]:
    """Return the rating changes against one opponent in every ladder, even if they have been forgotten since."""
    sql = "SELECT change FROM results WHERE player = ? AND at > ? AND (opponent = ? OR former = ?)"
    return [change for (change,) in await db.fetch(sql, player, since, opponent, db.secret.pseudonym(opponent))]


async def opponents(db: Session, ladder: Ladder, player: str, count: int) -> int:
    """Count the opponents in a player's last `count` results."""
    sql = f"SELECT count(DISTINCT opponent) FROM (SELECT opponent FROM results {_LATEST}) AS latest"
    return int((await db.fetch(sql, player, *ladder[:3], count))[0][0])


async def drop_pseudonyms(db: Session, before: float) -> None:
    await db.run("UPDATE results SET former = NULL WHERE former IS NOT NULL AND at < ?", before)


async def head_to_head(db: Session, ladder: Ladder, player: str, count: int) -> list[HeadToHead]:
    """Return a player's wins and losses against the opponents most often met."""
    found = await db.fetch(
        "SELECT max(name), count(*) FILTER (WHERE won), count(*) FILTER (WHERE NOT won)"
        f" FROM results LEFT JOIN players ON players.id = opponent WHERE {_IN_LADDER}"
        " GROUP BY opponent ORDER BY count(*) DESC, opponent LIMIT ?",
        player,
        *ladder[:3],
        count,
    )
    return [HeadToHead(*row) for row in found]
