"""Who is at the web board of a match."""

from typing import NamedTuple

from .database import Session, Table

_SEAT = "match_id = ? AND seat = ?"


class Presence(NamedTuple):
    """A player who is at a web board, and the last thing that they said there."""

    match_id: int
    seat: int
    process: str
    uses_buttons: bool = False
    """The player last acted in the chat, although the board is open."""
    phrase: str | None = None
    phrases: int = 0
    """How many the player has said, so that the same one twice is heard twice."""


_PRESENCES = Table("presences", Presence)


async def presences_of(db: Session, match_id: int) -> list[Presence]:
    return await _PRESENCES.keyed(db, "match_id", match_id)


async def add_presence(db: Session, match_id: int, seat: int, process: str) -> None:
    """Note a player's presence, unless the process has been given up for dead."""
    await db.run(
        "INSERT INTO presences SELECT CAST(? AS INTEGER), CAST(? AS INTEGER), id, FALSE, NULL, 0 FROM processes"
        " WHERE id = ? ON CONFLICT DO NOTHING",
        *(match_id, seat, process),
    )


async def remove_presence(db: Session, match_id: int, seat: int, process: str) -> None:
    await db.run(f"DELETE FROM presences WHERE {_SEAT} AND process = ?", match_id, seat, process)


async def set_uses_buttons(db: Session, match_id: int, seat: int, uses_buttons: bool) -> None:
    await db.run(f"UPDATE presences SET uses_buttons = ? WHERE {_SEAT}", uses_buttons, match_id, seat)


async def set_phrase(db: Session, match_id: int, seat: int, phrase: str) -> None:
    await db.run(f"UPDATE presences SET phrase = ?, phrases = phrases + 1 WHERE {_SEAT}", phrase, match_id, seat)
