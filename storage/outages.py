"""The stretches of uptime in which a platform, or the whole bot, could not take a move."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from .database import Session

WHOLE_BOT = "bot"
"""In place of a platform's name."""


class Lost(NamedTuple):
    """What outages have taken out of a stretch of time."""

    seconds: float
    ongoing: bool


async def is_down(db: Session, platform: str) -> bool:
    return bool(await db.look_up("SELECT 1 FROM outages WHERE platform = ? AND ended IS NULL", platform))


async def begin(db: Session, platform: str, now: float) -> None:
    await db.run(
        "INSERT INTO outages VALUES (?, ?, NULL) ON CONFLICT (platform, began) DO UPDATE SET ended = NULL",
        platform,
        now,
    )


async def end(db: Session, platform: str, now: float) -> None:
    await db.run("UPDATE outages SET ended = ? WHERE platform = ? AND ended IS NULL", now, platform)


async def add(db: Session, platform: str, began: float, ended: float) -> None:
    """Store an outage whose end is known, or lengthen the one that it overlaps."""
    longer = "ended = CASE WHEN ended < ? THEN ? ELSE ended END"
    overlapping = "platform = ? AND began <= ? AND ended >= ?"
    if not await db.run(f"UPDATE outages SET {longer} WHERE {overlapping}", ended, ended, platform, began, began):
        await db.run("INSERT INTO outages VALUES (?, ?, ?)", platform, began, ended)


async def since(db: Session, platforms: tuple[str, str], start: float) -> list[tuple[float, float]]:
    """Return the beginning and end of each outage that was not over by `start`. An open one ends at infinity."""
    sql = "SELECT began, ended FROM outages WHERE platform IN (?, ?) AND (ended IS NULL OR ended > ?)"
    return [(began, math.inf if ended is None else ended) for began, ended in await db.look_up(sql, *platforms, start)]


def total(spans: Iterable[tuple[float, float]], start: float, now: float) -> Lost:
    """Add up the parts of these outages that lie between `start` and `now`, counting overlaps once."""
    seconds, ongoing = 0.0, False
    for began, ended in sorted(spans):
        seconds += max(min(ended, now) - max(began, start), 0)
        start, ongoing = max(start, ended), ongoing or ended > now
    return Lost(seconds, ongoing)


async def drop(db: Session, before: float) -> None:
    await db.run("DELETE FROM outages WHERE ended < ?", before)
