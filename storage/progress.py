"""Each player's losses by week and kind of position, and their latest errors of each kind."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import Session, Table


class LossRow(NamedTuple):
    player: str
    variant: str
    week: int
    file: int
    """The review of an upload, or 0 for all the matches played here."""
    kind: str
    subject: str
    """Checker play or the cube."""
    decisions: int
    loss: float
    squares: float


class DrillRow(NamedTuple):
    player: str
    variant: str
    kind: str
    review_id: int
    event: int
    loss: float
    asked: int = 0


_LOSSES = Table("losses", LossRow)
_DRILLS = Table("drills", DrillRow)
_OF_KIND = "player = ? AND variant = ? AND kind = ?"


async def add_losses(db: Session, rows: Iterable[LossRow]) -> None:
    sums = ", ".join(f"{column} = losses.{column} + excluded.{column}" for column in ("decisions", "loss", "squares"))
    await db.run_many(
        "INSERT INTO losses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        f" ON CONFLICT (player, variant, week, file, kind, subject) DO UPDATE SET {sums}",
        rows,
    )


async def last_weeks(db: Session, player: str) -> dict[str, int]:
    """The latest week with a decision in each of a player's games, the latest first."""
    sql = "SELECT variant, max(week) FROM losses WHERE player = ? GROUP BY variant"
    return dict(await db.fetch(f"{sql} ORDER BY max(week) DESC, sum(decisions) DESC, variant", player))


async def losses_since(db: Session, player: str, variant: str, week: int) -> list[LossRow]:
    return await _LOSSES.all(db, "WHERE player = ? AND variant = ? AND week >= ?", player, variant, week)


async def remove_file(db: Session, player: str, review_id: int) -> None:
    """Take an upload out of its owner's figures and drills."""
    await db.run("DELETE FROM losses WHERE player = ? AND file = ?", player, review_id)
    await db.run("DELETE FROM drills WHERE player = ? AND review_id = ?", player, review_id)


async def add_drills(db: Session, rows: list[DrillRow], most: int) -> None:
    """Add errors, and keep only the `most` latest of each of their kinds."""
    await db.run_many("INSERT INTO drills VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)
    for key in {row[:3] for row in rows}:
        await db.run(
            f"DELETE FROM drills WHERE {_OF_KIND} AND (review_id, event) NOT IN"
            f" (SELECT review_id, event FROM drills WHERE {_OF_KIND} ORDER BY review_id DESC, loss DESC LIMIT ?)",
            *(*key, *key, most),
        )


async def drilled_kinds(db: Session, player: str, variant: str) -> set[str]:
    found = await db.fetch("SELECT DISTINCT kind FROM drills WHERE player = ? AND variant = ?", player, variant)
    return {kind for (kind,) in found}


async def drills_of(db: Session, player: str, variant: str, kind: str) -> list[DrillRow]:
    """A player's errors of a kind: the least often asked first, and of those the worst."""
    return await _DRILLS.all(db, f"WHERE {_OF_KIND} ORDER BY asked, loss DESC, review_id", player, variant, kind)


async def mark_asked(db: Session, row: DrillRow) -> None:
    await db.run(f"UPDATE drills SET asked = asked + 1 WHERE {_OF_KIND} AND review_id = ? AND event = ?", *row[:5])
