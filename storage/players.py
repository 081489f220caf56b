"""Players and their settings."""

from typing import NamedTuple

from .database import Session
from .rows import Rows


class PlayerRow(NamedTuple):
    id: str
    name: str
    username: str | None = None
    """In lower case."""
    client_language: str | None = None
    language: str | None = None
    """Chosen in the settings; None follows the client."""
    theme: str = "wood"
    home_left: bool = False
    quick_play: bool = False
    reminders: bool = True
    listed: bool = False
    """May be named in bot-wide tables."""


_ROWS = Rows("players", PlayerRow)
put = _ROWS.put
change = _ROWS.change


async def get(db: Session, player: str) -> PlayerRow | None:
    return await _ROWS.get(db, player)


async def get_many(db: Session, players: list[str]) -> dict[str, PlayerRow]:
    return {row.id: row for row in await _ROWS.all(db, f"WHERE id IN ({', '.join('?' * len(players))})", *players)}


async def rated_in(db: Session, community: str, username: str) -> PlayerRow | None:
    """The player with this username, if they have a rating in the community."""
    clause = "WHERE username = ? AND EXISTS (SELECT 1 FROM standings WHERE player = id AND community = ?)"
    return await _ROWS.first(db, clause, username, community)
