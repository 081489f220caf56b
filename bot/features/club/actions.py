"""A community's settings, seasons and results chat. An action's caller has checked that the actor is an admin."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from bot.core.cleanup import on_cleanup
from bot.core.clocks import DAY
from bot.core.people import Actor, Chat, Profile
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.match.actions import views
from bot.features.match.actions.saving import Change, on_match_change
from bot.features.match.model.stored import EndReason, Status
from bot.features.match.model.terms import Terms, usual_games
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, joined
from bot.messaging import notices
from bot.messaging.chats import on_chat_moved
from bot.messaging.notices import on_notice_refused
from bot.messaging.zones import zone_of
from storage import Session, accounts, clubs, moderation, ratings
from storage import notices as stored_notices
from storage.clubs import Club as Club
from storage.clubs import ClubChat as ClubChat

NEW_SEASON = "new-season"
"""The kind of notice that announces a new season."""
MOST_CHATS = 10
MOST_DIRECTORS = 10

RESULT = "result"
"""The kind of notice that is a match's line. It is kept, to be corrected if the result is taken back."""
LINE_KEPT = 90 * DAY
CHAT_LOST = "results-chat-lost"
"""The kind of notice that says the results chat has been dropped."""


class Purpose(StrEnum):
    """What a club has chosen a chat for."""

    PLAY = "play"
    """Matches are kept to these chats, if there are any."""
    RESULTS = "results"


class Settings(NamedTuple):
    """Everything that a community's admins have chosen."""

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
    """Whether a club's chosen chat is this one, in the same topic."""
    return (chosen.chat, chosen.topic) == (chat.key, chat.topic)


def addresses(chosen: list[ClubChat]) -> Text:
    """The chats as a list of links."""
    return joined(*(Span(chat.address, Style.LINK) for chat in chosen), by=", ")


async def require_for_play(db: Session, chat: Chat) -> None:
    """Refuse a chat in which the admins allow no matches. A thread counts as its channel."""
    allowed = [] if chat.private else await clubs.chats(db, chat.community_key, Purpose.PLAY)
    if allowed and not any(is_chat(each, chat) or each.chat == f"{chat.platform}:{chat.parent}" for each in allowed):
        raise Refusal("The admins keep matches to these chats: {chats}", chats=addresses(allowed))


async def require_director(db: Session, actor: Actor) -> None:
    """Refuse a member who may not open a tournament here."""
    community = actor.chat.community_key
    if not (await clubs.get(db, community)).anyone_directs and all(
        director.id != actor.id for director in await clubs.directors(db, community)
    ):
        raise Refusal("Here only admins, and the directors whom they name, can open a tournament.")


async def require_unbanned(tx: Transaction, chat: Chat, player: str | None) -> None:
    """Refuse if a player is banned from the games of this chat's community. The player must be locked."""
    await _refuse_banned(tx.session, chat, player, tx.now, is_asker=tx.actor is not None and tx.actor.id == player)


async def require_asker_unbanned(store: Store, actor: Actor) -> None:
    """Refuse a banned player before anything is promised to them. The transaction that seats them checks again."""
    await _refuse_banned(store.reader, actor.chat, actor.id, store.uptime.now(), is_asker=True)


async def _refuse_banned(db: Session, chat: Chat, player: str | None, now: float, *, is_asker: bool) -> None:
    ban = await moderation.ban_of(db, chat.community_key, player, now) if player and chat.community else None
    if ban is None:
        return
    if not is_asker:
        raise Refusal("That player is banned from this community's games.")
    if ban.until is None:
        raise Refusal("An admin has banned you from this community's games.")
    zone = (await clubs.get(db, chat.community_key)).time_zone
    raise Refusal("An admin has banned you from this community's games until {time}.", time=ban_end(ban.until, zone))


async def banned_among(tx: Transaction, chat: Chat, players: Iterable[str | None]) -> set[str]:
    """Return those of these players who are banned from the games of this chat's community."""
    return await moderation.banned_among(tx.session, chat.community_key, players, tx.now)


def ban_end(until: float, zone: str) -> Span:
    """Write when a ban ends, with its year, in a form that every language reads, or else in the reader's own zone."""
    return Span(f"{datetime.fromtimestamp(until, zone_of(zone)):%Y-%m-%d %H:%M} {zone}", moment=int(until))


@action
async def save(tx: Transaction, actor: Actor, club: Club, *fields: str) -> None:
    """Store the named fields of `club`."""
    await clubs.put(tx.session, club, *fields)


@action
async def add_chat(tx: Transaction, actor: Actor, purpose: Purpose, address: str) -> None:
    """Choose the actor's chat for a purpose. Results have only one chat, so it replaces any other."""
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
    """Add a director, and from now on let only admins and directors open tournaments."""
    community = actor.chat.community_key
    await tx.lock_players(director.id)
    await tx.session.lock(community)
    if len(await clubs.directors(tx.session, community)) >= MOST_DIRECTORS:
        raise Refusal("At most {most} directors can be named.", most=MOST_DIRECTORS)
    await accounts.put(tx.session, director, "name")
    await clubs.add_director(tx.session, community, director.id)
    await clubs.put(tx.session, Club(community, anyone_directs=False), "anyone_directs")


@action
async def remove_director(tx: Transaction, actor: Actor, player: str) -> None:
    await clubs.remove_director(tx.session, actor.chat.community_key, player)


def season_period(season: int) -> str:
    """The period under which a past season's tables are stored."""
    return f"season-{season}"


@action
async def start_season(tx: Transaction, actor: Actor, ending: int) -> None:
    """Archive the tables of season `ending`, so that every rating begins afresh."""
    community = actor.chat.community_key
    await ratings.lock(tx.session, community)
    club = await clubs.get(tx.session, community)
    if club.season != ending:
        raise Refusal("Season {number} has already begun.", number=club.season)
    if not await clubs.close_tables(tx.session, community, season_period(ending)):
        raise Refusal("This season has no rated result yet, so there is nothing to put away.")
    await clubs.put(tx.session, club._replace(season=ending + 1), "season")
    await notices.post(tx, NEW_SEASON, ending + 1, actor.chat)


def club_terms(club: Club) -> Terms | None:
    """The club's default terms, if it has set any."""
    return Terms.from_settings(club.variant, club.length, club.pace) if club.variant else None


async def last_terms(store: Store, chat: Chat, t: Language) -> Terms:
    """The terms to start from in a chat: the club's default, the chat's last choice, or the language's game."""
    if not chat.private and (usual := club_terms(await clubs.get(store.db.reader, chat.community_key))):
        return usual
    return await terms_in(store.db.reader, chat) or Terms(usual_games(t.code)[0])


async def terms_in(db: Session, chat: Chat) -> Terms | None:
    """The terms last chosen in a chat, if any were."""
    row = await accounts.get_chat(db, chat.key)
    return Terms.from_settings(row.variant, row.length, row.pace) if row.variant else None


async def remember_terms(session: Session, chat: Chat, terms: Terms) -> None:
    chosen = accounts.ChatSettings(chat.key, terms.variant.name, terms.stored_length, terms.pace)
    await accounts.put_chat(session, chosen, "variant", "length", "pace")


async def results_chat(db: Session, source: Chat) -> Chat | None:
    """The results chat of the community of `source`, if it has one, in the language of `source`."""
    chosen = await clubs.chats(db, source.community_key, Purpose.RESULTS)
    return next((replace(Chat.stored(c.chat, c.topic, c.community), language=source.language) for c in chosen), None)


@on_match_change.add(40)
async def post_result(tx: Transaction, change: Change) -> None:
    """Post each result between members, unless its own board shows it in that very chat."""
    stored = change.new
    has_result = stored.status is Status.FINISHED or stored.end_reason is EndReason.OVERTIME
    if not (change.ends and has_result) or stored.level or stored.chat.private:
        return
    source = replace(stored.chat, language=stored.language)
    chat = await results_chat(tx.session, source)
    if chat and not any(chat.is_same(views.chat_of(view)) for view in await views.of_match(tx.session, stored.id)):
        await notices.post(tx, RESULT, stored.id, chat, detail=_source_detail(source), final=False)


async def copy_to_results_chat(
    tx: Transaction, kind: str, subject: int, source: Chat, detail: Mapping[str, object] | None = None
) -> None:
    """Post a notice in the results chat too, unless that is the `source`, which has it already."""
    chat = await results_chat(tx.session, source)
    if chat and not chat.is_same(source):
        await notices.post(tx, kind, subject, chat, detail={**(detail or {}), **_source_detail(source)})


async def correct_line(tx: Transaction, match_id: int) -> None:
    """Have a match's line in the results chat written again."""
    for line in await stored_notices.about(tx.session, RESULT, match_id):
        await notices.update(tx, line)


@on_notice_refused.add(10)
async def drop_lost_results_chat(store: Store, notice: notices.Notice) -> None:
    """Stop using a results chat that has refused a notice, and say so where the result came from."""

    async def act(tx: Transaction) -> None:
        await tx.session.lock(notice.community)
        for chosen in await clubs.chats(tx.session, notice.community, Purpose.RESULTS):
            if is_chat(chosen, notices.chat_of(notice)):
                await clubs.remove_chat(tx.session, chosen)
                chat = replace(Chat.stored(source[0], source[1], notice.community), language=notice.language)
                await notices.post(tx, CHAT_LOST, 0, chat)

    if source := json.loads(notice.detail).get("results_from"):
        await store.run(None, act)


def _source_detail(source: Chat) -> dict[str, object]:
    """The part of a notice's detail that names the chat where its result came from."""
    return {"results_from": (source.key, source.topic)}


@on_chat_moved.add(10)
async def drop_posted_results(tx: Transaction, old: Chat, new: Chat) -> None:
    """Forget the results lines of a group that has a new id, or each would be posted again."""
    await stored_notices.drop_posted(tx.session, RESULT, old.key)


@on_cleanup.add()
async def drop_old_results(tx: Transaction) -> None:
    await stored_notices.drop_of_old_matches(tx.session, RESULT, tx.now - LINE_KEPT)
