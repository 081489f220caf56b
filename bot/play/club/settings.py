"""A community's settings. The caller of each action has learned that the actor is an admin there."""

from enum import StrEnum
from typing import NamedTuple

from bot.engine import Refusal
from bot.i18n.text import Span, Style, Text, joined
from storage import Session, clubs, players, standings
from storage.clubs import Club as Club
from storage.clubs import ClubChat as ClubChat

from .. import notices
from ..people import Actor, Chat, Profile
from ..store import Store, Transaction, action

NEW_SEASON = "new-season"
"""The kind of notice that announces one."""
MOST_CHATS = 10
MOST_DIRECTORS = 10


class Purpose(StrEnum):
    PLAY = "play"
    """With none of these, matches may be played anywhere."""
    RESULTS = "results"


class Settings(NamedTuple):
    club: Club
    for_play: list[ClubChat]
    for_results: list[ClubChat]
    directors: list[Profile]


async def club_of(store: Store, community: str) -> Club:
    return await clubs.get(store.db.reader, community)


async def settings_of(store: Store, community: str) -> Settings:
    db = store.db.reader
    for_play, for_results = [await clubs.chats(db, community, purpose) for purpose in Purpose]
    return Settings(await clubs.get(db, community), for_play, for_results, await clubs.directors(db, community))


def is_chat(chosen: ClubChat, chat: Chat) -> bool:
    return (chosen.chat, chosen.topic) == (chat.key, chat.topic)


def addresses(chosen: list[ClubChat]) -> Text:
    return joined(*(Span(chat.address, Style.LINK) for chat in chosen), by=", ")


async def require_for_play(db: Session, chat: Chat) -> None:
    """A thread goes with its channel."""
    allowed = [] if chat.private else await clubs.chats(db, chat.community_key, Purpose.PLAY)
    if allowed and not any(is_chat(each, chat) or each.chat == f"{chat.platform}:{chat.parent}" for each in allowed):
        raise Refusal("The admins keep matches to these chats: {chats}", chats=addresses(allowed))


async def require_director(db: Session, actor: Actor) -> None:
    community = actor.chat.community_key
    if not (await clubs.get(db, community)).anyone_directs and all(
        director.id != actor.id for director in await clubs.directors(db, community)
    ):
        raise Refusal("Here only admins, and the directors whom they name, can open a tournament.")


@action
async def save(tx: Transaction, actor: Actor, club: Club, *fields: str) -> None:
    await clubs.put(tx.session, club, *fields)


@action
async def add_chat(tx: Transaction, actor: Actor, purpose: Purpose, address: str) -> None:
    """The actor's own chat. Results have one chat, so it replaces any other."""
    chat = actor.chat
    await tx.session.lock(chat.community_key)
    others = await clubs.chats(tx.session, chat.community_key, purpose)
    if len(others) >= MOST_CHATS:
        raise Refusal("At most {most} chats can be chosen.", most=MOST_CHATS)
    for other in others if purpose is Purpose.RESULTS else ():
        await clubs.remove_chat(tx.session, other)
    await clubs.put_chat(tx.session, ClubChat(chat.community_key, purpose, chat.key, chat.topic, address))


@action
async def remove_chats(tx: Transaction, actor: Actor, purpose: Purpose, *, only_this: bool) -> None:
    for chosen in await clubs.chats(tx.session, actor.chat.community_key, purpose):
        if not only_this or is_chat(chosen, actor.chat):
            await clubs.remove_chat(tx.session, chosen)


@action
async def name_director(tx: Transaction, actor: Actor, director: Profile) -> None:
    """From now on only admins and named directors open tournaments, or the name would mean nothing."""
    community = actor.chat.community_key
    await tx.lock_players(director.id)
    await tx.session.lock(community)
    if len(await clubs.directors(tx.session, community)) >= MOST_DIRECTORS:
        raise Refusal("At most {most} directors can be named.", most=MOST_DIRECTORS)
    await players.put(tx.session, director, "name")
    await clubs.add_director(tx.session, community, director.id)
    await clubs.put(tx.session, Club(community, anyone_directs=False), "anyone_directs")


@action
async def remove_director(tx: Transaction, actor: Actor, player: str) -> None:
    await clubs.remove_director(tx.session, actor.chat.community_key, player)


def season_period(season: int) -> str:
    """The period of a past season's tables."""
    return f"season-{season}"


@action
async def start_season(tx: Transaction, actor: Actor, ending: int) -> None:
    """Put this season's tables away, so that every rating begins afresh."""
    community = actor.chat.community_key
    await standings.lock(tx.session, community)
    club = await clubs.get(tx.session, community)
    if club.season != ending:
        raise Refusal("Season {number} has already begun.", number=club.season)
    if not await clubs.close_tables(tx.session, community, season_period(ending)):
        raise Refusal("This season has no rated result yet, so there is nothing to put away.")
    await clubs.put(tx.session, club._replace(season=ending + 1), "season")
    await notices.post(tx, NEW_SEASON, ending + 1, actor.chat)
