"""When the bot and each platform could take moves, which processes run, and which events have been handled."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple

from .database import Session

WHOLE_BOT = "bot"
"""In place of a platform's name."""


async def last_heartbeat(db: Session) -> tuple[float, float] | None:
    """Return the time of the last heartbeat, by the wall clock and in uptime."""
    return next(iter(await db.look_up("SELECT last_seen, last_seen - downtime FROM uptime")), None)


async def set_heartbeat(db: Session, wall: float, running: float) -> None:
    if not await db.run("UPDATE uptime SET last_seen = ?, downtime = ?", wall, wall - running):
        await db.run("INSERT INTO uptime VALUES (?, ?)", wall, wall - running)


async def add_process(db: Session, process: str, alive_until: float) -> None:
    await db.run("INSERT INTO processes VALUES (?, ?)", process, alive_until)


async def renew_process(db: Session, process: str, alive_until: float) -> bool:
    """Extend a process's lease. False if it has been given up for dead."""
    return await db.run("UPDATE processes SET alive_until = ? WHERE id = ?", alive_until, process) == 1


async def leases_ending_before(db: Session, before: float, but: str) -> list[float]:
    sql = "SELECT alive_until FROM processes WHERE alive_until < ? AND id != ?"
    return [alive_until for (alive_until,) in await db.look_up(sql, before, but)]


async def drop_process(db: Session, process: str) -> None:
    await db.run("DELETE FROM processes WHERE id = ?", process)


async def drop_silent_processes(db: Session, before: float, but: str) -> list[float]:
    """Give up for dead those whose leases ended before then, and return when each did."""
    sql = "DELETE FROM processes WHERE alive_until < ? AND id != ? RETURNING alive_until"
    return [alive_until for (alive_until,) in await db.look_up(sql, before, but)]


async def has_live_process(db: Session) -> bool:
    return bool(await db.fetch("SELECT 1 FROM processes WHERE alive_until > ?", time.time()))


async def first_sight(db: Session, event: str, now: float) -> bool:
    """Note a platform's event. False if it was noted before. It is keyed, because its id can betray its user's."""
    return await db.run("INSERT INTO seen VALUES (?, ?) ON CONFLICT DO NOTHING", db.secret.pseudonym(event), now) == 1


async def drop_sightings(db: Session, before: float) -> None:
    await db.run("DELETE FROM seen WHERE at < ?", before)


class Lost(NamedTuple):
    """What outages have taken out of a stretch of time."""

    seconds: float
    ongoing: bool


async def is_down(db: Session, platform: str) -> bool:
    return bool(await db.look_up("SELECT 1 FROM outages WHERE platform = ? AND ended IS NULL", platform))


async def begin_outage(db: Session, platform: str, now: float) -> None:
    await db.run(
        "INSERT INTO outages VALUES (?, ?, NULL) ON CONFLICT (platform, began) DO UPDATE SET ended = NULL",
        platform,
        now,
    )


async def end_outage(db: Session, platform: str, now: float) -> None:
    await db.run("UPDATE outages SET ended = ? WHERE platform = ? AND ended IS NULL", now, platform)


async def add_outage(db: Session, platform: str, began: float, ended: float) -> None:
    """Store an outage whose end is known, or lengthen the one that it overlaps."""
    longer = "ended = CASE WHEN ended < ? THEN ? ELSE ended END"
    overlapping = "platform = ? AND began <= ? AND ended >= ?"
    if not await db.run(f"UPDATE outages SET {longer} WHERE {overlapping}", ended, ended, platform, began, began):
        await db.run("INSERT INTO outages VALUES (?, ?, ?)", platform, began, ended)


async def outages_since(db: Session, platforms: tuple[str, str], start: float) -> list[tuple[float, float]]:
    """Return the beginning and end of each outage that was not over by `start`. An open one ends at infinity."""
    sql = "SELECT began, ended FROM outages WHERE platform IN (?, ?) AND (ended IS NULL OR ended > ?)"
    return [(began, math.inf if ended is None else ended) for began, ended in await db.look_up(sql, *platforms, start)]


def time_lost(spans: Iterable[tuple[float, float]], start: float, now: float) -> Lost:
    """Add up the parts of these outages that lie between `start` and `now`, counting overlaps once."""
    seconds, ongoing = 0.0, False
    for began, ended in sorted(spans):
        seconds += max(min(ended, now) - max(began, start), 0)
        start, ongoing = max(start, ended), ongoing or ended > now
    return Lost(seconds, ongoing)


async def drop_outages(db: Session, before: float) -> None:
    await db.run("DELETE FROM outages WHERE ended < ?", before)
