"""The bot's own notes: when it last ran, in which processes, and which platform events it has acted on."""

import time

from .database import Session


async def uptime(db: Session) -> tuple[float, float] | None:
    """When the bot was last known to be running, and how long it has been down in all."""
    return next(iter(await db.look_up("SELECT last_seen, downtime FROM uptime")), None)


async def set_uptime(db: Session, last_seen: float, downtime: float) -> None:
    if not await db.run("UPDATE uptime SET last_seen = ?, downtime = ?", last_seen, downtime):
        await db.run("INSERT INTO uptime VALUES (?, ?)", last_seen, downtime)


async def add_process(db: Session, process: str, alive_until: float) -> None:
    await db.run("INSERT INTO processes VALUES (?, ?)", process, alive_until)


async def renew_process(db: Session, process: str, alive_until: float) -> bool:
    """False if it has been given up for dead."""
    return await db.run("UPDATE processes SET alive_until = ? WHERE id = ?", alive_until, process) == 1


async def renew_all_processes(db: Session, alive_until: float) -> None:
    await db.run("UPDATE processes SET alive_until = ?", alive_until)


async def drop_process(db: Session, process: str) -> None:
    await db.run("DELETE FROM processes WHERE id = ?", process)


async def drop_silent_processes(db: Session, before: float) -> None:
    await db.run("DELETE FROM processes WHERE alive_until < ?", before)


async def has_live_process(db: Session) -> bool:
    return bool(await db.fetch("SELECT 1 FROM processes WHERE alive_until > ?", time.time()))


async def first_sight(db: Session, event: str, now: float) -> bool:
    """Note a platform's event. False if it was noted before. It is keyed, because its id can betray its user's."""
    return await db.run("INSERT INTO seen VALUES (?, ?) ON CONFLICT DO NOTHING", db.secret.pseudonym(event), now) == 1


async def drop_sightings(db: Session, before: float) -> None:
    await db.run("DELETE FROM seen WHERE at < ?", before)
