"""What a community's admins have chosen, and its past seasons."""

from typing import NamedTuple

from .accounts import Profile
from .database import Session, Table
from .ratings import ALL_TIME


class Club(NamedTuple):
    """A community's settings."""

    id: str
    threads: bool = False
    anyone_directs: bool = True
    variant: str | None = None
    """With `length` and `pace`, the default terms. None leaves each chat its last choice."""
    length: int = 0
    pace: str | None = None
    time_zone: str = "UTC"
    season: int = 1


class ClubChat(NamedTuple):
    """A chat that a community has set aside for a purpose."""

    community: str
    purpose: str
    chat: str
    topic: str
    address: str
    """What a message writes to lead there."""


_TABLE = Table("clubs", Club)
_CHATS = Table("club_chats", ClubChat)
_PROFILES = Table("players", Profile)
put = _TABLE.put


async def get(db: Session, community: str) -> Club:
    return await _TABLE.get(db, community) or Club(community)


async def chats(db: Session, community: str, purpose: str) -> list[ClubChat]:
    return [chat for chat in await _CHATS.keyed(db, "community", community) if chat.purpose == purpose]


async def put_chat(db: Session, chat: ClubChat) -> None:
    await _CHATS.put(db, chat, key="community, purpose, chat, topic")


async def remove_chat(db: Session, chat: ClubChat) -> None:
    await db.run("DELETE FROM club_chats WHERE community = ? AND purpose = ? AND chat = ? AND topic = ?", *chat[:4])


async def directors(db: Session, community: str) -> list[Profile]:
    return await _PROFILES.all(db, "JOIN directors ON player = id WHERE community = ? ORDER BY name, id", community)


async def add_director(db: Session, community: str, player: str) -> None:
    await db.run("INSERT INTO directors VALUES (?, ?) ON CONFLICT DO NOTHING", community, player)


async def remove_director(db: Session, community: str, player: str) -> None:
    await db.run("DELETE FROM directors WHERE community = ? AND player = ?", community, player)


async def close_tables(db: Session, community: str, period: str) -> bool:
    """File the community's running tables under a period, with the community locked. False if they are empty."""
    change = ("SET period = ? WHERE community = ? AND period = ?", period, community, ALL_TIME)
    await db.run(f"UPDATE bands {change[0]}", *change[1:])
    return await db.run(f"UPDATE standings {change[0]}", *change[1:]) > 0


async def erase(db: Session, player: str) -> None:
    await db.run("DELETE FROM directors WHERE player = ?", player)


async def move(db: Session, old: str, new: str, address: str) -> None:
    """Re-key a group's club. A group that gets a new id had no topics, so its chosen chats can only be itself."""
    if await db.fetch("SELECT 1 FROM clubs WHERE id = ?", old):
        await db.run("DELETE FROM clubs WHERE id = ?", new)
        await db.run("UPDATE clubs SET id = ? WHERE id = ?", new, old)
    for chat in await _CHATS.keyed(db, "community", old):
        await remove_chat(db, chat)
        await put_chat(db, chat._replace(community=new, chat=new, address=address))
    for director in await directors(db, old):
        await remove_director(db, old, director.id)
        await add_director(db, new, director.id)
