"""Guests are rows of `players`, and their links and tokens are rows of `sign_ins`."""

from .database import Session

_LIKE_A_GUEST = "guest:%"


async def invited_by(db: Session, inviter: str) -> list[str]:
    """Return those of a player's guests who are still stored."""
    sql = "SELECT DISTINCT player1 FROM matches WHERE player0 = ? AND player1 LIKE ?"
    return [guest for (guest,) in await db.fetch(sql, inviter, _LIKE_A_GUEST)]


async def idle_since(db: Session, since: float, limit: int) -> list[str]:
    """Return guests who have no open match, and have played none since then."""
    has_none = (
        f"NOT EXISTS (SELECT 1 FROM matches WHERE player{seat} = players.id"
        " AND (ended_at IS NULL OR (rolls > 0 AND ended_at > ?)))"
        for seat in (0, 1)
    )
    sql = f"SELECT id FROM players WHERE id LIKE ? AND {' AND '.join(has_none)} LIMIT ?"
    return [guest for (guest,) in await db.fetch(sql, _LIKE_A_GUEST, since, since, limit)]


async def remove_links(db: Session, guest: str) -> bool:
    """Delete every link to a guest's seat. False if there was none."""
    return await db.run("DELETE FROM sign_ins WHERE player = ? AND is_link = ?", guest, True) > 0


async def remove_sign_ins(db: Session, guest: str) -> None:
    """Delete a guest's links and tokens."""
    await db.run("DELETE FROM sign_ins WHERE player = ?", guest)
