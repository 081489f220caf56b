"""What a community's exports read in bulk."""

from typing import NamedTuple

from .database import Session, Table
from .matches import MatchRow
from .ratings import ALL_TIME, Standing

_MATCHES = Table("matches", MatchRow)


class RankedStanding(NamedTuple):
    place: int
    name: str | None
    standing: Standing


async def matches_of_tournament(db: Session, tournament_id: int) -> list[MatchRow]:
    clause = "WHERE id IN (SELECT id FROM tournament_matches WHERE tournament_id = ?) ORDER BY id"
    return await _MATCHES.all(db, clause, tournament_id)


async def pairings_by_match(db: Session, tournament_id: int) -> dict[int, int]:
    """The number of the pairing that each of a tournament's matches was for."""
    found = await db.fetch("SELECT id, pairing FROM tournament_matches WHERE tournament_id = ?", tournament_id)
    return {row[0]: row[1] for row in found}


async def standings_in(db: Session, community: str, skip: int, count: int) -> list[RankedStanding]:
    """A page of a community's ratings, table by table: the current season's, and then those of past seasons."""
    table = "period, variant, level"
    found = await db.fetch(
        f"SELECT row_number() OVER (PARTITION BY {table} ORDER BY score DESC, player) AS place, name,"
        f" {', '.join(f'standings.{field}' for field in Standing._fields)}"
        " FROM standings LEFT JOIN players ON players.id = player"
        " WHERE community = ? AND (period = ? OR period LIKE 'season-%')"
        f" ORDER BY length(period), {table}, place LIMIT ? OFFSET ?",
        *(community, ALL_TIME, count, skip),
    )
    return [RankedStanding(place, name, Standing(*rest)) for place, name, *rest in found]


async def rating_changes(db: Session, community: str, first: float, last: float) -> dict[tuple[int, int], float]:
    """What each match that ended in this span did to each seat's rating."""
    found = await db.fetch(
        "SELECT match_id, seat, sum(change) FROM results WHERE match_id IN"
        " (SELECT id FROM matches WHERE community = ? AND ended_at BETWEEN ? AND ?) GROUP BY match_id, seat",
        *(community, first, last),
    )
    return {(match_id, seat): float(change) for match_id, seat, change in found}
