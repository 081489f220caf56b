"""What several processes divide among them, and the limits that they keep together."""

from .database import Session


async def join_pool(db: Session, pool: str, process: str) -> list[str]:
    """Add a process to a pool, and return all of its members."""
    await db.run("INSERT INTO members VALUES (?, ?) ON CONFLICT DO NOTHING", pool, process)
    return [member for (member,) in await db.fetch("SELECT process FROM members WHERE pool = ?", pool)]


async def leave_pool(db: Session, pool: str, process: str) -> None:
    await db.run("DELETE FROM members WHERE pool = ? AND process = ?", pool, process)
    await db.run("UPDATE parts SET holder = NULL WHERE pool = ? AND holder = ?", pool, process)


async def holders(db: Session, pool: str) -> list[str | None]:
    """Return the process that holds each part, in the parts' order."""
    return [holder for (holder,) in await db.fetch("SELECT holder FROM parts WHERE pool = ? ORDER BY number", pool)]


async def divide(db: Session, pool: str, parts: int) -> None:
    await db.run("DELETE FROM parts WHERE pool = ?", pool)
    await db.run_many("INSERT INTO parts (pool, number) VALUES (?, ?)", [(pool, number) for number in range(parts)])


async def set_holder(db: Session, pool: str, number: int, holder: str | None) -> None:
    await db.run("UPDATE parts SET holder = ?, connected = 0 WHERE pool = ? AND number = ?", holder, pool, number)


async def set_connected(db: Session, pool: str, holder: str, connected: bool) -> None:
    await db.run("UPDATE parts SET connected = ? WHERE pool = ? AND holder = ?", int(connected), pool, holder)


async def is_all_connected(db: Session, pool: str) -> bool:
    """Whether every part has a holder that receives its events. A pool with no members is not in use."""
    lacking = "SELECT 1 FROM parts JOIN members USING (pool) WHERE pool = ? AND (holder IS NULL OR connected = 0)"
    return not await db.look_up(lacking, pool)


async def take(db: Session, name: str, now: float, cost: float, deepest: float) -> float | None:
    """Draw `cost` seconds of refilling from a bucket. Returns how long it needs to fill, or None if over `deepest`."""
    later = "CASE WHEN buckets.full_at > ? THEN buckets.full_at + ? ELSE excluded.full_at END"
    found = await db.look_up(
        f"INSERT INTO buckets VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET full_at = {later}"
        " WHERE buckets.full_at <= ? RETURNING full_at",
        *(name, now + cost, now, cost, now + deepest - cost),
    )
    return next((float(full_at) - now for (full_at,) in found), None)


async def take_job_slot(db: Session, name: str, process: str, most: int, now: float, longest: float) -> int | None:
    """Take a job slot and return its id, or None if `most` are taken under this name."""
    await db.lock(f"errand:{name}")
    if len(await db.look_up("SELECT 1 FROM errands WHERE name = ? AND lapses_at > ?", name, now)) >= most:
        return None
    sql = "INSERT INTO errands (name, process, lapses_at) VALUES (?, ?, ?) RETURNING id"
    return int((await db.look_up(sql, name, process, now + longest))[0][0])


async def release_job_slot(db: Session, slot: int) -> None:
    await db.run("DELETE FROM errands WHERE id = ?", slot)


async def lock_chat(db: Session, name: str, process: str, now: float, stale_before: float) -> str | None:
    """Take a chat's lock and return its queue's state, or None if another process has it."""
    found = await db.look_up(
        "INSERT INTO lanes VALUES (?, '', ?, ?) ON CONFLICT (name) DO UPDATE"
        " SET holder = excluded.holder, used_at = excluded.used_at"
        " WHERE lanes.holder IS NULL OR lanes.holder = excluded.holder OR lanes.used_at < ? RETURNING state",
        *(name, now, process, stale_before),
    )
    return next((str(state) for (state,) in found), None)


async def renew_chat_lock(db: Session, name: str, process: str, now: float) -> None:
    await db.run("UPDATE lanes SET used_at = ? WHERE name = ? AND holder = ?", now, name, process)


async def unlock_chat(db: Session, name: str, process: str, state: str) -> None:
    await db.run("UPDATE lanes SET holder = NULL, state = ? WHERE name = ? AND holder = ?", state, name, process)


async def drop_unused(db: Session, before: float) -> None:
    await db.run("DELETE FROM buckets WHERE full_at < ?", before)
    await db.run("DELETE FROM lanes WHERE used_at < ?", before)
    await db.run("DELETE FROM errands WHERE lapses_at < ?", before)
