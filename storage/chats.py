"""What a chat or a community has chosen, and following a group to a new id."""

from typing import NamedTuple

from . import clubs, puzzles, tournaments
from .database import Session
from .tables import Table


class ChatSettings(NamedTuple):
    """A chat's last terms, and its language and look."""

    id: str
    variant: str | None = None
    length: int = 0
    pace: str | None = None
    language: str | None = None
    theme: str = "wood"
    home_left: bool = False


_TABLE = Table("chats", ChatSettings)
put = _TABLE.put


async def get(db: Session, chat: str) -> ChatSettings:
    return await _TABLE.get(db, chat) or ChatSettings(chat)


async def move(db: Session, old: str, new: str, address: str) -> None:
    """Re-key a group that is its own community. Its messages stay behind, so its views are posted anew."""
    await db.run("UPDATE results SET community = ? WHERE match_id IN (SELECT id FROM matches WHERE chat = ?)", new, old)
    await db.run("UPDATE matches SET chat = ?, community = ?, version = version + 1 WHERE chat = ?", new, new, old)
    await db.run(
        "UPDATE views SET chat = ?, community = ?, message = NULL, stale_message = NULL, stalled = FALSE"
        " WHERE chat = ?",
        new,
        new,
        old,
    )
    await db.run("UPDATE notices SET chat = ?, community = ?, message = NULL WHERE chat = ?", new, new, old)
    await db.run("UPDATE dailies SET chat = ?, community = ? WHERE chat = ?", new, new, old)
    await db.run("UPDATE tournament_drafts SET community = ? WHERE community = ?", new, old)
    await tournaments.move(db, old, new)
    await clubs.move(db, old, new, address)
    await puzzles.move(db, old, new)
    if await db.fetch("SELECT 1 FROM chats WHERE id = ?", old):
        await db.run("DELETE FROM chats WHERE id = ?", new)
        await db.run("UPDATE chats SET id = ? WHERE id = ?", new, old)
