"""Players, and the settings of players and chats."""

from typing import NamedTuple

from .database import Session, Table


class ChatSettings(NamedTuple):
    """A chat's last terms, and its language and look."""

    id: str
    variant: str | None = None
    length: int = 0
    pace: str | None = None
    language: str | None = None
    theme: str = "wood"
    home_left: bool = False


_CHATS = Table("chats", ChatSettings)
put_chat = _CHATS.put


async def get_chat(db: Session, chat: str) -> ChatSettings:
    return await _CHATS.get(db, chat) or ChatSettings(chat)


class Profile(NamedTuple):
    """A player's name and settings."""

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
    auto_roll: bool = False
    """Rolls without asking, although they could double."""
    handle: str | None = None
    """Discord's username, for a picture that cannot draw their name."""
    offered_languages: bool = False
    """Has been shown the list of languages, because we lack their client's."""


_PLAYERS = Table("players", Profile)
put = _PLAYERS.put
change = _PLAYERS.change
get = _PLAYERS.get


async def get_many(db: Session, players: list[str]) -> dict[str, Profile]:
    found = await _PLAYERS.all(db, f"WHERE id IN ({', '.join('?' * len(players))})", *players) if players else []
    return {row.id: row for row in found}


async def rated_in(db: Session, community: str, username: str) -> Profile | None:
    """The player with this username, if they have a rating in the community."""
    clause = "WHERE username = ? AND EXISTS (SELECT 1 FROM standings WHERE player = id AND community = ?)"
    return await _PLAYERS.first(db, clause, username, community)


async def with_username(db: Session, username: str) -> Profile | None:
    return await _PLAYERS.first(db, "WHERE username = ?", username)


async def claim_username(db: Session, profile: Profile) -> None:
    """Take a username from whoever had it on this platform before, who may have changed theirs while away."""
    if profile.username:
        sql = "UPDATE players SET username = NULL WHERE username = ? AND id != ? AND id LIKE ?"
        await db.run(sql, profile.username, profile.id, f"{profile.id.partition(':')[0]}:%")


async def all_rated_in(db: Session, community: str, limit: int) -> list[Profile]:
    return await _PLAYERS.all(
        db, "WHERE id IN (SELECT player FROM standings WHERE community = ?) LIMIT ?", community, limit
    )
