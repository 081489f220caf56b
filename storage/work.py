"""Work that is due, and which process has leased it."""

import random
from typing import NamedTuple

from .database import Session

_KEY = "kind = ? AND subject = ?"
_IF_ALIVE = "(SELECT id FROM processes WHERE id = ?)"
_OWNER_IS_FREE = (
    "(owner IS NULL OR NOT EXISTS (SELECT 1 FROM work AS other WHERE other.kind = work.kind"
    " AND other.owner = work.owner AND other.subject != work.subject AND other.holder IS NOT NULL))"
)


class Job(NamedTuple):
    kind: str
    subject: int


RESTORED = Job("restored", 0)
"""A backup has been put in place, so posted messages may show what it has undone."""


async def put(
    db: Session, job: Job, due_at: float, *, holder: str | None, owner: str | None = None, postpone: bool = True
) -> int | None:
    """Make a job due, and lease it to `holder` unless another has it. Returns its mark if `holder` has it now.

    Unless `postpone`, a job that is already due sooner stays so.
    """
    due = "excluded.due_at"
    if not postpone:
        due = f"CASE WHEN work.due_at < {due} THEN work.due_at ELSE {due} END"
    [(mark, held_by)] = await db.look_up(
        f"INSERT INTO work VALUES (?, ?, ?, ?, ?, {_IF_ALIVE}) ON CONFLICT (kind, subject) DO UPDATE"
        f" SET due_at = {due}, mark = excluded.mark, holder = coalesce(work.holder, excluded.holder)"
        " RETURNING mark, holder",
        *(*job, due_at, random.getrandbits(62), owner, holder),
    )
    return int(mark) if holder and held_by == holder else None


async def remove(db: Session, job: Job) -> None:
    await db.run(f"DELETE FROM work WHERE {_KEY}", *job)


async def due(db: Session, kind: str, now: float, holder: str, limit: int) -> list[Job]:
    """Return the due jobs that no other process holds, the longest due first. An owner's come one at a time."""
    found = await db.fetch(
        "SELECT subject FROM work WHERE kind = ? AND due_at <= ? AND (holder IS NULL OR holder = ?)"
        f" AND {_OWNER_IS_FREE} ORDER BY due_at, subject LIMIT ?",
        *(kind, now, holder, limit),
    )
    return [Job(kind, subject) for (subject,) in found]


async def claim(db: Session, job: Job, now: float, holder: str) -> int | None:
    """Lease a job and return its mark, or None if another process was quicker."""
    found = await db.look_up(
        f"UPDATE work SET holder = {_IF_ALIVE} WHERE {_KEY} AND due_at <= ? AND (holder IS NULL OR holder = ?)"
        f" AND {_OWNER_IS_FREE} RETURNING mark, holder",
        *(holder, *job, now, holder),
    )
    return next((int(mark) for mark, held_by in found if held_by), None)


async def finish(db: Session, job: Job, mark: int, now: float, holder: str) -> int | None:
    """Delete a finished job. If it has fallen due again, the holder keeps it, and its new mark is returned."""
    if await db.run(f"DELETE FROM work WHERE {_KEY} AND mark = ? AND holder = ?", *job, mark, holder):
        return None
    found = await db.look_up(
        f"UPDATE work SET holder = CASE WHEN due_at <= ? THEN holder END WHERE {_KEY} AND holder = ?"
        " RETURNING mark, holder",
        *(now, *job, holder),
    )
    return next((int(mark) for mark, held_by in found if held_by), None)


async def put_off(db: Session, job: Job, until: float, holder: str) -> None:
    await db.run(f"UPDATE work SET due_at = ?, holder = NULL WHERE {_KEY} AND holder = ?", until, *job, holder)


async def exists(db: Session, job: Job) -> bool:
    return bool(await db.look_up(f"SELECT 1 FROM work WHERE {_KEY}", *job))


async def count(db: Session, kind: str) -> int:
    return int((await db.fetch("SELECT count(*) FROM work WHERE kind = ?", kind))[0][0])


async def count_due(db: Session, now: float) -> dict[str, int]:
    return dict(await db.fetch("SELECT kind, count(*) FROM work WHERE due_at <= ? GROUP BY kind", now))
