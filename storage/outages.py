"""The stretches of uptime in which a platform could not be heard from."""

from .database import Session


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


async def lost(db: Session, platform: str, since: float, now: float) -> float:
    """How many of the seconds from `since` to `now` it was down."""
    sql = "SELECT began, coalesce(ended, ?) FROM outages WHERE platform = ? AND (ended IS NULL OR ended > ?)"
    return float(sum(ended - max(began, since) for began, ended in await db.look_up(sql, now, platform, since)))


async def drop(db: Session, before: float) -> None:
    await db.run("DELETE FROM outages WHERE ended < ?", before)
