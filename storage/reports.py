"""Scores that players have reported, until a week after each was answered."""

from typing import NamedTuple

from .database import Session, Table


class ReportRow(NamedTuple):
    """One player's word on a match that was played over the board. Seat 0 is theirs."""

    id: int
    state: str
    chat: str
    topic: str
    community: str
    language: str | None
    reporter: str
    opponent: str
    """A player's id, or the lower-case @username of someone who is not stored."""
    name0: str
    name1: str
    variant: str
    length: int
    friendly: bool
    score0: int
    score1: int
    changed_at: float
    tournament_id: int = 0
    """The tournament whose `pairing` it would settle, or 0."""
    pairing: int = 0
    director: str | None = None
    """Who confirmed it in the opponent's place."""
    match_id: int | None = None
    """What it became."""


_TABLE = Table("reports", ReportRow)
add = _TABLE.add
get = _TABLE.get
change = _TABLE.change


async def in_state(db: Session, community: str, *states: str) -> list[ReportRow]:
    """Return a community's reports in any of these states, the oldest first."""
    marks = ", ".join("?" * len(states))
    return await _TABLE.all(db, f"WHERE community = ? AND state IN ({marks}) ORDER BY id", community, *states)


async def pairings_in_state(db: Session, community: str, tournament_id: int, state: str) -> tuple[int, ...]:
    """Return the numbers of a tournament's pairings that have a report in this state."""
    sql = "SELECT pairing FROM reports WHERE community = ? AND tournament_id = ? AND state = ? ORDER BY pairing"
    return tuple(number for (number,) in await db.fetch(sql, community, tournament_id, state))


async def naming(db: Session, player: str, username: str | None) -> list[ReportRow]:
    """Return the reports by or about a player."""
    return await _TABLE.all(db, "WHERE reporter = ? OR opponent IN (?, ?)", player, player, f"@{username or ''}")


async def drop_old(db: Session, before: float, *states: str) -> None:
    await db.run(
        f"DELETE FROM reports WHERE changed_at < ? AND state IN ({', '.join('?' * len(states))})", before, *states
    )


async def erase(db: Session, player: str, username: str | None) -> None:
    await db.run("DELETE FROM reports WHERE reporter = ? OR opponent IN (?, ?)", player, player, f"@{username or ''}")
    await db.run("UPDATE reports SET director = NULL WHERE director = ?", player)


async def move(db: Session, old: str, new: str) -> None:
    await db.run("UPDATE reports SET chat = ?, community = ? WHERE community = ?", new, new, old)
