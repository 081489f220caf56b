"""Leaderboards."""

import math
from typing import NamedTuple

from .database import Session
from .tables import Table

ALL_TIME = ""


class Ladder(NamedTuple):
    """One table. An empty community is bot-wide, an empty level is play between people, and a period is a month."""

    community: str
    variant: str
    level: str = ""
    period: str = ALL_TIME


class Standing(NamedTuple):
    community: str
    variant: str
    level: str
    period: str
    player: str
    score: float
    """What the table is ordered by: the rating, or in a month's table the rating gained."""
    experience: int = 0
    wins: int = 0
    losses: int = 0
    points: int = 0
    gammons: int = 0
    streak: int = 0
    """Wins in a row, or losses as a negative number."""
    played_at: float = 0
    opponents: int = 0
    """How many people it rests on, counted until that is enough."""

    @property
    def ladder(self) -> Ladder:
        return Ladder(self.community, self.variant, self.level, self.period)


_TABLE = Table("standings", Standing)
_LADDER = "community = ? AND variant = ? AND level = ? AND period = ?"


async def lock(db: Session, *communities: str) -> None:
    """Keep these communities' standings from being closed or moved meanwhile. Bot-wide ones never are."""
    await db.lock(*filter(None, communities))


async def get(db: Session, ladder: Ladder, player: str) -> Standing | None:
    return await _TABLE.first(db, f"WHERE {_LADDER} AND player = ?", *ladder, player)


async def of_player(db: Session, player: str) -> list[Standing]:
    """Return a player's standings, the last played first."""
    return await _TABLE.all(db, "WHERE player = ? ORDER BY played_at DESC", player)


async def page(db: Session, ladder: Ladder, skip: int, count: int) -> list[Standing]:
    return await _TABLE.all(db, f"WHERE {_LADDER} ORDER BY score DESC, player LIMIT ? OFFSET ?", *ladder, count, skip)


async def rank(db: Session, standing: Standing) -> int:
    """The place in its table, from 1."""
    ladder, score, band = standing.ladder, standing.score, math.floor(standing.score)
    [(ahead,)] = await db.fetch(
        f"SELECT (SELECT coalesce(sum(players), 0) FROM bands WHERE {_LADDER} AND band > ?)"
        f" + (SELECT count(*) FROM standings WHERE {_LADDER} AND score > ? AND score < ?)"
        f" + (SELECT count(*) FROM standings WHERE {_LADDER} AND score = ? AND player < ?)",
        *(*ladder, band),
        *(*ladder, score, band + 1),
        *(*ladder, score, standing.player),
    )
    return int(ahead) + 1


async def put(db: Session, old: Standing | None, new: Standing) -> None:
    """Store `new` in place of `old`, which was read with its player and its community locked."""
    await _TABLE.put(db, new, key="player, community, variant, level, period")
    await _count(db, new, +1)
    if old:
        await _count(db, old, -1)


async def remove(db: Session, standing: Standing) -> None:
    await db.run(f"DELETE FROM standings WHERE {_LADDER} AND player = ?", *standing.ladder, standing.player)
    await _count(db, standing, -1)


async def move_community(db: Session, old: str, new: str) -> None:
    """Re-key a community's standings, with both ids locked. One under the old id replaces one under the new."""
    for standing in await _TABLE.all(db, "WHERE community = ?", old):
        moved = standing._replace(community=new)
        await put(db, await get(db, moved.ladder, moved.player), moved)
    await db.run("DELETE FROM standings WHERE community = ?", old)
    await db.run("DELETE FROM bands WHERE community = ?", old)


async def _count(db: Session, standing: Standing, players: int) -> None:
    """Adjust how many players have a score in this whole-number band, which is what keeps `rank` quick."""
    await db.run(
        "INSERT INTO bands VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (community, variant, level, period, band)"
        " DO UPDATE SET players = bands.players + excluded.players",
        *standing.ladder,
        math.floor(standing.score),
        players,
    )
