"""The bot's own messages that are no boards, from when they are owed until their last state has been delivered."""

from typing import NamedTuple

from .database import Session, Table


class Notice(NamedTuple):
    """A message that is no board, kept from when it is owed until its last state has been delivered."""

    id: int
    kind: str
    subject: int
    """The id of what it is about, such as a review."""
    chat: str
    topic: str
    community: str
    player: str | None = None
    """Whom it is for, and so whose language it has. None for the whole chat."""
    language: str | None = None
    """For a group that has not chosen one."""
    detail: str = "{}"
    """JSON, as its kind needs."""
    final: bool = True
    """Whether it is forgotten once delivered, rather than kept for later edits."""
    message: str | None = None


_TABLE = Table("notices", Notice)
add = _TABLE.add
get = _TABLE.get
change = _TABLE.change


async def about(db: Session, kind: str, subject: int) -> list[Notice]:
    return await _TABLE.all(db, "WHERE kind = ? AND subject = ? ORDER BY id", kind, subject)


async def of_kind(db: Session, kind: str) -> list[Notice]:
    return await _TABLE.all(db, "WHERE kind = ? ORDER BY id", kind)


async def unfinished(db: Session, kind: str) -> list[Notice]:
    return await _TABLE.all(db, "WHERE kind = ? AND NOT final ORDER BY id", kind)


async def in_chat(db: Session, chat: str) -> list[Notice]:
    return await _TABLE.all(db, "WHERE chat = ?", chat)


async def remove(db: Session, notice_id: int) -> None:
    await db.run("DELETE FROM notices WHERE id = ?", notice_id)


async def drop_posted(db: Session, kind: str, chat: str) -> None:
    await db.run("DELETE FROM notices WHERE chat = ? AND kind = ? AND message IS NOT NULL", chat, kind)


async def drop_of_old_matches(db: Session, kind: str, ended_before: float) -> None:
    """Delete notices of a kind whose subject is a match, unless that match ended recently."""
    await db.run(
        "DELETE FROM notices WHERE kind = ?"
        " AND NOT EXISTS (SELECT 1 FROM matches WHERE matches.id = subject AND ended_at >= ?)",
        kind,
        ended_before,
    )
