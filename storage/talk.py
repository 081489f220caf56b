"""Who has agreed to exchange messages with whom. A message itself is a notice, until it is delivered."""

from typing import NamedTuple

from .database import Session, Table

NOTICE_KIND = "talk"
"""The subject of such a notice is the match that its two people play."""


class Consent(NamedTuple):
    id: int
    player: str
    other: str
    is_chosen: bool = False
    """Whether the player's typed text is meant for this opponent, among several."""
    spent_until: float = 0
    """Until when the player's messages to them have used up the allowed rate."""


_TABLE = Table("consents", Consent)
change = _TABLE.change


async def consent(db: Session, player: str, other: str) -> Consent | None:
    rows = await db.look_up("SELECT * FROM consents WHERE player = ? AND other = ?", player, other)
    return Consent(*rows[0]) if rows else None


async def add_consent(db: Session, player: str, other: str, most: int) -> None:
    """Store a consent, and keep only the player's latest `most`."""
    await _TABLE.add(db, Consent(0, player, other))
    latest = "SELECT id FROM consents WHERE player = ? ORDER BY id DESC LIMIT ?"
    await db.run(f"DELETE FROM consents WHERE player = ? AND id NOT IN ({latest})", player, player, most)


async def choose(db: Session, player: str, other: str) -> None:
    await db.run("UPDATE consents SET is_chosen = (other = ?) WHERE player = ?", other, player)


async def drop_choice(db: Session, player: str, unless: str) -> None:
    """Forget whom the player has chosen to write to, unless it is this opponent."""
    await db.run("UPDATE consents SET is_chosen = FALSE WHERE player = ? AND other != ? AND is_chosen", player, unless)


async def withdraw(db: Session, player: str, other: str) -> None:
    await db.run("DELETE FROM consents WHERE player = ? AND other = ?", player, other)


async def end(db: Session, first: str, second: str) -> None:
    """Delete both consents of a pair."""
    await db.run("DELETE FROM consents WHERE player IN (?, ?) AND other IN (?, ?)", first, second, first, second)


async def erase(db: Session, player: str) -> None:
    """Delete the consents by and to a player, and their undelivered messages. Their matches must still name them."""
    await db.run("DELETE FROM consents WHERE player = ? OR other = ?", player, player)
    theirs = "SELECT 1 FROM matches WHERE matches.id = subject AND ? IN (player0, player1)"
    await db.run(f"DELETE FROM notices WHERE kind = ? AND EXISTS ({theirs})", NOTICE_KIND, player)
