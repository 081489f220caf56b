"""The bot's own notes: when it last ran, in which processes, and which platform events it has acted on."""

import time

from .database import Session


async def uptime(db: Session) -> tuple[float, float] | None:
    """Return the time of the last heartbeat, by the wall clock and in uptime."""
    return next(iter(await db.look_up("SELECT last_seen, last_seen - downtime FROM uptime")), None)


async def set_uptime(db: Session, wall: float, running: float) -> None:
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
