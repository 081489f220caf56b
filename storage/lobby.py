"""Whom each player has blocked. Being forgotten does not lift a block."""

from typing import NamedTuple

from .database import Session, Table


class Block(NamedTuple):
    id: int
    player: str
    blocked: str
    """A stored player's id. Anyone else's pseudonym."""
    name: str
    """Empty beside a pseudonym."""
    unnamed_since: float | None = None
    """When someone who was not stored was blocked. The list shows it in place of their name."""


_TABLE = Table("blocks", Block)
add_block = _TABLE.add


async def is_blocked(db: Session, player: str, other: str) -> bool:
    sql = "SELECT 1 FROM blocks WHERE player = ? AND blocked IN (?, ?)"
    return bool(await db.look_up(sql, player, other, db.secret.pseudonym(other)))


async def blocks_of(db: Session, player: str) -> list[Block]:
    """Return a player's blocks, the latest first."""
    return await _TABLE.all(db, "WHERE player = ? ORDER BY id DESC", player)


async def remove_block(db: Session, player: str, block_id: int) -> None:
    await db.run("DELETE FROM blocks WHERE player = ? AND id = ?", player, block_id)


async def hide_blocked(db: Session, blocked: str) -> None:
    """Take a player's id and name out of everyone's list."""
    await db.run("UPDATE blocks SET blocked = ?, name = '' WHERE blocked = ?", db.secret.pseudonym(blocked), blocked)
