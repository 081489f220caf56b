"""Leaderboards, and each player's rated results."""

import math
from typing import NamedTuple

from .database import Session, Table

ALL_TIME = ""
_LADDER = "community = ? AND variant = ? AND level = ? AND period = ?"
_IN_LADDER = "player = ? AND community = ? AND variant = ? AND level = ?"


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
    reported: int = 0
    """How many of its results were played over the board."""

    @property
    def ladder(self) -> Ladder:
        return Ladder(self.community, self.variant, self.level, self.period)


_STANDINGS = Table("standings", Standing)


async def lock(db: Session, *communities: str) -> None:
    """Keep these communities' standings from being closed or moved meanwhile. Bot-wide ones never are."""
    await db.lock(*filter(None, communities))


async def get_standing(db: Session, ladder: Ladder, player: str) -> Standing | None:
    return await _STANDINGS.first(db, f"WHERE {_LADDER} AND player = ?", *ladder, player)


async def standings_of(db: Session, player: str) -> list[Standing]:
    """Return a player's standings, the last played first."""
    return await _STANDINGS.all(db, "WHERE player = ? ORDER BY played_at DESC", player)


async def page(db: Session, ladder: Ladder, skip: int, count: int) -> list[Standing]:
    return await _STANDINGS.all(
        db, f"WHERE {_LADDER} ORDER BY score DESC, player LIMIT ? OFFSET ?", *ladder, count, skip
    )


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


async def put_standing(db: Session, old: Standing | None, new: Standing) -> None:
    """Store `new` in place of `old`, which was read with its player and its community locked."""
    await _STANDINGS.put(db, new, key="player, community, variant, level, period")
    await _count(db, new, +1)
    if old:
        await _count(db, old, -1)


async def remove_standing(db: Session, standing: Standing) -> None:
    await db.run(f"DELETE FROM standings WHERE {_LADDER} AND player = ?", *standing.ladder, standing.player)
    await _count(db, standing, -1)


async def move_community(db: Session, old: str, new: str) -> None:
    """Re-key a community's standings, with both ids locked. One under the old id replaces one under the new."""
    for standing in await _STANDINGS.all(db, "WHERE community = ?", old):
        moved = standing._replace(community=new)
        await put_standing(db, await get_standing(db, moved.ladder, moved.player), moved)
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


_RESULTS = Table("results", RatedResult)
_LATEST_FIRST = f"WHERE {_IN_LADDER} ORDER BY at DESC, match_id DESC, game_number DESC"
_LATEST = f"{_LATEST_FIRST} LIMIT ?"


async def add_result(db: Session, result: RatedResult) -> None:
    await _RESULTS.put(db, result, key="match_id, game_number, seat")


async def results_of_match(db: Session, match_id: int, game_number: int = 0) -> list[RatedResult]:
    return await _RESULTS.all(db, "WHERE match_id = ? AND game_number = ? ORDER BY seat", match_id, game_number)


async def results_of_all_games(db: Session, match_id: int) -> list[RatedResult]:
    return await _RESULTS.all(db, "WHERE match_id = ? ORDER BY seat, game_number", match_id)


async def remove_result(db: Session, result: RatedResult) -> None:
    sql = "DELETE FROM results WHERE match_id = ? AND game_number = ? AND seat = ?"
    await db.run(sql, result.match_id, result.game_number, result.seat)


async def results_in_ladder(db: Session, ladder: Ladder, player: str) -> list[RatedResult]:
    """Return a player's results in a ladder, of every season, the latest first."""
    return await _RESULTS.all(db, _LATEST_FIRST, player, *ladder[:3])


async def latest_results(db: Session, ladder: Ladder, player: str, count: int) -> list[RatedResult]:
    """Return a player's last `count` results in a ladder, the oldest first."""
    return (await _RESULTS.all(db, _LATEST, player, *ladder[:3], count))[::-1]


async def changes_against(db: Session, player: str, opponent: str, since: float) -> list[float]:
    """Return the rating changes against one opponent in every ladder, even if they have been forgotten since."""
    sql = "SELECT change FROM results WHERE player = ? AND at > ? AND (opponent = ? OR former = ?)"
    return [change for (change,) in await db.fetch(sql, player, since, opponent, db.secret.pseudonym(opponent))]


async def count_opponents(db: Session, ladder: Ladder, player: str, count: int) -> int:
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
