"""A view is one message that shows one game. It is deleted once the match's last state has been delivered."""

from typing import NamedTuple

from .database import Session
from .tables import Table


class ViewRow(NamedTuple):
    """One message that shows one game. It is deleted once the match's last state has been delivered."""

    id: int
    match_id: int
    chat: str
    topic: str
    community: str
    seat: int | None
    """Whose own view it is. None for a message that both players share."""
    game_number: int = 1
    message: str | None = None
    """None until it is posted."""
    shown: int = 0
    """The version of the match that the message shows."""
    stale_message: str | None = None
    """An earlier copy, to retire once the new one is up."""
    alert: int | None = None
    """The seat that the next post mentions."""
    parked: bool = False
    """The players have moved to private chats; only the result comes back here."""
    stalled: bool = False
    """The chat refuses the bot, so nothing is sent until someone there acts."""


_TABLE = Table("views", ViewRow)
add = _TABLE.add
change = _TABLE.change
get = _TABLE.get


async def of_match(db: Session, match_id: int) -> list[ViewRow]:
    return await _TABLE.keyed(db, "match_id", match_id)


async def in_chat(db: Session, chat: str) -> list[ViewRow]:
    return await _TABLE.all(db, "WHERE chat = ?", chat)


async def repost(db: Session, view_id: int, alert: int | None = None) -> None:
    """Have the view posted again at the bottom of its chat, and its present message retired."""
    await db.run(
        "UPDATE views SET stale_message = coalesce(message, stale_message), message = NULL, alert = ? WHERE id = ?",
        alert,
        view_id,
    )


async def stall_chat(db: Session, chat: str) -> None:
    await db.run("UPDATE views SET stalled = TRUE WHERE chat = ?", chat)


async def remove(db: Session, view_id: int) -> None:
    await db.run("DELETE FROM views WHERE id = ?", view_id)


async def drop_stalled(db: Session, ended_before: float) -> None:
    """Delete the views whose chats never let the bot show how their matches ended."""
    await db.run(
        "DELETE FROM views WHERE stalled"
        " AND EXISTS (SELECT 1 FROM matches WHERE matches.id = match_id AND ended_at < ?)",
        ended_before,
    )
