"""The links and sessions that open web boards."""

from typing import NamedTuple

from .database import Session, Table


class SignIn(NamedTuple):
    """A link or a session that lets a player open a web board."""

    id: str
    is_link: bool
    player: str
    match_id: int
    """It was given for this match, which it may watch. Its player's own matches are open to it too."""
    language: str | None
    expires_at: float


_SIGN_INS = Table("sign_ins", SignIn)
get_sign_in = _SIGN_INS.get


async def add_sign_in(db: Session, sign_in: SignIn, now: float, most: int) -> None:
    """Store a sign-in, and keep only the player's newest few of its kind."""
    await _SIGN_INS.put(db, sign_in)
    await drop_expired_sign_ins(db, now)
    own = "player = ? AND is_link = ?"
    await db.run(
        f"DELETE FROM sign_ins WHERE {own} AND id != ?"
        f" AND id NOT IN (SELECT id FROM sign_ins WHERE {own} ORDER BY expires_at DESC LIMIT ?)",
        *(sign_in.player, sign_in.is_link, sign_in.id, sign_in.player, sign_in.is_link, most),
    )


async def drop_expired_sign_ins(db: Session, now: float) -> None:
    await db.run("DELETE FROM sign_ins WHERE expires_at < ?", now)


async def remove_sign_in(db: Session, sign_in: str) -> bool:
    """Delete a sign-in. False if another request has deleted it first."""
    return await db.run("DELETE FROM sign_ins WHERE id = ?", sign_in) == 1


async def matches_of(db: Session, player: str) -> list[int]:
    """Return the matches that a player has signed in to."""
    return [
        match_id for (match_id,) in await db.fetch("SELECT DISTINCT match_id FROM sign_ins WHERE player = ?", player)
    ]
