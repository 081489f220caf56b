"""The bot's own notes: when it last ran, and which platform events it has acted on."""

from .database import Session


async def clock(db: Session) -> tuple[float, float] | None:
    """When the bot was last known to be running, and how long it has been down in all."""
    return next(iter(await db.fetch("SELECT last_seen, downtime FROM clock")), None)


async def set_clock(db: Session, last_seen: float, downtime: float) -> None:
    if not await db.run("UPDATE clock SET last_seen = ?, downtime = ?", last_seen, downtime):
        await db.run("INSERT INTO clock VALUES (?, ?)", last_seen, downtime)


async def first_sight(db: Session, event: str, now: float) -> bool:
    """Note a platform's event. False if it was noted before."""
    return await db.run("INSERT INTO seen VALUES (?, ?) ON CONFLICT DO NOTHING", event, now) == 1


async def drop_sightings(db: Session, before: float) -> None:
    await db.run("DELETE FROM seen WHERE at < ?", before)
