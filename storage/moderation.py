"""Each community's bans, and the log of what its admins have done. Being forgotten does not lift a ban."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import Session, Table

_IN_FORCE = "WHERE community = ? AND (until IS NULL OR until > ?)"


class Ban(NamedTuple):
    id: int
    community: str
    player: str
    """A stored player's id. Anyone else's pseudonym."""
    until: float | None
    """None is for good."""


class Entry(NamedTuple):
    """One act of an admin's."""

    id: int
    community: str
    at: float
    act: str
    admin: str | None
    """None, like `player`, for someone who has been forgotten."""
    player: str | None = None
    until: float | None = None
    match_id: int | None = None


_BANS = Table("bans", Ban)
_LOG = Table("moderation_log", Entry)
add_ban = _BANS.add
get_ban = _BANS.get
get_entry = _LOG.get


async def ban_of(db: Session, community: str, player: str, now: float) -> Ban | None:
    """Return the ban that is in force on a player, even if they have been forgotten since."""
    return await _BANS.first(
        db, f"{_IN_FORCE} AND player IN (?, ?)", community, now, player, db.secret.pseudonym(player)
    )


async def bans_in(db: Session, community: str, now: float) -> list[Ban]:
    """Return the bans that are in force, the latest first."""
    return await _BANS.all(db, f"{_IN_FORCE} ORDER BY id DESC", community, now)


async def banned_among(db: Session, community: str, players: Iterable[str | None], now: float) -> set[str]:
    keys = {ban.player for ban in await bans_in(db, community, now)}
    return {each for each in players if each and keys and not keys.isdisjoint((each, db.secret.pseudonym(each)))}


async def remove_bans(db: Session, community: str, player: str) -> None:
    """Delete a player's ban, whether or not it has run out. `player` may be a pseudonym."""
    sql = "DELETE FROM bans WHERE community = ? AND player IN (?, ?)"
    await db.run(sql, community, player, db.secret.pseudonym(player))


async def drop_expired_bans(db: Session, now: float) -> list[tuple[str, str]]:
    """Delete the bans that have run out, and return the community and the player of each."""
    rows = await db.fetch("DELETE FROM bans WHERE until <= ? RETURNING community, player", now)
    return [(community, player) for community, player in rows]


async def add_entry(db: Session, entry: Entry, most: int) -> Entry:
    """Store an entry, and keep only its community's newest."""
    entry = await _LOG.add(db, entry)
    newest = "SELECT id FROM moderation_log WHERE community = ? ORDER BY id DESC LIMIT ?"
    sql = f"DELETE FROM moderation_log WHERE community = ? AND id NOT IN ({newest})"
    await db.run(sql, entry.community, entry.community, most)
    return entry


async def entries(db: Session, community: str, skip: int, count: int) -> list[Entry]:
    return await _LOG.all(db, "WHERE community = ? ORDER BY id DESC LIMIT ? OFFSET ?", community, count, skip)


async def erase(db: Session, player: str) -> None:
    """Take a player out of every log, and keep their bans under a pseudonym."""
    await db.run("UPDATE bans SET player = ? WHERE player = ?", db.secret.pseudonym(player), player)
    for column in ("admin", "player"):
        await db.run(f"UPDATE moderation_log SET {column} = NULL WHERE {column} = ?", player)


async def move(db: Session, old: str, new: str) -> None:
    """Re-key a community's bans and log. A ban under the old id replaces one under the new."""
    moved = "SELECT player FROM bans WHERE community = ?"
    await db.run(f"DELETE FROM bans WHERE community = ? AND player IN ({moved})", new, old)
    for table in ("bans", "moderation_log"):
        await db.run(f"UPDATE {table} SET community = ? WHERE community = ?", new, old)
